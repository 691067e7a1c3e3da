package validate

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"qtrade/internal/backtest"
	"qtrade/internal/market"
	"qtrade/internal/market/synth"
	"qtrade/internal/qlearn"
	"qtrade/internal/settings"
	"qtrade/internal/study"
	"qtrade/internal/testkit"
)

type trading = func(*backtest.Market, context.Context, []backtest.Run) ([]backtest.Result, error)

// deciding returns a strategy that sells where a rule, which is handed a symbol's whole series, says so.
func deciding(sells func(s *market.Series, row int) bool) trading {
	return func(m *backtest.Market, ctx context.Context, runs []backtest.Run) ([]backtest.Result, error) {
		if record := runs[0].Recorder.Decision; record != nil {
			runs[0].Recorder.Decision = func(d *backtest.Decision) {
				s := m.Series[slices.IndexFunc(m.Series, func(s *market.Series) bool { return s.Symbol == d.Symbol })]
				row, _ := slices.BinarySearch(s.Time, d.At.Clock.Time[d.At.Row])
				if d.Action = qlearn.Long; sells(s, row) {
					d.Action = qlearn.Short
				}
				record(d)
			}
		}
		return m.Run(ctx, runs)
	}
}

// afterwards returns the honest strategy with its result tampered with.
func afterwards(tamper func(*backtest.Market, *backtest.Result)) trading {
	return func(m *backtest.Market, ctx context.Context, runs []backtest.Run) ([]backtest.Result, error) {
		results, err := m.Run(ctx, runs)
		if err == nil {
			tamper(m, &results[0])
		}
		return results, err
	}
}

func audited(t *testing.T, s *study.Study, trade trading) Audit {
	t.Helper()
	audit, err := auditor{s.Bars, trade, 2}.inspect(t.Context(), s.BarRun(s.Grid.Point(0)))
	require.NoError(t, err)
	return audit
}

func TestTheAuditCatchesCheats(t *testing.T) {
	lastClose := func(m *backtest.Market) float64 { return m.Series[0].Close[m.Series[0].Len()-1] }
	for _, c := range []struct {
		name, caught string
		trade        trading
	}{
		{"the next close", "the decisions", deciding(func(s *market.Series, row int) bool {
			return s.Close[row+1] < s.Close[row]
		})},
		{"the next open", "the decisions", deciding(func(s *market.Series, row int) bool {
			return s.Open[row+1] < s.Close[row]
		})},
		{"the next volume", "the decisions", deciding(func(s *market.Series, row int) bool {
			return s.Volume[row+1] < s.Volume[row]
		})},
		{"ten bars on", "the decisions", deciding(func(s *market.Series, row int) bool {
			return s.Close[min(row+10, s.Len()-1)] < s.Close[row]
		})},
		{"a mean of all the data", "the decisions", func(
			m *backtest.Market, ctx context.Context, runs []backtest.Run,
		) ([]backtest.Result, error) {
			means := map[*market.Series]float64{}
			for _, s := range m.Series {
				means[s] = stat.Mean(s.Close, nil)
			}
			return deciding(func(s *market.Series, row int) bool { return s.Close[row] > means[s] })(m, ctx, runs)
		}},
		{"a model of the end", "what was learned", afterwards(func(m *backtest.Market, r *backtest.Result) {
			if r.Model != nil {
				r.Model.Learners[0].Table = fmt.Append(nil, lastClose(m))
			}
		})},
		{"a size that knows the end", "the equity", afterwards(func(m *backtest.Market, r *backtest.Result) {
			r.Net.Curve.Equity[1] *= lastClose(m)
		})},
	} {
		for line, series := range map[string][]*market.Series{
			"technical":  minutes(synth.None, 1, 7),
			"meanrev":    daily(synth.None, 6, 120),
			"multiagent": daily(synth.None, 2, 120),
		} {
			audit := audited(t, onBars(t, line, series), c.trade)
			assert.Contains(t, audit.Difference, c.caught, "%s: %s", line, c.name)
		}
	}
}

func TestTheAuditCatchesAPeekAtTheDaysClose(t *testing.T) {
	cheat := deciding(func(s *market.Series, row int) bool { return s.Close[s.Search(s.Date(row)+1)-1] < s.Close[row] })
	assert.Contains(t, audited(t, onBars(t, "technical", minutes(synth.None, 1, 7)), cheat).Difference, "the decisions")
}

