// Package backtest replays bars through a strategy. A run is a pure function of the data, the settings
// and the seed: runs that are asked for together share work, and never a result.
package backtest

import (
	"context"

	"qtrade/internal/market"
	"qtrade/internal/portfolio"
	"qtrade/internal/qlearn"
	"qtrade/internal/settings"
)

// Rule is a fixed way of trading that an agent is compared with.
type Rule string

// The rules. The zero value leaves the choice to the agent.
const (
	Revert   Rule = "mean_revert"
	Momentum Rule = "momentum"
	Random   Rule = "random"
	// AllOn is multiagent with no supervisor.
	AllOn Rule = "all_on"
)

// sellsAfter returns the direction of the last move after which a rule sells, or 0 if it leaves that to the agent.
func (r Rule) sellsAfter() int {
	switch r {
	case Revert, Random:
		return +1
	case Momentum:
		return -1
	}
	return 0
}

// Baselines lists the rules that a strategy is compared with.
func Baselines(strategy settings.Strategy) []Rule {
	if strategy == settings.MultiAgent {
		return []Rule{AllOn}
	}
	return []Rule{Revert, Momentum, Random}
}

// Run is one backtest to do.
type Run struct {
	settings.Settings
	Rule Rule
	// Model, if not nil, is a saved agent to start from. It is not changed.
	Model *Model
	// Curves keeps the equity curves. Detail keeps the model, the checkpoint and the events as well.
	Curves, Detail bool
	// Stances keeps those of a technical run.
	Stances  bool
	Recorder Recorder

	// resume and decideLast are how Signal goes on from a checkpoint and treats the last bar as a decision.
	// midDay says that this bar does not end its day.
	resume             *Checkpoint
	decideLast, midDay bool
}

// Baseline returns the run that trades by a rule under the same costs and timing.
func (r Run) Baseline(rule Rule) Run {
	b := Run{Settings: r.Settings, Rule: rule, Curves: r.Curves}
	switch rule {
	case AllOn:
		b.Model = r.Model
	case Random:
		b.Agent, b.Freeze, b.Hold, b.Epsilon = settings.Classic, false, false, 1
	default:
		b.Agent, b.Freeze, b.Hold, b.Epsilon = settings.Classic, false, false, 0
	}
	return b
}

// chance returns the probability of a random action.
func (r *Run) chance() float64 {
	if r.Freeze {
		return 0
	}
	return r.Epsilon
}

// Result is what a run did.
type Result struct {
	Net, Gross Account
	Stances    []Stance
	// Stranded lists the positions closed at a last close because the name had no bar.
	Stranded []Event
	// The rest is kept with Run.Detail.
	Model      *Model
	Checkpoint *Checkpoint
	// Policies is meanrev's greedy policy at each decision, and Switches the supervisor's changes of mind.
	Policies []DatedPolicy
	Switches []Switch

	targets []Target
}

// Event is something that happened to a symbol on a date.
type Event struct {
	Date   market.Date `json:"date"`
	Symbol string      `json:"symbol"`
}

// Recorder is told what the net account does. Any of its functions may be nil.
type Recorder struct {
	Decision func(Decision)
	Trade    func(Trade)
	// Position is told of each holding at each day's end.
	Position func(Position)
}

// Moment is a row of a clock.
type Moment struct {
	Clock *market.Clock
	Row   int
}

func (m Moment) String() string { return m.Clock.Stamp(m.Row) }

// Decision is one choice of an agent.
type Decision struct {
	At     Moment
	Symbol string
	State  int
	// Q is indexed by action, and NaN for one that the agent lacks.
	Q        [3]float64
	Action   qlearn.Action
	Explored bool
	// Move is the return that buying earned, as it was taught, or NaN if the run ended first.
	// It is the one field that was not known at the time.
	Move float64
}

// Trade is one fill.
type Trade struct {
	At     Moment
	Symbol string
	portfolio.Trade
}

// Position is a holding at the end of a day.
type Position struct {
	Event
	Shares, Price float64
}

// Run does some runs of the market's strategy and returns their results in the same order.
func (m *Market) Run(ctx context.Context, runs []Run) ([]Result, error) {
	jobs := make([]job, len(runs))
	results := make([]Result, len(runs))
	for i := range runs {
		if err := m.check(&runs[i]); err != nil {
			return nil, err
		}
		jobs[i] = job{&runs[i], &results[i]}
	}
	for _, group := range groupBy(jobs, job.timing) {
		if err := m.runGroup(ctx, group); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (m *Market) runGroup(ctx context.Context, jobs []job) error {
	switch m.strategy {
	case settings.MeanRev:
		return m.runMeanRev(ctx, jobs)
	case settings.MultiAgent:
		return m.runMultiAgent(ctx, jobs)
	default:
		return m.runTechnical(ctx, jobs)
	}
}

// BatchSize is the total Weight of the runs that are best asked for together.
const BatchSize = 512

// Weight says how much of a batch a run takes: little if it shares most of its work.
func (r *Run) Weight() int {
	switch {
	case r.Strategy == settings.MultiAgent || r.Agent == settings.MLP || r.Agent == settings.Linear:
		return BatchSize / 4
	case r.Strategy == settings.MeanRev:
		return 4
	case r.mirrors():
		return 1
	}
	return 16
}

type job struct {
	*Run
	result *Result
}

// timing is what runs must agree on to share their states and rewards.
type timing struct {
	fill            settings.Fill
	delay, lookback int
	flatOvernight   bool
	quantile        float64
	rebalance       settings.Rebalance
	rankBy          string
}

func (j job) timing() timing {
	return timing{j.Fill, j.Delay, j.Lookback, j.FlatOvernight, j.Quantile, j.Rebalance, j.RankBy}
}

// groupBy splits items by a key, in the order of first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}
