package saved

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"qtrade/internal/backtest"
	"qtrade/internal/market"
	"qtrade/internal/qlearn"
)

// BenchmarkDecisionRows times the text of a block of decisions on minute bars.
func BenchmarkDecisionRows(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	clock := &market.Clock{Offsets: []market.Offset{{}}}
	// There are more than a processor could learn the branches of.
	decisions := make([]decisionRow, 16*blockRows)
	for i := range decisions {
		clock.Time = append(clock.Time, int64(i)*int64(time.Minute))
		q, side := 1e-4*random.NormFloat64(), float64(2*random.IntN(2)-1)
		decisions[i] = decisionRow{
			at: backtest.Moment{Clock: clock, Row: i}, symbol: "JNJ", state: random.Int32N(729),
			action: qlearn.ActionOf(side), buy: q, sell: -q, hold: math.NaN(),
			reward: 3e-4 * random.NormFloat64(), target: side, isUsual: true,
		}
	}
	var part block[decisionRow]
	for b.Loop() {
		for part.rows = range slices.Chunk(decisions, blockRows) {
			part.length = 0
			decisionFormat.format(&part)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(decisions)), "ns/row")
}

func TestAUsualDecisionIsWrittenAsAnyOther(t *testing.T) {
	clock := &market.Clock{Time: []int64{0}}
	var usual, plain block[decisionRow]
	for _, buy := range []float64{0, 1, -0.25, 3e-9, math.Inf(1), math.NaN()} {
		for _, target := range []float64{1, -1, 0.5} {
			d := backtest.Decision{At: backtest.Moment{Clock: clock}, Q: [3]float64{buy, -buy, math.NaN()}, Target: target}
			var row decisionRow
			row.set(&d, 0.5)
			usual.rows = append(usual.rows, row)
			row.isUsual = false
			plain.rows = append(plain.rows, row)
		}
	}
	require.NotEqual(t, plain.rows[3].isUsual, usual.rows[3].isUsual)
	decisionFormat.format(&usual)
	decisionFormat.format(&plain)
	require.Equal(t, string(plain.text()), string(usual.text()))
}
