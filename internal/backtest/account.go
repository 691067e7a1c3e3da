package backtest

import (
	"cmp"

	"qtrade/internal/metrics"
	"qtrade/internal/portfolio"
)

// Account is the figures of a run with its costs, or without them.
type Account struct {
	metrics.Performance
	// Turnover is the value traded over equity, a year, and Exposure the mean gross position over equity.
	Turnover metrics.Figure `json:"turnover"`
	Exposure metrics.Figure `json:"exposure"`
	Fills    int            `json:"fills"`
	Ruined   bool           `json:"ruined"`
	// Costs is the money paid to trade and to borrow.
	Costs metrics.Figure `json:"costs"`
	// BreakEvenBps is the trading cost at which the run would end where it began, to first order.
	// It is negative for a run that loses before costs.
	BreakEvenBps metrics.Figure `json:"break_even_bps"`
	FinalEquity  metrics.Figure `json:"final_equity"`
	// Frictions is nil but in the net account.
	*Frictions
	// Charges is zero in the gross account.
	Charges Charges `json:"-"`
	Curve   Curve   `json:"-"`
}

// Finish puts the figures of both accounts in the run's result.
func (e *Engine) Finish() {
	net, gross := e.figures(portfolio.Net), e.figures(portfolio.Gross)
	net.Costs = metrics.Figure(e.Charges.Trading + e.Charges.Borrow)
	net.Frictions = e.frictions()
	e.Charges.participation.release()
	net.Charges = e.Charges

	free := &e.curves[portfolio.Gross]
	activity, _ := free.tracker.Totals(free.number)
	growth := metrics.Log(float64(gross.FinalEquity)/e.Capital) - e.Charges.Drag
	if breakEven := metrics.Figure(1e4 * growth / activity.Turnover); breakEven.Defined() {
		net.BreakEvenBps = breakEven
		gross.BreakEvenBps = breakEven
	}
	e.Result.Net = net
	e.Result.Gross = gross
	if e.Factors != nil {
		e.Result.Loadings = e.factors.Fit(e.curves[portfolio.Net].number/2, e.market.PeriodsPerYear(&e.Settings))
	}
}

func (e *Engine) figures(account int) Account {
	m, curve := e.market, &e.curves[account]
	tracker, perYear := curve.tracker, m.PeriodsPerYear(&e.Settings)
	joinedPerYear := cmp.Or(e.PeriodsPerYear, m.benchmark.joinedPerYear)
	activity, _ := tracker.Totals(curve.number)
	equity, _ := tracker.Last(curve.number)
	a := Account{
		Performance:  tracker.Performance(curve.number, perYear, joinedPerYear),
		Turnover:     metrics.Figure(activity.Turnover * perYear / tracker.Periods()),
		Exposure:     metrics.Figure(activity.Exposure / tracker.Periods()),
		Ruined:       curve.ruined,
		BreakEvenBps: metrics.Undefined(),
		FinalEquity:  metrics.Figure(equity),
	}
	for _, x := range e.executors {
		if x != nil {
			a.Fills += x.Accounts[account].Fills
		}
	}
	if m.Cash != nil {
		m.measureAboveCash(&a.Performance, curve.points.Equity, perYear, joinedPerYear)
	}
	if e.showsCurves() {
		a.Curve = *curve.points
	}
	return a
}
