package study

import (
	"context"

	"qtrade/internal/backtest"
	"qtrade/internal/backtest/scalper"
	"qtrade/internal/parallel"
	"qtrade/internal/settings"
)

// Row is the outcome of one run, as a CSV row has it. Measures reads its figures.
type Row struct {
	Settings settings.Settings
	// The accounts are nil on a book. Book may hold the means over several seeds.
	Net, Gross, Benchmark *backtest.Account
	Book                  scalper.Summary
	Warnings              []string
}

// Rows does runs 0 to n-1, each with one seed, and hands over their rows in order.
// With curves set, the accounts keep theirs.
func (s *Study) Rows(ctx context.Context, n int, curves bool, point func(i int) settings.Settings, emit func(*Row) error) error {
	s.Meter.Begin("running", n)
	if s.Book != nil {
		return parallel.Ordered(ctx, s.Workers, n, func(i int) (*Row, error) {
			row := &Row{Settings: point(i)}
			result, err := s.Book.Run(&row.Settings, s.BookOptions(ctx))
			if err == nil {
				row.Book, row.Warnings = scalper.Summarize([]*scalper.Result{result}), result.Warnings
			}
			s.Meter.Add(1)
			return row, err
		}, emit)
	}
	var (
		benchmark *backtest.Account
		heldWith  [2]float64
	)
	return RunAll(ctx, s.Bars, s.Workers, n, func(i int) backtest.Run {
		run := s.BarRun(point(i))
		run.Curves = curves
		return run
	}, func(_ int, run *backtest.Run, result *backtest.Result) error {
		if terms := [2]float64{run.Capital, run.PeriodsPerYear}; terms != heldWith {
			benchmark, heldWith = new(s.Bars.BenchmarkAccount(&run.Settings)), terms
		}
		s.Meter.Add(1)
		return emit(&Row{Settings: run.Settings, Net: &result.Net, Gross: &result.Gross, Benchmark: benchmark, Warnings: result.Warnings()})
	})
}
