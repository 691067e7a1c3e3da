package backtest

import (
	"math"
	"slices"

	"qtrade/internal/cost"
	"qtrade/internal/portfolio"
)

// rebalancer is the working memory of fillTogether, with an entry for each fill of a step.
type rebalancer struct {
	rebalancings []portfolio.Rebalancing
	// changes has the changes of weight, and barsTraded the money that each fill's bar traded.
	changes, barsTraded []float64
	// fillRates is not used if the rate is flat.
	fillRates []cost.Rate
}

// canFillTogether reports whether fillTogether can do the work of fillEach, and is worth its set-up.
func (x *Executor) canFillTogether(equity perAccount) bool {
	const fewest = 4
	r := x.run
	return x.waiting >= fewest && x.onTrade == nil && x.charges != nil && min(equity.net, equity.gross) > 0 &&
		!r.Shares.Given && r.Commission == 0 && r.PerShare == 0 && x.share == 1
}

// fillTogether is a fast path for fillEach. It takes each stage through all of the fills, so that its loops are short.
func (x *Executor) fillTogether(equity perAccount) {
	orders := x.takeFillable(equity)
	net, gross := &x.Accounts[portfolio.Net], &x.Accounts[portfolio.Gross]
	if x.isFree() {
		net.Rebalance(orders, equity.net, true)
		gross.Copy(net)
	} else {
		gross.Rebalance(orders, equity.gross, false)
		net.Rebalance(orders, equity.net, true)
	}

	if x.isFlatRate {
		x.charges.addFlatFills(orders)
	}
	for k := 0; k < len(orders) && !x.isFlatRate; k++ {
		if traded := orders[k].Traded; traded >= 0 {
			x.charges.AddFills(traded, float64(traded*orders[k].Rate), &x.fillRates[k])
		}
	}
	x.addParticipation(orders)
}

// isFree reports whether a run that can be filled together pays nothing at all, so that its two accounts are the same.
func (x *Executor) isFree() bool { return x.isFlatRate && x.rate.Total == 0 && x.run.BorrowBps == 0 }

// closeOf returns the close of holding i's bar, once its fill is marked. Another column is slow to fetch from.
func (x *Executor) closeOf(i int) float64 {
	if h := &x.holdings[i]; x.schedule.atOpen && h.money.InShares {
		return h.closes[h.row]
	}
	return x.prices[i]
}

// addFlatFills is AddFills for fills whose rate is all fee. Sums in registers do not wait for memory.
func (c *FillCosts) addFlatFills(orders []portfolio.Rebalancing) {
	trading, traded, fees := c.Trading, c.Traded, c.Parts[0]
	for k := range orders {
		if order := &orders[k]; order.Traded >= 0 {
			paid := float64(order.Traded * order.Rate)
			trading += paid
			fees += paid
			traded += order.Traded
		}
	}
	c.Trading, c.Traded, c.Parts[0] = trading, traded, fees
}

func (x *Executor) addParticipation(orders []portfolio.Rebalancing) {
	barsTraded := x.barsTraded[:len(orders)]
	for k := range orders {
		if orders[k].Traded < 0 {
			barsTraded[k] = 0
		}
	}
	x.charges.participation.addAll(x.changes[:len(orders)], barsTraded)
}

// takeFillable lists the orders that can be filled, with their rates, and ends their wait.
func (x *Executor) takeFillable(equity perAccount) []portfolio.Rebalancing {
	holdings, prices := x.holdings, x.prices[:len(x.holdings)]
	x.rebalancings = slices.Grow(x.rebalancings[:0], len(holdings))
	x.changes = slices.Grow(x.changes[:0], len(holdings))
	x.barsTraded = slices.Grow(x.barsTraded[:0], len(holdings))
	orders, changes, barsTraded := x.rebalancings[:len(holdings)], x.changes[:len(holdings)], x.barsTraded[:len(holdings)]
	n := 0
	for i := range holdings {
		h := &holdings[i]
		if !h.waiting || h.row < 0 || h.canLock && x.isLockedAgainst(i, x.sharesOf(i, equity)) {
			continue
		}
		order := &orders[n]
		order.Holding = i
		order.Price = prices[i]
		// Adding 0 makes -0 into 0.
		order.PerEquity = h.target/order.Price + 0
		order.Rate = x.rate.Total
		changes[n] = math.Abs(h.target - h.traded)
		barsTraded[n] = 0
		if h.money.Amounts != nil {
			barsTraded[n] = h.money.Amounts[h.row] * h.money.Unit(x.closeOf(i))
		}
		h.traded = h.target
		h.waiting = false
		n++
	}
	x.waiting -= n
	if !x.isFlatRate {
		x.fillRates = slices.Grow(x.fillRates[:0], n)[:n]
		for k := range orders[:n] {
			h := &holdings[orders[k].Holding]
			x.rates.SetRate(&x.fillRates[k], h.symbol, x.schedule.KnownRow(h.row), changes[k])
			orders[k].Rate = x.fillRates[k].Total
		}
	}
	return orders[:n]
}
