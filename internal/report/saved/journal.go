package saved

import (
	"errors"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/gocarina/gocsv"

	"qtrade/internal/backtest"
	"qtrade/internal/metrics"
	"qtrade/internal/qlearn"
	"qtrade/internal/settings"
	"qtrade/internal/table/csvescape"
)

// journal writes what a run on bars does, as it does it.
type journal struct {
	decisions *log[decisionRow]
	trades    *log[backtest.Trade]
	positions *log[backtest.Position]
	// records has, for each learner, its record in each state. Only multiagent has more than one.
	records   map[string][]StateRecord
	perSymbol bool
	// current is the records of the learner that decided last, which is nearly always the next to.
	learner string
	current []StateRecord
}

// StateRecord is a row of states.csv: what a learner did in one state.
type StateRecord struct {
	Symbol csvescape.String `csv:"symbol"`
	State  int              `csv:"state"`
	Visits int              `csv:"visits"`
	Buys   int              `csv:"buys"`
	Sells  int              `csv:"sells"`
	// Profit is the sum of the rewards of the actions taken: returns, before costs.
	Profit metrics.Figure `csv:"profit"`
}

// DecisionRecord is a row of decisions.csv on bars.
type DecisionRecord struct {
	Timestamp string           `csv:"timestamp" json:"timestamp"`
	Symbol    csvescape.String `csv:"symbol" json:"symbol"`
	State     int              `csv:"state" json:"state"`
	Buy       metrics.Figure   `csv:"q_buy" json:"q_buy"`
	Sell      metrics.Figure   `csv:"q_sell" json:"q_sell"`
	Hold      metrics.Figure   `csv:"q_hold" json:"q_hold"`
	Action    string           `csv:"action" json:"action"`
	Explored  bool             `csv:"explored" json:"explored"`
	Reward    metrics.Figure   `csv:"reward" json:"reward"`
	// Target is the share of equity decided on. Runs of format 1 and books have none.
	Target *metrics.Figure `csv:"target" json:"target,omitempty"`
}

func newJournal(f *folder, strategy settings.Strategy, workers int) *journal {
	return &journal{
		decisions: newLog(f, decisionsFile, workers, decisionFormat),
		trades:    newLog(f, tradesFile, workers, tradeFormat),
		positions: newLog(f, positionsFile, workers, positionFormat),
		records:   map[string][]StateRecord{}, perSymbol: strategy.Is(settings.Supervised),
	}
}

var tradeFormat = rowFormat[backtest.Trade]{
	header: "timestamp,symbol,shares,price,cost,position",
	numbers: func(numbers []float64, t *backtest.Trade) []float64 {
		return append(numbers, t.Shares, t.Price, t.Cost, t.Position)
	},
	write: func(l *line, t *backtest.Trade) {
		l.moment(t.At)
		l.symbol(t.Symbol)
		l.numbers(4)
	},
}

var positionFormat = rowFormat[backtest.Position]{
	header: "date,symbol,shares,price,value",
	numbers: func(numbers []float64, p *backtest.Position) []float64 {
		return append(numbers, p.Shares, p.Price, p.Shares*p.Price)
	},
	write: func(l *line, p *backtest.Position) {
		l.plain(p.Date.String())
		l.symbol(p.Symbol)
		l.numbers(3)
	},
}

func (j *journal) recorder() backtest.Recorder {
	return backtest.Recorder{
		Decision: j.decide,
		Trade:    j.trade,
		Position: func(p backtest.Position) { *j.positions.add() = p },
	}
}

func (j *journal) trade(t *backtest.Trade) {
	row := j.trades.add()
	row.At = t.At
	row.Symbol = t.Symbol
	row.Shares, row.Price, row.Cost, row.Position = t.Shares, t.Price, t.Cost, t.Position
}

func (j *journal) decide(d *backtest.Decision) {
	earned := float64(d.Position * d.ForwardReturn)
	j.decisions.add().set(d, earned)
	j.count(d, earned)
}

// count adds a decision to its state's record.
func (j *journal) count(d *backtest.Decision, earned float64) {
	if j.perSymbol && d.Symbol != j.learner {
		j.learner = d.Symbol
		j.current = j.records[j.learner]
	}
	for len(j.current) <= d.State {
		j.current = append(j.current, StateRecord{Symbol: csvescape.String(j.learner), State: len(j.current)})
		j.records[j.learner] = j.current
	}
	r := &j.current[d.State]
	r.Visits++
	// A table, since a branch on the side could not be predicted.
	r.Buys += [3]int{qlearn.Long: 1}[d.Action]
	r.Sells += [3]int{qlearn.Short: 1}[d.Action]
	if !math.IsNaN(earned) {
		r.Profit += metrics.Figure(earned)
	}
}

// writeStates writes the record of each state that was met.
func (j *journal) writeStates(file io.Writer) error {
	var states []StateRecord
	for _, learner := range slices.Sorted(maps.Keys(j.records)) {
		states = append(states, j.records[learner]...)
	}
	return gocsv.Marshal(slices.DeleteFunc(states, func(r StateRecord) bool { return r.Visits == 0 }), file)
}

func (j *journal) close() error {
	j.decisions.close()
	j.trades.close()
	j.positions.close()
	return errors.Join(<-j.decisions.done, <-j.trades.done, <-j.positions.done)
}
