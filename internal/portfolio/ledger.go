package portfolio

import "math"

// Holding is a position in one of many names, which are numbered.
type Holding struct {
	Name   int32
	Shares float64
	// Price is the latest price, which the caller keeps up to date.
	Price float64
}

// Order asks for a share of equity, negative for a short, in a name at a price.
type Order struct {
	Name          int32
	Weight, Price float64
}

// Ledger is an account that holds many names.
type Ledger struct {
	Cash float64
	// Holdings is ordered by name.
	Holdings []Holding
	// Rate is the cost as a fraction of the value traded.
	Rate float64
	// OnTrade, if not nil, is told of each fill.
	OnTrade func(name int32, t Trade)
	Fills   int
	traded  float64
	spare   []Holding
}

// Values returns the worth of the long and of the short holdings, both positive.
func (l *Ledger) Values() (long, short float64) {
	net, gross := 0.0, 0.0
	for i := range l.Holdings {
		value := float64(l.Holdings[i].Shares * l.Holdings[i].Price)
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

// Rebalance trades to orders that are sorted by name, sized from equity before these fills' costs.
// A holding with no order is closed at its own Price. One with an order pays only on the change.
func (l *Ledger) Rebalance(orders []Order) {
	equity, old, next := l.Equity(), l.Holdings, l.spare[:0]
	for _, order := range orders {
		for ; len(old) > 0 && old[0].Name < order.Name; old = old[1:] {
			l.fill(&old[0], 0)
		}
		holding := Holding{Name: order.Name, Price: order.Price}
		if len(old) > 0 && old[0].Name == order.Name {
			holding.Shares, old = old[0].Shares, old[1:]
		}
		l.fill(&holding, order.Weight*equity/order.Price)
		if holding.Shares != 0 {
			next = append(next, holding)
		}
	}
	for i := range old {
		l.fill(&old[i], 0)
	}
	l.Holdings, l.spare = next, l.Holdings
}

func (l *Ledger) fill(h *Holding, target float64) {
	if onTarget(h.Shares, target) {
		return
	}
	change := target - h.Shares
	traded := trade(&l.Cash, &h.Shares, target, h.Price, l.Rate)
	l.traded += traded
	l.Fills++
	if l.OnTrade != nil {
		l.OnTrade(h.Name, Trade{Shares: change, Price: h.Price, Cost: traded * l.Rate, Position: target})
	}
}

// Traded returns the value traded since the last call.
func (l *Ledger) Traded() float64 {
	traded := l.traded
	l.traded = 0
	return traded
}
