package backtest_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/backtest"
	"qtrade/internal/cost"
	"qtrade/internal/market"
	"qtrade/internal/metrics"
	"qtrade/internal/settings"
)

// addLiquidity gives a series all that costs and limits are read from: some bars are locked, and some have quotes.
func (d dice) addLiquidity(s *market.Series, quoted bool) {
	for row, price := range s.Close {
		width := oneOf(d, 0, 0.01)
		s.High = append(s.High, max(price, s.Open[row])*(1+width))
		s.Low = append(s.Low, s.High[row]*(1-3*width))
		s.DollarVolume = append(s.DollarVolume, s.Volume[row]*price*1e5)
		if quoted {
			s.Bid = append(s.Bid, price*(1-1e-4*d.Float64()))
			s.Ask = append(s.Ask, price*(1+1e-4*d.Float64()))
		}
	}
}

func requireClose(t *testing.T, want, got []float64, about ...any) {
	t.Helper()
	require.Len(t, got, len(want), about...)
	for i := range want {
		if math.IsNaN(want[i]) != math.IsNaN(got[i]) || math.Abs(want[i]-got[i]) > 1e-8*math.Abs(want[i]) {
			require.Equal(t, want[:i+1], got[:i+1], about...)
		}
	}
}

func TestTheKernelAgreesWithTheEngine(t *testing.T) {
	ruined := 0
	for seed := range 48 {
		d := newDice(seed)
		s := oneOf(d, shape{days: 300, bars: 1}, shape{days: 30, bars: 12}, shape{days: 18, bars: 150})
		s.symbols, s.swing = 1, oneOf(d, 0.001, 0.01, 0.06, 0.4)
		data, runs := d.data(s), d.randomRuns(settings.Technical, s, 6)
		d.addLiquidity(data.Series[0], seed%4 == 0)
		for i := range runs {
			runs[i].Detail = false
			varyCosts(d, &runs[i].Settings)
			varyState(d, &runs[i].Settings)
		}
		m := prepare(t, data, runs[0].Settings)
		for i, fast := range runAll(t, m, runs...) {
			var plain Result
			require.NoError(t, backtest.TradeEach(t.Context(), m, []backtest.Job{{Run: &runs[i], Result: &plain}}))
			for k, pair := range [][2]Account{{plain.Net, fast.Net}, {plain.Gross, fast.Gross}} {
				summary := func(a Account) []float64 {
					figures := floats(metrics.Figure(a.Fills), a.Costs, a.Turnover, a.Exposure)
					if a.Frictions != nil {
						figures = append(figures, floats(a.Participation, a.RateBps)...)
					}
					return slices.Concat(figures, a.Charges.Parts[:], a.Curve.Equity)
				}
				requireClose(t, summary(pair[0]), summary(pair[1]), "seed %d, account %d, %v", seed, k, runs[i].Given())
				require.Equal(t, pair[0].Ruined, pair[1].Ruined)
			}
			if plain.Net.Ruined {
				ruined++
			}
		}
	}
	assert.Greater(t, ruined, 10, "the trials must reach ruin")
}

// varyState gives some agents a state that is undefined now and then.
func varyState(d dice, s *settings.Settings) {
	if d.IntN(4) == 0 {
		s.State = "sign(log(ret(1) + 0.004)), sign(ret(2))"
	}
}

// varyCosts has two runs in three pay the parts of a rate.
func varyCosts(d dice, s *settings.Settings) {
	if d.IntN(3) > 0 {
		s.CostBps = cost.Auto
		s.HalfSpread = oneOf(d, "", "", "3")
		s.Impact = oneOf(d, 0, 0.5)
	}
}

// A run that is to be saved has its own agents and paper accounts, and one that records its trades fills them singly.
func TestFastPathsOfManySymbolsChangeNoDigit(t *testing.T) {
	traded := 0
	for seed := range 60 {
		d := newDice(seed)
		strategy := oneOf(d, settings.MultiAgent, settings.MultiAgent, settings.MeanRev)
		s := shape{days: 150, bars: 1}
		if strategy == settings.MultiAgent {
			s = oneOf(d, s, shape{days: 24, bars: 70})
		}
		s.symbols, s.swing, s.pull, s.ragged = 10, oneOf(d, 0.004, 0.004, 0.3), 0.2, seed%3 > 0
		data, runs := d.data(s), d.randomRuns(strategy, s, 3)
		for _, series := range data.Series {
			d.addLiquidity(series, seed%4 == 0)
		}
		for i := range runs {
			runs[i].Detail = false
			runs[i].Curves = true
			runs[i].Commission = oneOf(d, 0, 0, 0.01)
			varyCosts(d, &runs[i].Settings)
			varyState(d, &runs[i].Settings)
		}
		m := prepare(t, data, runs[0].Settings)
		for i, fast := range runAll(t, m, runs...) {
			run, plain := runs[i], Result{}
			run.Detail = true
			run.Recorder.Trade = func(*backtest.Trade) {}
			require.NoError(t, backtest.TradeEach(t.Context(), m, []backtest.Job{{Run: &run, Result: &plain}}))
			for _, pair := range [][2]Account{{plain.Net, fast.Net}, {plain.Gross, fast.Gross}} {
				spell := func(a Account) string {
					frictions := a.Frictions
					a.Frictions = nil
					return fmt.Sprint(a, frictions)
				}
				require.Equal(t, spell(pair[0]), spell(pair[1]), "seed %d, %v", seed, run.Given())
			}
			traded += min(fast.Net.Fills, 1)
		}
	}
	assert.Greater(t, traded, 100, "most trials must trade")
}

// With a core to spare, a lone run's decisions are made on it, ahead of the account.
func TestDecidingAheadChangesNoDigitAndCanBeCancelled(t *testing.T) {
	d := newDice(1)
	long := d.data(shape{symbols: 1, days: 200, bars: 1600, swing: 0.0005})
	require.Greater(t, long.Series[0].Len(), 1<<17)
	wide := d.data(shape{symbols: 12, days: 300, bars: 1, swing: 0.02, ragged: true})
	for line, data := range map[string]Data{
		"technical cost-bps=0.01 flat-overnight=true":                long,
		"technical cost-bps=0 state=sign(log(ret(1)+0.002)) delay=2": long,
		"meanrev": wide,
	} {
		run := Run{Settings: resolve(t, line), Curves: true}
		alone := data
		alone.Workers = 1
		assert.Equal(t, toJSON(t, runOne(t, alone, run)), toJSON(t, runOne(t, data, run)), line)

		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := prepare(t, data, run.Settings).Run(cancelled, []Run{run})
		assert.ErrorIs(t, err, context.Canceled, line)
	}
}
