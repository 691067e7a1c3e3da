package backtest

import (
	"qtrade/internal/market"
	"qtrade/internal/portfolio"
	"qtrade/internal/vector"
)

// instrument is what a fill reads of a series. Those of a market lie together, and so stay in the processor's cache.
type instrument struct {
	closes []float64
	money  market.MoneyTraded
	// canLock says that its bars could show a limit move.
	canLock bool
	opens   []float64
}

// prefetch asks now and then for the bars after a row. Those of many symbols, read in turn, are too many
// streams for the processor to foresee.
func (s *instrument) prefetch(row int) {
	const rowsInLine = 8
	if row%rowsInLine == 0 {
		vector.Prefetch(s.closes, row+2*rowsInLine)
		vector.Prefetch(s.opens, row+2*rowsInLine)
	}
}

func instrumentsOf(series []*market.Series, canLock func(symbol int) bool) []instrument {
	instruments := make([]instrument, len(series))
	for i, s := range series {
		instruments[i] = instrument{s.Close, s.MoneyTraded(), canLock(i), s.Open}
	}
	return instruments
}

// place returns where an executor notes the index of a symbol's holding.
func (x *Executor) place(symbol int) *int32 {
	if len(x.places) == 1 {
		return &x.places[0]
	}
	return &x.places[symbol]
}

// hold returns a symbol's holding, which is empty if it had none.
func (x *Executor) hold(symbol int) *holding {
	place := x.place(symbol)
	if *place == 0 {
		x.holdings = append(x.holdings, holding{})
		// Filled in where it lies, which is much quicker than copying it there.
		h := &x.holdings[len(x.holdings)-1]
		h.instrument = &x.market.instruments[symbol]
		h.symbol = symbol
		h.listing = x.schedule.listing(symbol)
		x.prices = append(x.prices, 0)
		for account := range x.Accounts {
			x.Accounts[account].Shares = append(x.Accounts[account].Shares, 0)
		}
		*place = int32(len(x.holdings))
	}
	return &x.holdings[*place-1]
}

// dropClosed forgets the holdings that are neither held nor wanted, so that a step costs no more than the portfolio.
func (x *Executor) dropClosed() {
	if len(x.places) == 1 {
		return
	}
	net, gross := &x.Accounts[portfolio.Net], &x.Accounts[portfolio.Gross]
	n := 0
	for i := range x.holdings {
		h := &x.holdings[i]
		if h.target == 0 && net.Shares[i] == 0 && gross.Shares[i] == 0 {
			x.places[h.symbol] = 0
			if h.waiting {
				x.waiting--
			}
			continue
		}
		if n != i {
			x.holdings[n] = *h
			x.prices[n] = x.prices[i]
			net.Shares[n] = net.Shares[i]
			gross.Shares[n] = gross.Shares[i]
			x.places[h.symbol] = int32(n + 1)
		}
		n++
	}
	x.holdings = x.holdings[:n]
	x.prices = x.prices[:n]
	net.Shares = net.Shares[:n]
	gross.Shares = gross.Shares[:n]
}

// markCloses values the holdings at their latest closes.
func (x *Executor) markCloses(step int) {
	holdings, prices := x.holdings, x.prices[:len(x.holdings)]
	for i := range holdings {
		h := &holdings[i]
		if row, _ := h.listing.row(step); row >= 0 {
			prices[i] = h.closes[row]
		}
	}
	x.revalue()
}

// markFills returns the equity with the holdings at the prices that they trade at,
// or at their last closes if they have no bar.
func (x *Executor) markFills(step int) perAccount {
	holdings := x.holdings
	prices := x.prices[:len(x.holdings)]
	atOpen := x.schedule.atOpen
	for i := range holdings {
		h := &holdings[i]
		row, present := h.listing.row(step)
		h.row = -1
		if present {
			h.row = row
		}
		if present && atOpen {
			prices[i] = h.opens[row]
		} else if row >= 0 {
			prices[i] = h.closes[row]
		}
	}
	net, gross := &x.Accounts[portfolio.Net], &x.Accounts[portfolio.Gross]
	var worth perAccount
	for i, price := range prices {
		worth.net += float64(net.Shares[i] * price)
		worth.gross += float64(gross.Shares[i] * price)
	}
	return perAccount{net.Cash + worth.net, gross.Cash + worth.gross}
}

func (x *Executor) revalue() {
	var net, gross portfolio.Value
	netShares := x.Accounts[portfolio.Net].Shares[:len(x.prices)]
	grossShares := x.Accounts[portfolio.Gross].Shares[:len(x.prices)]
	for i, price := range x.prices {
		net = net.With(netShares[i], price)
		gross = gross.With(grossShares[i], price)
	}
	x.values[portfolio.Net] = net
	x.values[portfolio.Gross] = gross
}

// Positions returns both accounts of an executor of one symbol.
func (x *Executor) Positions() (positions [2]portfolio.Position) {
	for account := range positions {
		positions[account].Cash = x.Accounts[account].Cash
		if len(x.holdings) > 0 {
			positions[account].Shares = x.Accounts[account].Shares[0]
		}
	}
	return positions
}

// Weight returns the target that an executor of one symbol last traded to, and whether no order waits.
func (x *Executor) Weight() (weight float64, settled bool) {
	if len(x.holdings) > 0 {
		weight = x.holdings[0].traded
	}
	return weight, x.waiting == 0
}

// Resume gives an executor of one symbol the positions that were reached elsewhere, by trading to a weight.
// It goes on at a step, and they are valued at the close before.
func (x *Executor) Resume(symbol, step int, weight float64, positions [2]portfolio.Position) {
	h := x.hold(symbol)
	h.traded = weight
	h.target = weight
	for account, position := range positions {
		x.Accounts[account].Cash = position.Cash
		x.Accounts[account].Shares[0] = position.Shares
	}
	x.next = step
	x.markCloses(step - 1)
}
