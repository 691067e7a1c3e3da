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
	Curve        Curve          `json:"-"`
}

// Curve is an account at each of Market.Dates. Exposure and Traded are fractions of equity.
type Curve struct {
	Equity, Exposure, Traded []float64
}

// broke is equity too small to size a position from. Costs can shrink an account for ever without reaching zero.
const broke = 1e-290

// tally gathers an account's figures day by day, as one curve of a tracker.
type tally struct {
	tracker *metrics.Tracker
	number  int
	// borrowed is the money paid for shorts, and drag its sum as a fraction of equity.
	borrowed, drag float64
	fills          int
	ruined         bool
	curve          *Curve
}

// tallies holds the net and the gross tally.
type tallies [2]tally

func (m *Market) newTally(r *Run, tracker *metrics.Tracker, number int) tally {
	t := tally{tracker: tracker, number: number}
	if r.Curves || r.Detail {
		column := func(first float64) []float64 { return append(make([]float64, 0, len(m.Dates)), first) }
		t.curve = &Curve{column(r.Capital), column(0), column(0)}
	}
	return t
}

// newTallies returns tallies that each have a tracker to themselves.
func (m *Market) newTallies(r *Run) tallies {
	return tallies{m.newTally(r, m.track(r.Capital), 0), m.newTally(r, m.track(r.Capital), 0)}
}

// mark ends a day for a tally with a tracker to itself, given the benchmark's return.
func (t *tally) mark(equity, held, traded, benchmark float64) {
	t.set(equity, held, traded)
	t.tracker.Add(benchmark)
	t.draw()
}

// set gives the tracker the day's end, with the gross value held and the value traded since the last.
func (t *tally) set(equity, held, traded float64) {
	if t.ruined {
		traded = 0
	}
	if t.ruined = t.ruined || equity <= broke; t.ruined {
		equity = 0
	}
	t.tracker.Set(t.number, equity, held, traded)
}

// draw adds the tracker's latest point to the curve, if that is kept.
func (t *tally) draw() {
	if c := t.curve; c != nil {
		equity, day := t.tracker.Last(t.number)
		c.Equity, c.Exposure, c.Traded = append(c.Equity, equity), append(c.Exposure, day.Exposure), append(c.Traded, day.Turnover)
	}
}

func (t *tally) equity() float64 {
	equity, _ := t.tracker.Last(t.number)
	return equity
}

// borrowFee returns what the shorts held at a day's end cost until the next trading day.
func (m *Market) borrowFee(r *Run, day int, shortValue float64) float64 {
	if day == m.lastDay || shortValue <= 0 {
		return 0
	}
	return portfolio.Borrow(shortValue, r.BorrowBps/1e4, int(m.days[day+1]-m.days[day]))
}

// borrow returns that fee, and counts it.
func (m *Market) borrow(t *tally, r *Run, day int, shortValue float64) float64 {
	if t.ruined {
		return 0
	}
	fee := m.borrowFee(r, day, shortValue)
	t.borrowed += fee
	t.drag += fee / t.equity()
	return fee
}

// rates returns the cost of trading in each account.
func (r *Run) rates() [2]float64 { return [2]float64{portfolio.Net: r.Cost()} }

func (m *Market) settle(j job, both *tallies) {
	perYear := m.PeriodsPerYear(&j.Settings)
	gross := &both[portfolio.Gross]
	free, _ := gross.tracker.Totals(gross.number)
	breakEven := metrics.Figure(1e4 * (metrics.Log(gross.equity()/j.Capital) - both[portfolio.Net].drag) / free.Turnover)
	if !breakEven.Defined() {
		breakEven = metrics.Undefined()
	}
	for i, account := range [...]*Account{&j.result.Net, &j.result.Gross} {
		t := &both[i]
		total, traded := t.tracker.Totals(t.number)
		*account = Account{
			Performance: t.tracker.Performance(t.number, perYear, cmp.Or(j.PeriodsPerYear, m.benchmark.joinedPerYear)),
			Turnover:    metrics.Figure(total.Turnover * perYear / t.tracker.Periods()),
			Exposure:    metrics.Figure(total.Exposure / t.tracker.Periods()),
			Fills:       t.fills, Ruined: t.ruined,
			Costs:        metrics.Figure(float64(traded*j.rates()[i]) + t.borrowed),
			BreakEvenBps: breakEven, FinalEquity: metrics.Figure(t.equity()),
		}
		if t.curve != nil {
			account.Curve = *t.curve
		}
	}
}
