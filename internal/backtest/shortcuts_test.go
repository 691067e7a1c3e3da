package backtest_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"qtrade/internal/market"
)

// panelWithMoney returns daily bars whose money traded is a column, or else is left to be their volume times their close.
func panelWithMoney(symbols, days int, impliesMoney bool) Data {
	data := panelOf(symbols, days)
	for _, s := range data.Series {
		s.VolumeIsShares = impliesMoney
		for row := 0; row < s.Len() && !impliesMoney; row++ {
			s.DollarVolume = append(s.DollarVolume, s.Volume[row]*s.Close[row])
		}
	}
	return data
}

func TestFillsMadeTogetherAreThoseMadeOneByOne(t *testing.T) {
	for _, flags := range []string{
		"cost-bps=0 fill=close", "cost-bps=0 borrow-bps=50", "cost-bps=5 fill=next-close", "cost-bps=5 fill=next-open",
	} {
		s := resolve(t, "rule rule=scale(demean(ret(3))) rebalance=daily "+flags)
		recorded := Run{Settings: s, Recorder: Recorder{Trade: func(*Trade) {}}}
		want := runOne(t, panelWithMoney(12, 80, false), recorded)
		require.Positive(t, float64(want.Net.Participation))
		for _, run := range []Run{recorded, {Settings: s}} {
			got := runOne(t, panelWithMoney(12, 80, true), run)
			require.Equal(t, toJSON(t, want), toJSON(t, got), flags)
		}
	}
}

func TestARuleThatPassesOverRepeatedValuesTradesAlike(t *testing.T) {
	for _, rule := range []string{"sma(5)>sma(30)", "2*sign(ret(40))-(rsi(9)>70)", "1/sign(ret(9))"} {
		// A universe, even of every bar, has each step decided.
		plain := runOne(t, minutes(1, 4), Run{Settings: resolve(t, "rule universe=close>0 rule="+rule)})
		quick := runOne(t, minutes(1, 4), Run{Settings: resolve(t, "rule rule="+rule)})
		require.Positive(t, plain.Net.Fills)
		require.Equal(t, toJSON(t, plain), toJSON(t, quick), rule)
		require.Equal(t, plain.Notes, quick.Notes, rule)
	}
}

func TestPeriodsArePickedAlikeByAnyNumberOfWorkers(t *testing.T) {
	data := panelWithMoney(200, 300, false)
	for symbol, s := range data.Series {
		// A value stands through the blanks after it, and so from one worker's periods into another's.
		score := market.Column{Name: "score", Values: make([]float64, s.Len())}
		for row := range score.Values {
			score.Values[row] = math.NaN()
			if row%70 == symbol%70 {
				score.Values[row] = s.Close[row]
			}
		}
		s.Columns = []market.Column{score}
	}
	for _, flags := range []string{"", " rank-by=score", " agent=linear"} {
		run := Run{Settings: resolve(t, "meanrev rebalance=daily"+flags)}
		data.Workers = 1
		want := runOne(t, data, run)
		data.Workers = 3
		require.Equal(t, toJSON(t, want), toJSON(t, runOne(t, data, run)), flags)
	}
}
