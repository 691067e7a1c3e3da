package validate

import (
	"cmp"
	"context"
	"slices"

	"qtrade/internal/metrics"
	"qtrade/internal/settings"
	"qtrade/internal/study"
)

// walker finds the best point of each past window, as the points go by. A run learns only from its own past,
// so a stretch of it is what that point would have earned had it been chosen just before.
type walker struct {
	*validation
	// bounds cuts the run into one more window than there are folds. It is empty if there is no walk.
	bounds []int
	// embargo is left between a choice and the trading of it: a close cannot both decide a switch and fill it.
	embargo int
	choices []choice
}

type choice struct {
	*outcome
	pastScore study.Standing
}

func (v *validation) newWalker(ctx context.Context) (*walker, error) {
	w, folds := &walker{validation: v}, v.options.Folds
	if v.study.Grid.Len() == 1 {
		return w, nil
	}
	shortest := 1
	if v.compounds {
		w.embargo, shortest = 1, 5
	}
	// The windows lie where no point has trained.
	latest := slices.MaxFunc(v.study.Grid.Along("train-fraction"), func(a, b settings.Settings) int {
		return cmp.Compare(a.TrainFraction, b.TrainFraction)
	})
	return w, v.run(ctx, 1, latest.WithSeed, func(o *outcome) {
		periods := len(o.starts)
		if periods < shortest*(folds+1) {
			return
		}
		for k := range folds + 1 {
			w.bounds = append(w.bounds, o.starts[k*periods/(folds+1)])
		}
		w.bounds, w.choices = append(w.bounds, o.starts[periods-1]+o.length), make([]choice, folds)
	})
}

func (w *walker) consider(o *outcome) {
	for k := range w.choices {
		from := w.bounds[k]
		if w.options.Anchored {
			from = w.bounds[0]
		}
		lo, hi := o.within(from, w.bounds[k+1]-w.embargo)
		if score, best := w.score(o.net, lo, hi), &w.choices[k]; best.outcome == nil || score.Beats(best.pastScore) {
			*best = choice{o, score}
		}
	}
}

// stitch joins the windows that were traded, and returns nil if there are none.
func (w *walker) stitch() *WalkForward {
	if len(w.choices) == 0 {
		return nil
	}
	start, _ := w.moment(w.bounds[1])
	walk := &WalkForward{Anchored: w.options.Anchored, Curve: []Point{{Date: start}}}
	var (
		net, gross []float64
		before     *outcome
	)
	for k, chosen := range w.choices {
		lo, hi := chosen.within(w.bounds[k+1], w.bounds[k+2])
		first, cost := len(net), switchCost(before, chosen.outcome, lo)
		net, gross = append(net, chosen.net[lo:hi]...), append(gross, chosen.gross[lo:hi]...)
		if cost > 0 {
			net[first] = w.grow(-cost, net[first])
		}
		for i, place := range chosen.starts[lo:hi] {
			date, _ := w.moment(place + chosen.length)
			last := walk.Curve[len(walk.Curve)-1]
			walk.Curve = append(walk.Curve, Point{
				date, metrics.Figure(w.grow(float64(last.Net), net[first+i])), metrics.Figure(w.grow(float64(last.Gross), gross[first+i])),
			})
		}
		fold := Fold{
			Choice: w.axisFlags(&chosen.row.Settings), PastScore: chosen.pastScore.Score,
			SwitchCost: metrics.Figure(cost), Figures: w.figures(net[first:], gross[first:]),
		}
		_, fold.From = w.moment(w.bounds[k+1])
		_, fold.To = w.moment(w.bounds[k+2])
		walk.Folds, before = append(walk.Folds, fold), chosen.outcome
	}
	walk.Figures, walk.ProbabilisticSharpe = w.figures(net, gross), probablyPositive(net)
	return walk
}

// switchCost returns the share of equity that it takes to close all that one point holds, if there is one, and open
// all that the next does. Positions that they share are not netted, so it errs on the dear side.
func switchCost(from, to *outcome, period int) float64 {
	if from == to || to.exposure == nil {
		return 0
	}
	cost := float64(to.exposure[period] * to.row.Settings.Cost())
	if from != nil {
		cost += float64(from.exposure[period] * from.row.Settings.Cost())
	}
	return min(cost, 1)
}
