package validate

import (
	"context"
	"math"
	"reflect"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/parallel"
	"qtrade/internal/rng"
)

const auditCuts = 4

// auditor looks for look-ahead in whatever trade does on a market.
type auditor struct {
	whole   *backtest.Market
	trade   func(*backtest.Market, context.Context, []backtest.Run) ([]backtest.Result, error)
	workers int
}

// digest stands for a set of decisions, in any order: what was done, and what the learner believed at the time.
type digest struct {
	decisions       int
	actions, values uint64
}

func (d digest) plus(other digest) digest {
	return digest{d.decisions + other.decisions, d.actions + other.actions, d.values + other.values}
}

// trace is what one run shows of its past, with a digest of the decisions up to each of some cuts.
type trace struct {
	backtest.Result
	digests []digest
}

// rerun is the trace of a run on data that was cut.
type rerun struct {
	trace
	// sameModel says that a run that stops at the cut's day learns the same with and without the later data.
	sameModel bool
}

// inspect compares the run on the whole data with reruns on data that is cut short.
func (a auditor) inspect(ctx context.Context, run backtest.Run) (Audit, error) {
	cuts := placeCuts(a.whole, &run.Settings)
	var honest trace
	reruns := make([]*rerun, len(cuts))
	err := parallel.Each(ctx, a.workers, 1+len(cuts), func(job int) (err error) {
		if job == 0 {
			honest, err = a.record(ctx, a.whole, run, cuts)
			return err
		}
		k := len(cuts) - job // the longest first
		reruns[k], err = a.rerun(ctx, run, cuts[k])
		if isShort(err) {
			reruns[k] = nil
			return nil
		}
		return err
	})
	audit := newAudit()
	if err != nil {
		return audit, err
	}
	for k, c := range cuts {
		if reruns[k] == nil {
			continue
		}
		audit.Cuts = append(audit.Cuts, c.stamp)
		audit.Decisions += honest.digests[k].decisions
		if what := difference(&honest, reruns[k], k, c); what != "" && audit.Difference == "" {
			audit.Difference = what + " up to " + c.stamp + " changed with the data after it"
		}
	}
	return audit, nil
}

func difference(honest *trace, again *rerun, k int, c cut) string {
	want, got := honest.digests[k], again.digests[0]
	equity := func(t *trace) []float64 { return t.Net.Curve.Equity[:min(c.points, len(t.Net.Curve.Equity))] }
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	switches := func(t *trace) []backtest.Switch {
		return slices.DeleteFunc(slices.Clone(t.Switches), func(s backtest.Switch) bool { return s.Date > c.wholeDay })
	}
	switch {
	case want.decisions != got.decisions || want.actions != got.actions:
		return "the decisions"
	case want.values != got.values || !again.sameModel:
		return "what was learned"
	case !slices.Equal(switches(honest), switches(&again.trace)):
		return "the supervisor's switches"
	case !slices.EqualFunc(equity(honest), equity(&again.trace), sameBits):
		return "the equity"
	}
	return ""
}

// rerun trades data that ends just after a cut. It returns nil if what is before the cut makes no market.
func (a auditor) rerun(ctx context.Context, run backtest.Run, c cut) (*rerun, error) {
	stopped := run
	stopped.To = c.date
	stopped.Detail = true
	altered, alteredErr := backtest.NewMarket(c.alter(a.whole.Data), &run.Settings)
	blind, blindErr := backtest.NewMarket(c.shorten(a.whole.Data), &stopped.Settings)
	sighted, sightedErr := backtest.NewMarket(a.whole.Data, &stopped.Settings)
	if alteredErr != nil || blindErr != nil || sightedErr != nil {
		return nil, nil
	}
	t, err := a.record(ctx, altered, run, []cut{c})
	again := &rerun{trace: t, sameModel: true}
	if err == nil && run.Learns() {
		again.sameModel, err = a.learnAlike(ctx, stopped, blind, sighted)
	}
	return again, err
}

func (a auditor) learnAlike(ctx context.Context, run backtest.Run, blind, sighted *backtest.Market) (bool, error) {
	var models [2]*backtest.Model
	for i, m := range [...]*backtest.Market{blind, sighted} {
		results, err := a.trade(m, ctx, []backtest.Run{run})
		if err != nil {
			return false, err
		}
		models[i] = results[0].Model
	}
	// A symbol that is listed after the cut has a blank learner in one model, and none in the other.
	listed := map[string]bool{}
	for _, learner := range models[0].Learners {
		listed[learner.Symbol] = true
	}
	unlisted := func(l backtest.Learner) bool { return !listed[l.Symbol] }
	models[1].Learners = slices.DeleteFunc(models[1].Learners, unlisted)
	return reflect.DeepEqual(models[0], models[1]), nil
}

// record runs on a market, and digests the decisions up to each of some ascending cuts.
func (a auditor) record(ctx context.Context, m *backtest.Market, run backtest.Run, cuts []cut) (trace, error) {
	digests := make([]digest, len(cuts)+1)
	symbol := ""
	symbolKey := rng.Key(0)
	run.Curves = true
	run.Tables = true
	run.Recorder.Decision = func(d *backtest.Decision) {
		if d.Symbol != symbol {
			symbol = d.Symbol
			symbolKey = rng.Key(0).Named(symbol)
		}
		instant := d.At.Clock.Time[d.At.Row]
		k := 0
		for k < len(cuts) && instant > cuts[k].instant {
			k++
		}
		// The random tables serve as hash functions, one for each decision and each of its fields.
		key := rng.Key(symbolKey.Word(uint64(instant)))
		sum := &digests[k]
		sum.decisions++
		sum.actions += key.Word(uint64(d.State)) + (key + 1).Word(uint64(d.Action))
		sum.actions += (key + 2).Word(math.Float64bits(d.Target))
		for action, q := range d.Q {
			sum.values += (key + rng.Key(action)).Word(math.Float64bits(q))
		}
	}
	results, err := a.trade(m, ctx, []backtest.Run{run})
	if err != nil {
		return trace{}, err
	}
	for k := 1; k < len(cuts); k++ {
		digests[k] = digests[k].plus(digests[k-1])
	}
	return trace{results[0], digests}, nil
}
