package backtest

import (
	"math"

	"qtrade/internal/cost"
	"qtrade/internal/portfolio"
)

// Executor carries orders out, step by step, in a net and a gross account that hold the same symbols.
type Executor struct {
	Accounts [2]portfolio.Account

	market   *Market
	run      *Run
	schedule *Schedule
	rates    *cost.Model
	// rate is that of the last fill. isFlatRate says that it is also that of every other.
	rate       cost.Rate
	isFlatRate bool
	// charges and onTrade are nil for an account on paper, which also has no gross side.
	charges *Charges
	onTrade func(*Trade)
	trade   Trade

	// holdings, prices and each account's Shares are in step. places has each symbol's index in them, plus one.
	holdings []holding
	prices   []float64
	places   []int32
	// values is what the holdings were last worth, and beforeNight that before --flat-overnight closed them.
	values, beforeNight [2]portfolio.Value

	// orders holds those not yet due from index due on, and waiting counts the holdings with one that is.
	orders  []Order
	due     int
	waiting int
	// next is the first step not yet traded, and dateEnd the last step of its date.
	next, dateEnd int
	// share is the part of the run's equity that these accounts were last given, and allocated says that it was today.
	share     float64
	allocated bool

	rebalancer
}

// holding is a symbol that is held, or that an order waits for.
type holding struct {
	*instrument
	symbol  int
	listing *listing
	// row is its bar at the step being filled, or -1 if it has none.
	row int
	// traded is the target of its last fill, as a share of the run's equity.
	traded float64
	// target is the weight last asked for, and waiting says that it has not been filled.
	target  float64
	waiting bool
}

func (m *Market) newExecutor(r *Run, schedule *Schedule, cash float64) *Executor {
	x := &Executor{
		Accounts: [2]portfolio.Account{{Cash: cash}, {Cash: cash}},
		market:   m, run: r, schedule: schedule, rates: m.Rates(r),
		places: make([]int32, len(schedule.listings)), next: schedule.First, dateEnd: -1, share: 1,
	}
	x.isFlatRate = x.rates.IsFlat()
	if x.isFlatRate {
		x.rate, _ = x.rates.Rate(0, 0, 0)
	}
	return x
}

// Place takes an order. Orders must come in the order of their steps.
func (x *Executor) Place(order Order) {
	x.forgetTaken()
	x.orders = appendOrder(x.orders, order.Step, order.Symbol, order.Weight)
}

func (x *Executor) placeAll(orders []Order) {
	x.forgetTaken()
	x.orders = append(x.orders, orders...)
}

// forgetTaken drops the orders that have been taken once they are most of the list, which bounds the moving of the rest.
func (x *Executor) forgetTaken() {
	if x.due > 0 && 2*x.due >= len(x.orders) {
		x.orders = append(x.orders[:0], x.orders[x.due:]...)
		x.due = 0
	}
}

// Equity returns an account's cash and what its holdings were last worth.
func (x *Executor) Equity(account int) float64 {
	return x.Accounts[account].Cash + x.values[account].Net
}

// TradeUntilDecision trades a day, but for an order that is both decided and filled at its last close.
func (x *Executor) TradeUntilDecision(day int) {
	last := x.schedule.LastStep(day)
	if x.schedule.Lag > 0 || x.run.FlatOvernight {
		x.TradeThrough(last)
	} else if x.next <= last {
		x.TradeThrough(last - 1)
		x.markCloses(last)
	}
}

// TradeDay trades all that is left of a day.
func (x *Executor) TradeDay(day int) { x.TradeThrough(x.schedule.LastStep(day)) }

// TradeThrough trades every step up to one, and values the holdings at its close.
func (x *Executor) TradeThrough(last int) {
	for x.next <= last {
		step := x.next
		x.takeDueOrders(step)
		closing := x.run.FlatOvernight && x.endsDate(step)
		fills := x.waiting > 0 && (!closing || !x.schedule.SkipsLastFill())
		if fills {
			x.fillWaiting(step)
		}
		unmarked, quietUntil := step, min(x.quietUntil(step), last)
		if fills && !x.schedule.atOpen {
			// The fills were at the closes, so those are marked already.
			x.revalue()
			x.closeInsolvent(step)
			unmarked++
		}
		x.watchSolvency(unmarked, quietUntil)
		if closing {
			x.closeForNight(step)
		}
		x.next = quietUntil + 1
	}
}

