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
	x.Accounts[portfolio.Gross].Rebalance(orders, equity.gross, false)
	x.Accounts[portfolio.Net].Rebalance(orders, equity.net, true)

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
	x.barsTraded = slices.Grow(x.barsTraded[:0], len(orders))[:len(orders)]
	holdings, barsTraded := x.holdings, x.barsTraded
	// The bars lie far apart in memory. A loop that only fetches them waits for many at once.
	for k := range orders {
		barsTraded[k] = 0
		if h := &holdings[orders[k].Holding]; orders[k].Traded >= 0 && h.money.Amounts != nil {
			barsTraded[k] = h.money.At(h.row)
		}
	}
	x.charges.participation.addAll(x.changes[:len(orders)], barsTraded)
}

// takeFillable lists the orders that can be filled, with their rates, and ends their wait.
func (x *Executor) takeFillable(equity perAccount) []portfolio.Rebalancing {
	holdings, prices := x.holdings, x.prices[:len(x.holdings)]
	x.rebalancings = slices.Grow(x.rebalancings[:0], len(holdings))
	x.changes = slices.Grow(x.changes[:0], len(holdings))
	orders, changes := x.rebalancings[:len(holdings)], x.changes[:len(holdings)]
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
