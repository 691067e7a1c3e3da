package backtest_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/backtest"
	"qtrade/internal/market"
	"qtrade/internal/qlearn"
	"qtrade/internal/settings"
)

// requirePlain compares both accounts of a result with a plain replay's.
func requirePlain(t *testing.T, seed int, r Run, result Result, replay func(rate, borrowBps float64) *plainAccount) {
	t.Helper()
	for i, want := range []*plainAccount{replay(r.Cost(), r.BorrowBps), replay(0, 0)} {
		got, about := []Account{result.Net, result.Gross}[i], []any{"seed %d, account %d, rule %q, %v", seed, i, r.Baseline, r.Given()}
		require.Len(t, got.Curve.Equity, len(want.curve), about...)
		for point, equity := range want.curve {
			if math.Abs(got.Curve.Equity[point]-equity) > 1e-8*equity {
				require.Equal(t, want.curve[:point+1], got.Curve.Equity[:point+1], about...)
			}
		}
		require.Equal(t, want.ruined, got.Ruined, about...)
		require.InDelta(t, want.costs, float64(got.Costs), 1e-8*want.costs, about...)
		require.Equal(t, want.fills, got.Fills, about...)
	}
}

// randomRuns returns a batch that shares some dates, with rules among the agents.
func (d dice) randomRuns(strategy settings.Strategy, s shape, count int) []Run {
	from := oneOf(d, market.Earliest, firstMonday+market.Date(d.IntN(s.days/3)))
	to := oneOf(d, market.Latest, firstMonday+market.Date(s.days-d.IntN(s.days/6)))
	runs := make([]Run, count)
	for i := range runs {
		r := Run{Settings: d.settings(strategy, settings.Classic, s.bars == 1), Curves: true}
		if i%2 == 1 {
			r.Fill, r.Delay, r.Lookback, r.FlatOvernight = runs[0].Fill, runs[0].Delay, runs[0].Lookback, runs[0].FlatOvernight
		}
		if r.From, r.To = from, to; d.IntN(4) == 0 {
			r = r.As(oneOf(d, backtest.KindOf(strategy).Baselines...))
		}
		r.Detail = d.IntN(4) == 0
		runs[i] = r
	}
	return runs
}

func TestTechnicalAgreesWithAPlainReplay(t *testing.T) {
	ruined := 0
	for seed := range 60 {
		d := newDice(seed)
		s := oneOf(d, shape{days: 200, bars: 1}, shape{days: 30, bars: 12}, shape{days: 18, bars: 130}, shape{days: 18, bars: 70})
		if s.symbols, s.swing = 1, oneOf(d, 0.001, 0.01, 0.03, 0.4); seed == 0 {
			s.days, s.bars, s.swing = 12, 2500, 0.001
		}
		data, runs := d.data(s), d.randomRuns(settings.Technical, s, 6)
		if runs[1].CostBps = oneOf(d, runs[1].CostBps, 100, 7000); seed%7 == 3 {
			data.Series[0].Volume = nil
		}
		for i, result := range runAll(t, prepare(t, data, runs[0].Settings), runs...) {
			actions := plainDecisions(data.Series[0], &runs[i], market.Earliest)
			requirePlain(t, seed, runs[i], result, func(rate, borrowBps float64) *plainAccount {
				return plainTechnical(data.Series[0], &runs[i], actions, rate, borrowBps)
			})
			if result.Net.Ruined {
				ruined++
			}
		}
	}
	assert.Greater(t, ruined, 20, "the trials must reach ruin")
}

func TestPlannersAreFilledAsInAPlainReplay(t *testing.T) {
	for seed := range 24 {
		data, s := newDice(seed).trial(settings.Technical, agents[1+seed%3])
		s.Positions = 3 // the replay knows sides alone
		actions := map[int]qlearn.Action{}
		r := Run{Settings: s, Curves: true, Recorder: Recorder{Decision: func(d *Decision) { actions[d.At.Row] = d.Action }}}
		requirePlain(t, seed, r, runOne(t, data, r), func(rate, borrowBps float64) *plainAccount {
			return plainTechnical(data.Series[0], &r, actions, rate, borrowBps)
		})
	}
}

func TestMeanRevAgreesWithAPlainReplay(t *testing.T) {
	ruined := 0
	for seed := range 60 {
		d := newDice(seed)
		s := shape{symbols: oneOf(d, 2, 5, 14), days: 160, bars: 1, swing: oneOf(d, 0.02, 0.02, 0.3), ragged: seed%5 > 0, strays: seed%2 == 0}
		data, runs := d.data(s), d.randomRuns(settings.MeanRev, s, 4)
		for i, result := range runAll(t, prepare(t, data, runs[0].Settings), runs...) {
			requirePlain(t, seed, runs[i], result, func(rate, borrowBps float64) *plainAccount {
				return plainMeanRev(data, &runs[i], rate, borrowBps)
			})
			if result.Net.Ruined {
				ruined++
			}
		}
	}
	assert.Greater(t, ruined, 10, "the trials must reach ruin")
}

func TestMultiAgentAgreesWithAPlainReplay(t *testing.T) {
	traded := 0
	for seed := range 40 {
		d := newDice(seed)
		s := oneOf(d, shape{days: 120, bars: 1}, shape{days: 40, bars: 6}, shape{days: 24, bars: 90})
		s.symbols, s.swing, s.pull, s.ragged = oneOf(d, 1, 4), 0.004, 0.2, seed%3 > 0
		data, runs := d.data(s), d.randomRuns(settings.MultiAgent, s, 3)
		for i, result := range runAll(t, prepare(t, data, runs[0].Settings), runs...) {
			requirePlain(t, seed, runs[i], result, func(rate, borrowBps float64) *plainAccount {
				return plainMultiAgent(data, &runs[i], rate, borrowBps)
			})
			traded += min(result.Net.Fills, 1)
		}
	}
	assert.Greater(t, traded, 60, "most trials must trade")
}
