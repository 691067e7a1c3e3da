package backtest

import (
	"math"

	"qtrade/internal/market/clean"
	"qtrade/internal/portfolio"
)

// perAccount is a figure of each account. Unlike an array, it is passed in registers.
type perAccount struct{ net, gross float64 }

// fillWaiting fills the orders that can be filled at a step. All are sized from the equity before any of them.
// An order whose symbol has no bar, or is locked against it, goes on waiting.
func (x *Executor) fillWaiting(step int) {
	equity := x.markFills(step)
	if x.canFillTogether(equity) {
		x.fillTogether(equity)
	} else {
		x.fillEach(step, equity)
	}
	x.dropClosed()
	x.values = [2]portfolio.Value{}
}

func (x *Executor) fillEach(step int, equity perAccount) {
	for i := range x.holdings {
		h := &x.holdings[i]
		if !h.waiting || h.row < 0 {
			continue
		}
		shares := x.sharesOf(i, equity)
		if h.canLock && x.isLockedAgainst(i, shares) {
			continue
		}
		target := h.target * x.share
		x.fillNet(i, Moment{&x.schedule.Clock, step}, x.schedule.KnownRow(h.row), shares.net, target)
		if x.kept() > 1 {
			x.Accounts[portfolio.Gross].Fill(i, shares.gross, x.prices[i], portfolio.Tariff{})
		}
		h.traded = target
		h.waiting = false
		x.waiting--
	}
}

// sharesOf returns what each account needs of holding i to meet its target.
func (x *Executor) sharesOf(i int, equity perAccount) perAccount {
	target, price := x.holdings[i].target, x.prices[i]
	return perAccount{x.sharesFor(target, equity.net, price), x.sharesFor(target, equity.gross, price)}
}

// sharesFor sizes a weight from equity or, under --shares, as a fraction of a full position.
func (x *Executor) sharesFor(weight, equity, price float64) float64 {
	if x.run.Shares.Given && equity > 0 {
		return weight * x.run.Shares.Value
	}
	return portfolio.SharesFor(weight, equity, price)
}

// isLockedAgainst reports whether holding i's bar is locked at a limit in the direction of a trade to some shares.
// The net account's direction counts for both, unless it has nothing to trade.
func (x *Executor) isLockedAgainst(i int, shares perAccount) bool {
	h := &x.holdings[i]
	locked := float64(clean.Locked(x.market.Series[h.symbol], h.row))
	if locked == 0 {
		return false
	}
	change := shares.net - x.Accounts[portfolio.Net].Shares[i]
	if change == 0 && x.kept() > 1 {
		change = shares.gross - x.Accounts[portfolio.Gross].Shares[i]
	}
	return locked*change > 0
}

// liquidate closes all that one account holds, at the prices last marked.
func (x *Executor) liquidate(account, step int) {
	for i := range x.holdings {
		row, _ := x.holdings[i].listing.row(step)
		x.close(account, i, Moment{&x.schedule.Clock, step}, row)
	}
	x.values[account] = portfolio.Value{}
}

// close closes holding i in one account, at the price last marked, which is known by the close of a row.
func (x *Executor) close(account, i int, at Moment, row int) {
	switch {
	case x.Accounts[account].Shares[i] == 0:
	case account == portfolio.Gross:
		x.Accounts[account].Fill(i, 0, x.prices[i], portfolio.Tariff{})
	default:
		x.holdings[i].row = row
		x.fillNet(i, at, row, 0, 0)
	}
}

// fillNet trades holding i to some shares, in its bar, and pays for it. known is the latest row whose close is known,
// and target the new weight as a share of the run's equity.
func (x *Executor) fillNet(i int, at Moment, known int, shares, target float64) {
	h, account := &x.holdings[i], &x.Accounts[portfolio.Net]
	change := math.Abs(target - h.traded)
	if x.run.Shares.Given {
		change = x.run.ShareOfEquity(change, x.prices[i])
	}
	rate := &x.rate
	if !x.isFlatRate {
		x.rates.SetRate(rate, h.symbol, known, change)
	}
	tariff := x.market.tariff(x.run, h.symbol, known, rate.Total)
	before := account.Shares[i]
	traded, paid := account.Fill(i, shares, x.prices[i], tariff)
	if account.Shares[i] == before || x.charges == nil {
		return
	}
	x.charges.AddFills(traded, paid, rate)
	if h.money.Amounts != nil {
		x.charges.participation.add(change, &h.money.Amounts[h.row], h.money.Unit(h.closes[h.row]))
	}
	if x.onTrade != nil {
		x.trade.At = at
		x.trade.Symbol = x.market.Series[h.symbol].Symbol
		x.trade.Trade = portfolio.Trade{Shares: shares - before, Price: x.prices[i], Cost: paid, Position: shares}
		x.onTrade(&x.trade)
	}
}
