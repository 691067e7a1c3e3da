package saved

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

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
			reward: 3e-4 * random.NormFloat64(), target: side,
		}
	}
	var part block[decisionRow]
	for b.Loop() {
		for part.rows = range slices.Chunk(decisions, blockRows) {
			part.text = part.text[:0]
			decisionFormat.format(&part)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(decisions)), "ns/row")
}
