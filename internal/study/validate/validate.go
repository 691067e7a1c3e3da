// Package validate tells a strategy's skill from its luck, by rerunning it: on shuffled markets, with other seeds,
// costs and delays, walking forward, and on data that is cut short.
package validate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/metrics"
	"qtrade/internal/metrics/luck"
	"qtrade/internal/settings"
	"qtrade/internal/study"
)

// The defaults and limits of Options.
const (
	DefaultShuffles = 199
	DefaultFolds    = 5
	MaxShuffles     = 99_999
	MaxFolds        = 100
)

const bootstrapDraws = 999

// Options is what a validation takes besides the settings of its runs.
type Options struct {
	Shuffles, Folds int
	// Anchored makes walk-forward choose on all the past, and not on the last window alone.
	Anchored bool
}

// Check refuses options that are out of range for a grid. It needs no data.
func (o Options) Check(grid *settings.Grid) error {
	switch {
	case o.Shuffles < 1 || o.Shuffles > MaxShuffles:
		return settings.Usagef("--shuffles: %d is not from 1 to %d", o.Shuffles, MaxShuffles)
	case o.Folds < 1 || o.Folds > MaxFolds:
		return settings.Usagef("--folds: %d is not from 1 to %d", o.Folds, MaxFolds)
	case grid.Len()*o.Shuffles > settings.MaxRuns:
		return settings.Usagef("%d grid points times %d shuffles is past the limit of %d runs: use a coarser grid or fewer --shuffles",
			grid.Len(), o.Shuffles, settings.MaxRuns)
	}
	return nil
}

// Run validates a study's grid, with options that pass Check.
func Run(ctx context.Context, s *study.Study, o Options) (*Result, error) {
	result, err := validate(ctx, s, subjectOf(s), o)
	if short, ok := errors.AsType[backtest.ShortError](err); ok {
		return unrun(s.Heading(), short.Error()), nil
	}
	return result, err
}

func subjectOf(s *study.Study) subject {
	if s.Book != nil {
		return newBook(s)
	}
	return newBars(s)
}

// validation is a Result in the making.
type validation struct {
	*Result
	subject
	units
	study   *study.Study
	options Options
	winner  *outcome
	// postponed says that tradable terms fill a bar later than the run does.
	postponed bool
}

func validate(ctx context.Context, s *study.Study, subject subject, o Options) (*Result, error) {
	v := &validation{Result: &Result{Heading: s.Heading()}, subject: subject, units: subject.measuredIn(), study: s, options: o}
	for _, step := range []func(context.Context) error{v.search, v.warnOfSuspects, v.rerunSeeds, v.stress, v.lookAhead, v.shuffle, v.shuffleCostFree} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	v.bootstrap()
	v.warnOfAxes()
	v.judge()
	return v.Result, nil
}

func (v *validation) warnOfSuspects(ctx context.Context) error {
	warnings, err := v.study.SuspectWarnings(ctx, v.Config.WithSeed(0), "the result")
	v.Warn(warnings...)
	return err
}

func (v *validation) lookAhead(ctx context.Context) (err error) {
	v.study.Meter.Begin("auditing", 0)
	v.Audit, err = v.audit(ctx, v.Config.WithSeed(0))
	return err
}

func (v *validation) bootstrap() {
	found := luck.Bootstrap{Seed: v.Config.Seed, Draws: bootstrapDraws}.Intervals(v.winner.net, v.perYear, confidence)
	interval := func(i luck.Interval) Interval { return Interval{metrics.Figure(i.Low), metrics.Figure(i.High)} }
	v.Intervals = Intervals{interval(found.TotalReturn), interval(found.AnnualReturn), interval(found.Sharpe)}
	if !v.compounds {
		v.Intervals.Profit, v.Intervals.AnnualReturn = interval(found.Sum), Interval{metrics.Undefined(), metrics.Undefined()}
	}
	v.ProbabilisticSharpe = probablyPositive(v.winner.net)
}

func (v *validation) warnOfAxes() {
	for _, axis := range v.study.Grid.Axes {
		if slices.Contains([]string{"cost-bps", "borrow-bps", "delay", "latency"}, axis.Name) {
			v.Warn(fmt.Sprintf("the grid varies --%s, which a trader does not choose: the verdict holds only at the winner's %s",
				axis.Name, axis.Get(&v.Config)))
		}
	}
}