func (x *Executor) endsDate(step int) bool {
	if step > x.dateEnd {
		x.dateEnd = x.schedule.dateEnd(step)
	}
	return step == x.dateEnd
}

// quietUntil returns the last step, from one that has been filled on, before anything else is due.
func (x *Executor) quietUntil(step int) int {
	if x.waiting > 0 {
		return step
	}
	until := math.MaxInt
	if x.due < len(x.orders) {
		until = int(x.orders[x.due].Step) + x.schedule.Lag - 1
	}
	if x.run.FlatOvernight {
		until = min(until, max(x.dateEnd-1, step))
	}
	return until
}

// takeDueOrders makes the orders that are due wait for a fill. A later one replaces an earlier.
func (x *Executor) takeDueOrders(step int) {
	decided := int32(step - x.schedule.Lag)
	for _, order := range x.orders[x.due:] {
		if order.Step > decided {
			return
		}
		x.due++
		if order.Symbol == everySymbol {
			x.awaitClosing()
			continue
		}
		place := x.place(int(order.Symbol))
		if *place == 0 {
			x.hold(int(order.Symbol))
		}
		x.await(&x.holdings[*place-1], order.Weight)
	}
}

// awaitClosing makes 0 the target of every holding.
func (x *Executor) awaitClosing() {
	holdings := x.holdings
	for i := range holdings {
		holdings[i].target = 0
		holdings[i].waiting = true
	}
	x.waiting = len(holdings)
}

func (x *Executor) await(h *holding, target float64) {
	if !h.waiting {
		x.waiting++
	}
	h.target = target
	h.waiting = true
}

// watchSolvency values the holdings at each close of some steps, and closes an account that has nothing left.
func (x *Executor) watchSolvency(from, to int) {
	for step := from; step <= to && len(x.holdings) > 0; step++ {
		step = x.skipSolventSteps(step, to)
		x.markCloses(step)
		x.closeInsolvent(step)
	}
}

func (x *Executor) closeInsolvent(step int) {
	for account := range x.kept() {
		if x.Equity(account) <= 0 {
			x.liquidate(account, step)
		}
	}
}

// skipSolventSteps passes quickly over one symbol's bars. It stops at the last, or at any that may be ruinous.
func (x *Executor) skipSolventSteps(step, last int) int {
	if step == last || len(x.places) > 1 || x.holdings[0].listing.rows != nil {
		return step
	}
	position := x.Positions()
	net, gross := position[portfolio.Net], position[portfolio.Gross]
	for _, price := range x.holdings[0].closes[step:last] {
		if net.Equity(price) <= 0 && net.Shares != 0 || gross.Equity(price) <= 0 && gross.Shares != 0 {
			break
		}
		step++
	}
	return step
}

// closeForNight ends a day flat, where the bar allows. The next bar opens each position again,
// unless an order replaces it.
func (x *Executor) closeForNight(step int) {
	x.beforeNight = x.values
	for i := range x.holdings {
		h := &x.holdings[i]
		h.row, _ = h.listing.row(step)
		if h.canLock && x.isLockedAgainst(i, perAccount{}) {
			x.await(h, h.target)
			continue
		}
		for account := range x.kept() {
			x.close(account, i, Moment{&x.schedule.Clock, step}, h.row)
		}
		h.traded = 0
		if h.target != 0 {
			x.await(h, h.target)
		}
	}
	x.revalue()
}

// kept returns how many of the accounts are in use.
func (x *Executor) kept() int {
	if x.charges == nil {
		return 1
	}
	return len(x.Accounts)
}

// isIdle reports whether nothing is held, and no order could still be filled.
func (x *Executor) isIdle() bool {
	ordered := x.waiting > 0 || x.due < len(x.orders)
	return x.values == [2]portfolio.Value{} && (!ordered || x.next > x.schedule.Last)
}

// PayBorrow charges the net account for the shorts that it holds from a day's end until the next trading day.
func (x *Executor) PayBorrow(day int) (fee float64) {
	m := x.market
	if x.run.BorrowBps == 0 || day == m.LastDay {
		return 0
	}
	fee = portfolio.Accrual(x.values[portfolio.Net].Short(), x.run.BorrowBps/1e4, int(m.Days[day+1]-m.Days[day]))
	x.Accounts[portfolio.Net].Cash -= fee
	return fee
}
