package sweep

import (
	"maps"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"qtrade/internal/metrics"
	"qtrade/internal/metrics/luck"
	"qtrade/internal/settings"
	"qtrade/internal/study"
)

func open(t *testing.T, given settings.Given) *study.Study {
	t.Helper()
	grid, err := settings.NewGrid(given)
	require.NoError(t, err)
	s, err := study.Open(t.Context(), study.Request{Grid: grid}, study.Env{Workers: 2})
	require.NoError(t, err)
	return s
}

// summarise sweeps generated data. edit, unless nil, may change each row.
func summarise(t *testing.T, given settings.Given, o Options, edit func(*Row)) *Result {
	t.Helper()
	s := open(t, given)
	summary, err := NewSummary(s, o)
	require.NoError(t, err)
	require.NoError(t, Run(t.Context(), s, Whole(), 0, func(row *Row) error {
		if edit != nil {
			edit(row)
		}
		summary.Add(row)
		return nil
	}))
	result, err := summary.Result(t.Context())
	require.NoError(t, err)
	return result
}

func shortRuns(more settings.Given) settings.Given {
	given := settings.Given{"strategy": "meanrev", "to": "2015-06-30", "seeds": "1"}
	maps.Copy(given, more)
	return given
}

// totalReturn is the place of that figure in a row.
const totalReturn = 0

func TestPointsAreRankedOnTheirMeanOverSeeds(t *testing.T) {
	scores := map[float64][]float64{0.1: {9, -9}, 0.2: {2, 4}, 0.3: {math.NaN(), math.NaN()}, 0.4: {3, 3}, 0.5: {math.NaN(), 1}, 0.6: {-1, -1}}
	plant := func(row *Row) {
		row.Figures[totalReturn] = metrics.Figure(scores[row.Settings.Alpha][row.Settings.Seed-1])
	}
	order := func(r *Result) (alphas []string) {
		for _, point := range r.Ranked {
			alphas = append(alphas, point.Values...)
		}
		return alphas
	}
	for _, seeds := range []settings.Given{{"seeds": "2"}, {"seed": "1,2"}} {
		seeds["alpha"] = "0.1:0.6:0.1"
		r := summarise(t, shortRuns(seeds), Options{Sort: "total_return"}, plant)
		assert.Equal(t, []string{"0.2", "0.4", "0.5", "0.1", "0.6", "0.3"}, order(r))
		assert.InDelta(t, math.Sqrt2, float64(r.Ranked[0].Score.SD()), 1e-15)
		assert.Contains(t, r.Warnings, "a figure is undefined in 3 of the 12 runs, and its means leave those out")

		assert.Equal(t, []string{"0.2"}, order(summarise(t, shortRuns(seeds), Options{Sort: "total_return", Top: 1}, plant)))
		assert.Equal(t, []string{"0.6", "0.1"}, order(summarise(t, shortRuns(seeds), Options{Sort: "total_return", Top: 2, Ascending: true}, plant)))
	}
}

func TestAPivotPoolsTheSeedsAndTheOtherAxes(t *testing.T) {
	given := shortRuns(settings.Given{"alpha": "0.1,0.2,0.3", "delay": "0,1", "cost-bps": "0,10", "seeds": "2"})
	plant := func(row *Row) {
		s := &row.Settings
		row.Figures[totalReturn] = metrics.Figure(1000*s.Alpha + s.CostBps + float64(s.Delay) + float64(s.Seed))
	}
	r := summarise(t, given, Options{Pivot: []string{"cost_bps", "alpha"}, Metrics: []string{"total_return"}, Charts: true}, plant)
	assert.Equal(t, []string{"delay"}, r.Pivot.Pooled)
	for i, cost := range []float64{0, 10} {
		for k, alpha := range []float64{100, 200, 300} {
			assert.InDelta(t, alpha+cost+2, float64(r.Pivot.Cells[0][i][k].Mean()), 1e-9)
			assert.Equal(t, 4, r.Pivot.Cells[0][i][k].Count)
		}
	}
	require.Len(t, r.Profiles, 3)
	assert.InDelta(t, 207.5, float64(r.Profiles[1].Cells[0][1][0].Mean()), 1e-9)
}

func TestTheWinnersSharpeIsDeflatedByEveryPoint(t *testing.T) {
	given := shortRuns(settings.Given{"alpha": "0.1,0.5,0.9", "epsilon": "0.2,0.6,1"})
	var (
		sharpes []float64
		best    luck.Sample
	)
	s := open(t, given)
	require.NoError(t, s.Rows(t.Context(), 9, true, s.Grid.Run, func(row *study.Row) error {
		sample := luck.Describe(metrics.Returns(row.Net.Curve.Equity))
		if sharpes = append(sharpes, sample.Sharpe); sample.Sharpe > best.Sharpe {
			best = sample
		}
		return nil
	}))
	hurdle := luck.ExpectedBestSharpe(9, stat.Variance(sharpes, nil))

	got := summarise(t, given, Options{Top: 2}, nil).Luck
	assert.InDelta(t, hurdle*math.Sqrt(252), float64(got.Hurdle), 1e-9)
	assert.InDelta(t, best.ProbabilisticSharpe(hurdle), float64(got.Deflated), 1e-9)
	assert.Less(t, float64(got.Deflated), best.ProbabilisticSharpe(0)-0.01)
}

func TestABooksErrorsAreThoseOfItsBacktest(t *testing.T) {
	for _, fraction := range []string{"0.7", "1"} {
		given := settings.Given{"strategy": "orderbook", "levels": "2", "episodes": "25", "horizon": "50", "seeds": "3", "train-fraction": fraction}
		want, err := open(t, given).Backtest(t.Context(), study.Options{})
		require.NoError(t, err)
		got := summarise(t, given, Options{}, nil).Ranked[0].Episodes
		if want.Test != nil {
			assert.Equal(t, Estimate{want.Test.PnL, want.Test.Stderr}, got.Agent)
			assert.Equal(t, Estimate{want.Baseline.PnL, want.Baseline.Stderr}, got.Baseline)
		} else {
			assert.Equal(t, Estimate{want.Train.FinalReward, want.Train.Stderr}, got.Agent)
			assert.Equal(t, Estimate{want.Baseline.PnL / 20, want.Baseline.Stderr / 20}, got.Baseline)
		}
		assert.InDelta(t, float64(got.Agent.Mean-got.Baseline.Mean), float64(got.Lead.Mean), 1e-9)
	}
}

func TestAPointWithNothingHeldOutCannotWinOverThoseTested(t *testing.T) {
	given := settings.Given{"strategy": "orderbook", "episodes": "25", "horizon": "50", "seeds": "1", "train-fraction": "1,0.7"}
	r := summarise(t, given, Options{}, nil)
	assert.Equal(t, []string{"0.7"}, r.Ranked[0].Values)
	assert.Nil(t, r.Ranked[1].Episodes)
}

func TestAWarningOfOneKindIsGivenOnce(t *testing.T) {
	var w Warnings
	assert.Len(t, w.Fresh([]string{"3 names were lost (A, B)", "nothing is held out"}), 2)
	assert.Empty(t, w.Fresh([]string{"12 names were lost (C)", "nothing is held out"}))
}
