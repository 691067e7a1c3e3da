package portfolio

import "math"

// Basket is the names of one rebalance, which are numbered and in order, and the prices that they trade at.
// It says nothing of weights, so any number of ledgers can share it.
type Basket struct {
	Names  []int32
	Prices []float64
	// carried is each name's place in the basket before, or -1.
	carried []int32
}

// Then returns the basket that follows this one. A ledger's first follows the zero Basket.
func (b Basket) Then(names []int32, prices []float64) Basket {
	next, place := Basket{names, prices, make([]int32, len(names))}, 0
	for i, name := range names {
		for place < len(b.Names) && b.Names[place] < name {
			place++
		}
		if next.carried[i] = -1; place < len(b.Names) && b.Names[place] == name {
			next.carried[i] = int32(place)
		}
	}
	return next
}

// Ledger is an account that holds the names of one basket at a time.
type Ledger struct {
	Cash float64
	// Names, Shares and Prices have an entry for each name of the basket. The caller keeps Prices up to date,
	// by replacing the slice.
	Names          []int32
	Shares, Prices []float64
	// Rate is the cost as a fraction of the value traded.
	Rate float64
	// OnTrade, if not nil, is told of each fill.
	OnTrade func(name int32, t Trade)
	Fills   int
	traded  float64
	spare   []float64
}

// Values returns the worth of the long and of the short holdings, both positive.
func (l *Ledger) Values() (long, short float64) {
	net, gross := 0.0, 0.0
	for i, price := range l.Prices[:len(l.Shares)] {
		value := float64(l.Shares[i] * price)
		net += value
		gross += math.Abs(value)
	}
	return float64((gross + net) / 2), float64((gross - net) / 2)
}

// Equity returns cash plus the worth of the holdings.
func (l *Ledger) Equity() float64 {
	long, short := l.Values()
	return l.Cash + long - short
}

// Rebalance moves to the next basket, with a share of equity in each name: negative for a short. Positions are sized
// from equity before these fills' costs, and with none left, nothing is opened. A name that leaves is closed at
// its latest price, and one that stays pays only on the change.
func (l *Ledger) Rebalance(next *Basket, weights []float64) {
	equity, held := max(l.Equity(), 0), append(l.spare[:0], make([]float64, len(next.Names))...)
	for i, place := range next.carried {
		if place >= 0 {
			held[i], l.Shares[place] = l.Shares[place], 0
		}
	}
	l.Close()
	l.Names, l.Shares, l.Prices, l.spare = next.Names, held, next.Prices, l.Shares
	l.fill(weights, equity)
}

// Close sells and covers everything at the latest prices.
func (l *Ledger) Close() { l.fill(nil, 0) }

func (l *Ledger) fill(weights []float64, equity float64) {
	cash, total, fills := l.Cash, l.traded, l.Fills
	for i, price := range l.Prices[:len(l.Shares)] {
		held, target := l.Shares[i], 0.0
		if equity > 0 {
			target = weights[i] * equity / price
		}
		if onTarget(held, target) {
			continue
		}
		var traded float64
		cash, traded = trade(cash, target-held, price, l.Rate)
		l.Shares[i], total, fills = target, total+traded, fills+1
		if l.OnTrade != nil {
			l.OnTrade(l.Names[i], Trade{Shares: target - held, Price: price, Cost: traded * l.Rate, Position: target})
		}
	}
	l.Cash, l.traded, l.Fills = cash, total, fills
}

// Traded returns the value traded since the last call.
func (l *Ledger) Traded() float64 {
	traded := l.traded
	l.traded = 0
	return traded
}