func TestACheatIsNeverAnEdge(t *testing.T) {
	s := onBars(t, "meanrev", daily(synth.Reversal, 30, 300))
	subject := newBars(s)
	subject.trade = deciding(func(s *market.Series, row int) bool { return s.Close[row+1] < s.Close[row] })
	r, err := newValidation(s, subject, quick).whole(t.Context())
	require.NoError(t, err)
	assert.Equal(t, NoEdge, r.Verdict)
	assert.Contains(t, r.Sentence, "looks ahead")
}

// ragged returns symbols that list late, delist early and miss days, with ranks and changing members.
func ragged(series []*market.Series) backtest.Data {
	data := backtest.Data{Members: market.Members{}}
	for i, s := range series {
		n := s.Len()
		data.Members[s.Symbol] = []market.Spell{{Start: s.Date(i % 3 * n / 4), End: s.Date(n - 1 - i%4*n/7)}}
		s.Columns = []market.Column{{Name: "extra", Values: slices.Clone(s.Volume)}}
		s.Columns[0].Values[n/2] = math.NaN()
		switch i % 4 {
		case 1:
			s = s.Slice(n/2, n)
		case 2:
			s = s.Slice(0, 2*n/5)
		}
		data.Series = append(data.Series, s)
	}
	return data
}

func TestHonestRunsPassTheAudit(t *testing.T) {
	check := func(line string, data backtest.Data) {
		audit := audited(t, onData(t, line, data), (*backtest.Market).Run)
		assert.Empty(t, audit.Difference, line)
		assert.GreaterOrEqual(t, len(audit.Cuts), auditCuts-1, line)
		assert.Positive(t, audit.Decisions, line)
	}
	days, intraday := ragged(daily(synth.State, 12, 200)), ragged(minutes(synth.State, 4, 6))
	for _, timing := range []string{"", " fill=close", " fill=next-close delay=3", " from=2015-01-06 borrow-bps=100"} {
		agents := []string{" agent=classic", " agent=costaware", " agent=linear"}
		if timing == "" {
			agents = append(agents, " agent=mlp") // which is slow, and is timed as linear is
		}
		for _, agent := range agents {
			check("meanrev quantile=0.3"+agent+timing, days)
			check("multiagent window=3"+agent+timing, days)
			check("technical"+agent+timing, backtest.Data{Series: days.Series[:1]})
		}
		for _, more := range []string{" rank-by=extra", " rebalance=daily", " rebalance=monthly"} {
			check("meanrev"+more+timing, days)
		}
		for _, more := range []string{" update=taken gamma=0.5", " flat-overnight=true"} {
			check("multiagent window=2"+more+timing, intraday)
			check("technical"+more+timing, backtest.Data{Series: intraday.Series[:1]})
		}
	}
	check("meanrev rank-by=rank(ret(5))+extra universe=close>sma(3) state=rsi(3),demean(close)", days)
	check("multiagent window=3 universe=extra>0 state=tsrank(4),rank(ret(1))>0.5 agent=linear", days)
	check("rule rule=scale(demean(ret(2)))", days)
	check("rule rule=(high-close)/atr(3) rebalance=weekly", days)
	check("rule rule=sign(ret(30))", intraday)
}

func TestRealRunsPassTheAudit(t *testing.T) {
	for strategy, inputs := range map[settings.Strategy]study.Inputs{
		settings.MeanRev: {
			Data: []string{testkit.RealData(t, "sp500")}, Members: testkit.RealData(t, "sp500-members.csv"),
		},
		settings.MultiAgent: {Data: []string{testkit.RealData(t, "minute")}, Symbols: []string{"JNJ", "UBER"}},
	} {
		request := study.Request{Inputs: inputs, Grid: newStudy(t, string(strategy)).Grid}
		s, err := study.Open(t.Context(), request, study.Env{Workers: 2})
		require.NoError(t, err)
		audit := audited(t, s, (*backtest.Market).Run)
		assert.Empty(t, audit.Difference)
		assert.Len(t, audit.Cuts, auditCuts)
	}
}
