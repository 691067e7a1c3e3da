package validate

import (
	"context"
	"runtime"

	"qtrade/internal/metrics"
	"qtrade/internal/metrics/luck"
	"qtrade/internal/parallel"
	"qtrade/internal/settings"
)

func (v *validation) shuffle(ctx context.Context) error {
	scores, err := v.shuffledScores(ctx, firstSeed(v.study.Grid))
	if err != nil {
		return err
	}
	s := &v.Shuffles
	s.Count, s.Statistic = len(scores), either(v.compounds, "gross_sharpe", "test_gross_pnl")
	for _, score := range scores {
		s.Scores = append(s.Scores, metrics.Figure(score))
	}
	middle := metrics.Percentiles(scores, 0.5, 0.95)
	s.Median, s.High = middle[0], middle[1]
	v.PValue = metrics.Figure(luck.ShuffleP(float64(s.Observed), scores))
	s.WinnerP = metrics.Figure(luck.ShuffleP(float64(v.winner.grossScore), scores))
	return nil
}

// shuffleCostFree tests again with no costs an agent that learns from them, and so may have left a real pattern alone.
func (v *validation) shuffleCostFree(ctx context.Context) error {
	v.Shuffles.CostFreeP = metrics.Undefined()
	if v.PValue <= Level {
		return nil
	}
	var (
		charged = firstSeed(v.study.Grid)
		best    *outcome
	)
	free := func(i int) settings.Settings {
		point := charged(i)
		point.CostBps, point.BorrowBps = 0, 0
		return point
	}
	err := v.run(ctx, v.study.Grid.Len(), free, func(o *outcome) {
		if best == nil || beats(o.grossScore, best.grossScore) {
			best = o
		}
	})
	// An agent that is blind to costs scores the same, but for rounding.
	const rounding = 1e-6
	if err != nil || !beats(best.grossScore-rounding, v.Shuffles.Observed) || !(probablyPositive(best.gross) >= confidence) {
		return err
	}
	scores, err := v.shuffledScores(ctx, free)
	v.Shuffles.CostFreeP = metrics.Figure(luck.ShuffleP(float64(best.grossScore), scores))
	return err
}

func (v *validation) shuffledScores(ctx context.Context, point func(int) settings.Settings) ([]float64, error) {
	v.study.Meter.Begin("shuffling", v.options.Shuffles)
	// A shuffler may hold a copy of the market, so there are no more of them than can run at once.
	workers := min(v.study.Workers, runtime.GOMAXPROCS(0))
	idle, scores := make(chan shuffler, workers), make([]float64, v.options.Shuffles)
	return scores, parallel.Each(ctx, workers, len(scores), func(i int) error {
		var next shuffler
		select {
		case next = <-idle:
		default:
			next = v.newShuffler(point)
		}
		score, err := next(ctx, i)
		scores[i] = float64(score)
		idle <- next
		v.study.Meter.Add(1)
		return err
	})
}
