package validate

import (
	"context"
	"runtime"

	"qtrade/internal/metrics"
	"qtrade/internal/metrics/luck"
	"qtrade/internal/parallel"
)

func (v *validation) shuffle(ctx context.Context) error {
	count := v.options.Shuffles
	v.study.Meter.Begin("shuffling", count)
	// A shuffler may hold a copy of the market, so there are no more of them than can run at once.
	workers := min(v.study.Workers, runtime.GOMAXPROCS(0))
	idle, scores := make(chan shuffler, workers), make([]float64, count)
	err := parallel.Each(ctx, workers, count, func(i int) error {
		var next shuffler
		select {
		case next = <-idle:
		default:
			next = v.newShuffler()
		}
		score, err := next(ctx, i)
		scores[i] = float64(score)
		idle <- next
		v.study.Meter.Add(1)
		return err
	})
	if err != nil {
		return err
	}
	s := &v.Shuffles
	if s.Count, s.Statistic = count, "gross_sharpe"; !v.compounds {
		s.Statistic = "test_gross_pnl"
	}
	for _, score := range scores {
		s.Scores = append(s.Scores, metrics.Figure(score))
	}
	middle := metrics.Percentiles(scores, 0.5, 0.95)
	s.Median, s.High = middle[0], middle[1]
	v.PValue = metrics.Figure(luck.ShuffleP(float64(s.Observed), scores))
	s.WinnerP = metrics.Figure(luck.ShuffleP(float64(v.winner.grossScore), scores))
	return nil
}
