package backtest_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/backtest"
	"qtrade/internal/backtest/strategy"
	"qtrade/internal/market"
	"qtrade/internal/qlearn"
	"qtrade/internal/settings"
)

// journal is a run with everything that it recorded.
type journal struct {
	Result
	market    *Market
	decisions []Decision
	trades    []Trade
	positions []Position
}

func (j *journal) recorder() Recorder {
	return Recorder{
		Decision: func(d *Decision) { j.decisions = append(j.decisions, *d) },
		Trade:    func(t *Trade) { j.trades = append(j.trades, *t) },
		Position: func(p Position) { j.positions = append(j.positions, p) },
	}
}

func record(t testing.TB, data Data, r Run) *journal {
	t.Helper()
	j := &journal{market: prepare(t, data, r.Settings)}
	r.Detail, r.Recorder = true, j.recorder()
	j.Result = runAll(t, j.market, r)[0]
	return j
}

func wall(m backtest.Moment) int64 { return m.Clock.Wall(m.Row) }

// known describes what was known at a decision.
func known(d Decision) string {
	return fmt.Sprint(d.At, d.Symbol, d.State, d.Q, d.Action, d.Explored)
}

func toJSON(t testing.TB, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// laterBar returns the time of a bar, of a symbol that has them all, in the second half of the data.
func (d dice) laterBar(data Data) int64 {
	times := data.Series[(len(data.Series)-1)/2*2].Time
	return times[len(times)/2+d.IntN(len(times)/3)]
}

func endOfDay(wall int64) int64 { return (market.DateOf(wall) + 1).Start() - 1 }

func TestTheFutureChangesNoPastDecision(t *testing.T) {
	eachTrial(t, 4, func(t *testing.T, d dice, data Data, s settings.Settings) {
		cut := d.laterBar(data)
		whole := record(t, data, Run{Settings: s})
		data.Delistings = whole.market.Delistings
		early := record(t, between(data, 0, cut), Run{Settings: s})
		made := map[string]bool{}
		for _, decision := range whole.decisions {
			made[known(decision)] = true
		}
		require.NotEmpty(t, early.decisions)
		for _, decision := range early.decisions {
			require.True(t, made[known(decision)], known(decision))
		}
		today := market.DateOf(cut)
		assert.Equal(t, early.Switches, slices.Clip(append([]Switch(nil), slices.DeleteFunc(whole.Switches, func(s Switch) bool { return s.Date >= today })...)))
		past := len(early.Net.Curve.Equity) - 1
		assert.Equal(t, whole.Net.Curve.Equity[:past], early.Net.Curve.Equity[:past])
	})
}

func TestEquityChangesByProfitLessCosts(t *testing.T) {
	eachTrial(t, 3, func(t *testing.T, _ dice, data Data, s settings.Settings) {
		j := record(t, data, Run{Settings: s})
		m := j.market
		// Each trade earns its shares times the price's change since, whatever is traded later.
		profit, fees, borrowed := 0.0, 0.0, 0.0
		for _, trade := range j.trades {
			name := indexOf(m, trade.Symbol)
			row, _ := m.Row(name, m.LastDay)
			profit += trade.Shares * (m.Series[name].Close[row] - trade.Price)
			fees += trade.Cost
			require.InDelta(t, math.Abs(trade.Shares)*trade.Price*s.Cost(), trade.Cost, 1e-9*trade.Cost)
		}
		for _, p := range j.positions {
			if day, _ := slices.BinarySearch(m.Days, p.Date); p.Shares < 0 && day < m.LastDay {
				borrowed -= p.Shares * p.Price * s.BorrowBps / 1e4 * float64(m.Days[day+1]-p.Date) / 360
			}
		}
		final := float64(j.Net.FinalEquity)
		assert.InDelta(t, s.Capital+profit-fees-borrowed, final, 1e-9*final)
		assert.InDelta(t, fees+borrowed, float64(j.Net.Costs), 1e-9*final)
		assert.Len(t, j.trades, j.Net.Fills)
		assert.Zero(t, j.Gross.Costs)
	})
}

func TestNeutralSidesAreEqualAfterEveryRebalance(t *testing.T) {
	checked := 0
	for seed := range 16 {
		_, s := newDice(seed).trial(settings.MeanRev, agents[seed%4])
		// A symbol with no bar could not be closed, so here every one has all of its bars.
		data := newDice(seed).data(shape{symbols: 12, days: 500, bars: 1, swing: 0.02, pull: 0.3})
		s.Sizing = settings.Neutral
		j, shares := record(t, data, Run{Settings: s}), map[string]float64{}
		for i, trade := range j.trades {
			if shares[trade.Symbol] = trade.Position; i+1 < len(j.trades) && j.trades[i+1].At == trade.At {
				continue
			}
			long, short := 0.0, 0.0
			for symbol, held := range shares {
				price, _ := j.market.Schedule(j.market.Timeline, &s).Price(indexOf(j.market, symbol), trade.At.Row)
				long, short = long+max(held, 0)*price, short-min(held, 0)*price
			}
			require.InDelta(t, long, short, 1e-9*long, "seed %d at %v", seed, trade.At)
			checked++
		}
	}
	assert.Greater(t, checked, 500)
}

func TestFlatOvernightEndsEveryDateFlat(t *testing.T) {
	for seed := range 12 {
		d := newDice(seed)
		data := d.data(shape{symbols: 4, days: 30, bars: 20, swing: 0.003, ragged: true, strays: true})
		r := Run{Settings: d.settings(settings.MultiAgent, settings.Classic, false), Baseline: backtest.AllOn}
		r.FlatOvernight = true
		j, latest := record(t, data, r), map[string]Trade{}
		require.NotEmpty(t, j.trades)
		assert.Empty(t, j.positions)
		for _, trade := range j.trades {
			if before := latest[trade.Symbol]; before.Position != 0 {
				require.Equal(t, endOfDay(wall(before.At)), endOfDay(wall(trade.At)), "seed %d at %v", seed, trade.At)
			}
			latest[trade.Symbol] = trade
		}
	}
}

func TestNeitherBatchNorRecordsChangeADigit(t *testing.T) {
	eachTrial(t, 2, func(t *testing.T, d dice, data Data, s settings.Settings) {
		m := prepare(t, data, s)
		runs := []Run{{Settings: s}, {Settings: s.WithSeed(1)}}
		for _, rule := range backtest.KindOf(s.Strategy).Baselines {
			runs = append(runs, runs[0].As(rule))
		}
		// Enough that pay one rate to be filled from a table, and some that share nothing.
		for i := range 14 {
			other := Run{Settings: s}
			other.ReplaceAgent(settings.Classic)
			other.Alpha, other.Epsilon = float64(1+i%3)/10, float64(i%4)/10
			if i >= 11 {
				other.Settings = d.settings(s.Strategy, settings.Classic, data.Series[0].DatesOnly)
			}
			runs = append(runs, other)
		}
		d.Shuffle(len(runs), func(i, k int) { runs[i], runs[k] = runs[k], runs[i] })
		for i, together := range runAll(t, m, runs...) {
			alone := runs[i]
			if alone.Curves, alone.Detail = i%2 == 0, i%3 == 0; i%4 < 2 {
				alone.Recorder = new(journal).recorder()
			}
			result := runAll(t, m, alone)[0]
			require.Equal(t, toJSON(t, []Account{together.Net, together.Gross}), toJSON(t, []Account{result.Net, result.Gross}), "run %d", i)
		}
	})
}

func TestARepricedMarketEqualsANewOne(t *testing.T) {
	for i, strategy := range barStrategies {
		d := newDice(i)
		data, s := d.trial(strategy, settings.Classic)
		other := data
		other.Series = nil
		for _, series := range data.Series {
			reversed := *series
			reversed.Open, reversed.Close = slices.Clone(series.Close), slices.Clone(series.Open)
			other.Series = append(other.Series, &reversed)
		}
		m, r := prepare(t, data, s), Run{Settings: s, Curves: true}
		if strategy == settings.MultiAgent {
			r.Baseline = backtest.AllOn // the supervisor would rightly keep these agents off
		}
		before, repriced := runAll(t, m, r)[0], runAll(t, m.Reprice(other.Series), r)[0]
		assert.Equal(t, runOne(t, other, r).Net.Curve, repriced.Net.Curve, strategy)
		assert.NotEqual(t, before.Net.Curve, repriced.Net.Curve, strategy)
		assert.False(t, repriced.Net.Beta.Defined(), strategy)
	}
}

// saveRun returns a run as it would be read back from a file.
func saveRun(t *testing.T, data Data, s settings.Settings) *Saved {
	t.Helper()
	m := prepare(t, data, s)
	result := runAll(t, m, Run{Settings: s, Detail: true})[0]
	saved := &Saved{Settings: s, First: m.Dates[0]}
	require.NoError(t, json.Unmarshal([]byte(toJSON(t, result.Model)), &saved.Model))
	require.NoError(t, json.Unmarshal([]byte(toJSON(t, result.Checkpoint)), &saved.Checkpoint))
	return saved
}

// wanted returns the action of each symbol that a full run decided on, and would trade, at a time.
func (j *journal) wanted(at int64, midDay bool) map[string]qlearn.Action {
	on := map[string]bool{}
	for _, s := range j.Switches {
		if today := market.DateOf(at); s.Date < today || s.Date == today && !midDay {
			on[s.Symbol] = s.On
		}
	}
	actions := map[string]qlearn.Action{}
	for _, d := range j.decisions {
		if j.market.Kind.Name != settings.MultiAgent && wall(d.At) == at || on[d.Symbol] && wall(d.At) <= at {
			actions[d.Symbol] = d.Action
		}
	}
	return actions
}

func actionsOf(signal *backtest.Signal) map[string]qlearn.Action {
	actions := map[string]qlearn.Action{}
	for _, target := range signal.Targets {
		actions[target.Symbol] = target.Action
	}
	return actions
}

func TestSignalGivesTheFullRunsDecision(t *testing.T) {
	now := backtest.SignalOptions{Now: true, AllowMissing: true}
	eachTrial(t, 4, func(t *testing.T, d dice, data Data, s settings.Settings) {
		whole, finished := record(t, data, Run{Settings: s}), saveRun(t, data, s)
		stop := d.laterBar(data)
		if s.Strategy == settings.MultiAgent {
			stop = endOfDay(stop)
		}
		early := between(data, 0, stop)
		stop = backtest.LastTime(early.Series)
		stopped := saveRun(t, early, s)
		var cuts []int64
		for _, decision := range whole.decisions {
			if at := wall(decision.At); at >= stop {
				if s.Strategy == settings.MultiAgent {
					at = backtest.LastTime(between(data, at, endOfDay(at)).Series)
				}
				if at < backtest.LastTime(data.Series) {
					cuts = append(cuts, at)
				}
			}
		}
		slices.Sort(cuts)
		cuts = slices.Compact(cuts)
		if len(cuts) == 0 {
			t.Skip("no decision follows the stop")
		}
		for _, cut := range []int64{cuts[0], cuts[min(1, len(cuts)-1)], oneOf(d, cuts...), oneOf(d, cuts...)} {
			want := whole.wanted(cut, false)
			if s.HoldFor > 1 {
				// Earlier picks are still held, which the decisions of one day do not show. A replay from the start does.
				replayed, err := finished.Signal(t.Context(), between(data, 0, cut), now)
				require.NoError(t, err)
				want = actionsOf(replayed)
			}
			for path, c := range map[string]struct {
				*Saved
				from int64
			}{"replayed": {finished, 0}, "resumed on all bars": {stopped, 0}, "resumed on new bars": {stopped, min(stop+1, cut)}} {
				signal, err := c.Signal(t.Context(), between(data, c.from, cut), now)
				require.NoError(t, err, path)
				require.Equal(t, want, actionsOf(signal), "%s, cut on %v", path, market.DateOf(cut))
			}
		}
	})
}

func TestAResumedRunLearnsWhatTheFullRunDid(t *testing.T) {
	eachTrial(t, 3, func(t *testing.T, d dice, data Data, s settings.Settings) {
		stop := endOfDay(d.laterBar(data))
		whole, saved := runOne(t, data, Run{Settings: s, Detail: true}), saveRun(t, between(data, 0, stop), s)
		data = between(data, stop, math.MaxInt64-1)
		r := Run{Settings: s, Detail: true}
		_, err := backtest.Resume(saved, &r, &data)
		require.NoError(t, err)
		resumed := runOne(t, data, r)
		if s.Strategy == settings.MultiAgent {
			want, err := strategy.NewSupervisor(whole.Model)
			require.NoError(t, err)
			got, err := strategy.NewSupervisor(resumed.Model)
			require.NoError(t, err)
			assert.Equal(t, want.Days, got.Days)
			assert.InDeltaSlice(t, want.On, got.On, 1e-5)
		}
		assert.True(t, toJSON(t, whole.Model.Learners) == toJSON(t, resumed.Model.Learners))
	})
}
