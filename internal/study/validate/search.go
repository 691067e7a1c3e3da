package validate

import (
	"context"
	"slices"

	"qtrade/internal/metrics"
	"qtrade/internal/metrics/luck"
	"qtrade/internal/settings"
)

// search runs the grid on the real market. Of a point that wins nothing, it keeps only a few sums.
func (v *validation) search(ctx context.Context) error {
	grid := v.study.Grid
	walker, err := v.newWalker(ctx)
	if err != nil {
		return err
	}
	var (
		trials  luck.Trials
		blocks  []luck.Blocks
		aligned = true
	)
	v.Shuffles.Observed = metrics.Undefined()
	err = v.run(ctx, grid.Len(), firstSeed(grid), func(o *outcome) {
		aligned = aligned && (v.winner == nil || slices.Equal(o.starts, v.winner.starts))
		if v.winner == nil || o.score.Beats(v.winner.score) {
			v.winner = o
		}
		v.Shuffles.Observed = better(o.grossScore, v.Shuffles.Observed)
		trials.Add(luck.Describe(o.net).Sharpe)
		blocks = append(blocks, luck.CutBlocks(o.net))
		walker.consider(o)
	})
	if err != nil {
		return err
	}
	v.Row, v.Config, v.Run = v.winner.row, v.winner.row.Settings, v.figures(v.winner.net, v.winner.gross)
	v.Config.Seeds = grid.Seeds()
	v.Warn(v.Row.Warnings...)
	if grid.Len() == 1 {
		return nil
	}
	if !aligned {
		blocks = nil
	}
	overfitting, err := luck.Overfitting(ctx, v.study.Workers, blocks, len(v.winner.net))
	v.Grid = &Grid{
		Points: grid.Len(), Winner: v.axisFlags(&v.Config), LuckySharpe: v.annual(trials.ExpectedBest()),
		DeflatedSharpe: metrics.Figure(luck.Describe(v.winner.net).DeflatedSharpe(trials)), Overfitting: metrics.Figure(overfitting),
	}
	v.WalkForward = walker.stitch()
	return err
}

// axisFlags writes where a point lies in the grid.
func (v *validation) axisFlags(point *settings.Settings) []string {
	return flags(point, func(value settings.Value) bool {
		return slices.ContainsFunc(v.study.Grid.Axes, func(axis settings.Axis) bool { return axis.Name == value.Name })
	})
}

// flags writes some of a point's settings as they would be typed.
func flags(point *settings.Settings, wanted func(settings.Value) bool) []string {
	typed := []string{}
	for _, value := range point.Values() {
		switch {
		case value.Text == "" || !wanted(value):
		case value.Kind == settings.Toggle:
			typed = append(typed, "--"+value.Name+"="+value.Text)
		default:
			typed = append(typed, "--"+value.Name+" "+value.Text)
		}
	}
	return typed
}
