package backtest

import (
	"context"

	"qtrade/internal/metrics/factor"
	"qtrade/internal/settings"
)

// Run is one backtest to do.
type Run struct {
	settings.Settings
	// Baseline is empty unless the run is one.
	Baseline Baseline
	// Model, if not nil, is a saved agent to start from. It is not changed.
	Model *Model
	// Factors, if not nil, is what the net returns are regressed on.
	Factors *factor.Model
	// DistressReturn, unless it is 0, is the delisting return of every long in distress, whatever the settings say.
	DistressReturn float64

	// Curves keeps the equity curves, Tables the policies and switches, and ActionCounts those of each day.
	// Detail keeps the curves and tables, and also the model, the checkpoint and the last targets.
	Curves, Tables, ActionCounts, Detail bool
	// InSample, with --train-until, also runs the frozen agent on the bars that it learned from.
	InSample bool
	Recorder Recorder

	// Resume is the checkpoint of an earlier run to go on from, whose last bars the market must hold.
	Resume *Checkpoint
	// DecideLast makes the last bar a decision. MidDay says that this bar does not end its day.
	DecideLast, MidDay bool

	work *runWork
	// fits marks a training run. Its agents are fitted when it ends, and its model holds them as they are.
	fits bool
}

// Baseline is a fixed way of trading that an agent is compared with.
type Baseline string

// The baselines.
const (
	Revert   Baseline = "mean_revert"
	Momentum Baseline = "momentum"
	Random   Baseline = "random"
	// AllOn is the same agents with no supervisor.
	AllOn Baseline = "all_on"
)

// As returns the run of a baseline, under the same costs and timing.
func (r Run) As(baseline Baseline) Run {
	b := Run{Settings: r.Settings, Baseline: baseline, Curves: r.Curves}
	switch baseline {
	case Revert:
		b.ReplaceAgent(settings.Revert)
	case Momentum:
		b.ReplaceAgent(settings.Momentum)
	case Random:
		b.ReplaceAgent(settings.Classic)
		b.Epsilon = 1
	case AllOn:
		b.Model = r.Model
	}
	return b
}

// Job is a run and the place for its result.
type Job struct {
	*Run
	Result *Result
}

// BatchSize is the total Weight of the runs that are best asked for together.
const BatchSize = 512

// Weight says how much of a batch a run takes.
func (r *Run) Weight() int {
	if weight := KindOf(r.Strategy).Weight; weight != nil {
		return weight(r)
	}
	return BatchSize / 32
}

// Run does some runs of the market's strategy and returns their results in the same order.
func (m *Market) Run(ctx context.Context, runs []Run) ([]Result, error) {
	results := make([]Result, len(runs))
	// A page that is written first takes one fault. One that is read first takes two, and the second stops every core.
	clear(results)
	jobs := make([]Job, 0, len(runs))
	var repeats []int
	defer func() {
		for i := range runs {
			runs[i].work = nil
		}
	}()
	for i := range runs {
		runs[i].work = &runWork{ctx: ctx}
		if err := m.check(&runs[i]); err != nil {
			return nil, err
		}
		if _, err := m.givenHalfSpreads(&runs[i]); err != nil {
			return nil, err
		}
		if i > 0 && runs[i].repeats(&runs[i-1]) {
			repeats = append(repeats, i)
		} else {
			jobs = append(jobs, Job{&runs[i], &results[i]})
		}
	}
	for _, group := range GroupBy(jobs, func(job Job) bool { return job.TrainsApart() && job.Learns() }) {
		trade := m.batch
		if group[0].TrainsApart() && group[0].Learns() {
			trade = m.tradeAfterTraining
		}
		if err := trade(ctx, group); err != nil {
			return nil, err
		}
	}
	for _, i := range repeats {
		results[i] = results[i-1]
	}
	return results, nil
}

func (m *Market) batch(ctx context.Context, jobs []Job) error {
	if m.Kind.Batch == nil {
		return TradeEach(ctx, m, jobs)
	}
	return m.Kind.Batch(ctx, m, jobs)
}

// repeats reports whether a run is another but for a seed that neither uses, and asks for no more.
func (r *Run) repeats(other *Run) bool {
	if r.Seed == other.Seed || r.IsRandom() || r.WantsDetails() || r.Tables || r.InSample || r.Curves && !other.Curves {
		return false
	}
	reseeded := r.Settings
	reseeded.Seed = other.Seed
	return reseeded == other.Settings && r.Model == other.Model && r.Baseline == other.Baseline &&
		r.DistressReturn == other.DistressReturn
}

// WantsDetails reports whether a run asks for anything that rests on its single decisions or fills.
func (r *Run) WantsDetails() bool {
	recorder := &r.Recorder
	return r.Detail || r.ActionCounts || recorder.Decision != nil || recorder.Trade != nil || recorder.Position != nil
}

// TradeEach does runs one at a time, sharing nothing. It defines every result.
func TradeEach(ctx context.Context, m *Market, jobs []Job) error {
	for _, job := range jobs {
		strategy, err := m.Kind.New(m, job.Run)
		if err != nil {
			return err
		}
		if err := m.Trade(ctx, []Job{job}, []Strategy{strategy}); err != nil {
			return err
		}
	}
	return nil
}

// GroupBy splits items by a key, in the order of first appearance.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		group, seen := index[k]
		if !seen {
			group = len(groups)
			index[k] = group
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], item)
	}
	return groups
}
