package backtest

import (
	"slices"
	"strings"

	"qtrade/internal/metrics/factor"
	"qtrade/internal/portfolio"
)

// Broke is equity too small to size a position from. Costs can shrink an account for ever without reaching zero.
const Broke = 1e-290

// Engine is the accounts of one run, and the end of its days.
type Engine struct {
	Job
	Charges Charges

	market *Market
	// executors has one entry or, with sub-accounts, one for each symbol, which is nil until it is needed.
	executors []*Executor
	// active lists those that have money or orders. idleCash is the money outside them.
	active   []*Executor
	isActive []bool
	idleCash [2]float64
	// traded is the value traded since the last point of the curves.
	traded  [2]float64
	curves  [2]equityCurve
	factors *factor.Batch
	// delisted counts the market's delistings that have passed.
	delisted int
}

func (m *Market) newEngine(job Job) *Engine {
	// A symbol is filled once in a bar at most. It is closed for a night or a ruined sub-account as often,
	// and otherwise only by its delisting and the run's ruin.
	closings := 2 * len(m.Series)
	if job.FlatOvernight || m.Kind.SubAccounts {
		closings = m.bars
	}
	e := &Engine{Job: job, market: m, Charges: Charges{participation: newParticipation(m.bars+closings, job.Capital)}}
	if m.Kind.SubAccounts {
		e.executors = make([]*Executor, len(m.Series))
		e.isActive = make([]bool, len(m.Series))
		e.idleCash = [2]float64{job.Capital, job.Capital}
	} else {
		e.executors = []*Executor{e.newExecutor(m.Timeline, job.Capital)}
		e.active = e.executors
	}
	return e
}

func (e *Engine) newExecutor(t *Timeline, cash float64) *Executor {
	x := e.market.newExecutor(e.Run, e.market.Schedule(t, &e.Settings), cash)
	x.charges = &e.Charges
	x.onTrade = e.Recorder.Trade
	return x
}

// Executor returns the one that trades a symbol.
func (e *Engine) Executor(symbol int) *Executor {
	if e.isActive == nil {
		return e.executors[0]
	}
	return e.subAccount(symbol)
}

func (e *Engine) tradeDay(day int, today *dayOrders) {
	e.place(today.orders)
	e.delist(day)
	if e.isActive != nil {
		e.allocate(day, today.allocations)
	}
	for _, x := range e.active {
		x.TradeDay(day)
	}
	e.EndDay(day)
	if e.isActive != nil {
		e.retireIdle()
	}
}

func (e *Engine) place(orders []Order) {
	if e.isActive == nil {
		e.executors[0].placeAll(orders)
		return
	}
	for i := range orders {
		e.subAccount(max(int(orders[i].Symbol), 0)).Place(orders[i])
	}
}

// EndDay values both accounts once a day has been traded, looks for ruin, and sets the day's point of the curves.
// The net account then pays for its shorts, and cash earns interest, which the next day's equity shows.
func (e *Engine) EndDay(day int) {
	for account := range e.curves {
		e.markAccount(account, day)
	}
	for _, x := range e.active {
		if fee := x.PayBorrow(day); fee > 0 {
			e.Charges.Borrow += fee
			e.Charges.Drag += fee / e.curves[portfolio.Net].equity
		}
		x.beforeNight = [2]portfolio.Value{}
	}
	e.earnInterest(day)
	if e.Recorder.Position != nil {
		e.recordPositions(day)
	}
}

func (e *Engine) markAccount(account, day int) {
	equity := e.idleCash[account]
	var held portfolio.Value
	closed := 0.0
	for _, x := range e.active {
		equity += x.Equity(account)
		closed += x.beforeNight[account].Net
		held.Net += x.values[account].Net
		held.Gross += max(x.values[account].Gross, x.beforeNight[account].Gross)
	}
	e.curves[account].netClosed = closed
	if equity <= Broke {
		e.ruin(account, day)
		equity = 0
	}
	traded := e.traded[account]
	for _, x := range e.active {
		traded += x.Accounts[account].Traded
		x.Accounts[account].Traded = 0
	}
	e.traded[account] = traded
	if e.market.HasPoint(day) {
		e.curves[account].set(equity, held, e.traded[account])
		e.traded[account] = 0
	} else {
		// A fill at the first close is held into the first return.
		*e.curves[account].netHeld = held.Net
	}
}

// ruin closes everything in an account and leaves it no cash, so it trades no more.
func (e *Engine) ruin(account, day int) {
	for _, x := range e.active {
		x.liquidate(account, x.schedule.LastStep(day))
		x.Accounts[account].Cash = 0
	}
	e.idleCash[account] = 0
	e.curves[account].ruined = true
}

// AccruesDaily reports whether the end of every day can change the net account's cash.
func (e *Engine) AccruesDaily() bool { return e.BorrowBps > 0 || e.market.Cash != nil }

// Ruined reports whether an account has lost everything.
func (e *Engine) Ruined(account int) bool { return e.curves[account].ruined }

func (e *Engine) recordPositions(day int) {
	var positions []Position
	for _, x := range e.active {
		for i, shares := range x.Accounts[portfolio.Net].Shares {
			if shares != 0 {
				symbol := e.market.Series[x.holdings[i].symbol].Symbol
				positions = append(positions, Position{Event{e.market.Days[day], symbol}, shares, x.prices[i]})
			}
		}
	}
	slices.SortFunc(positions, func(a, b Position) int { return strings.Compare(a.Symbol, b.Symbol) })
	for _, position := range positions {
		e.Recorder.Position(position)
	}
}
