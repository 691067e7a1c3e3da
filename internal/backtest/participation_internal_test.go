package backtest

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"qtrade/internal/metrics"
)

func TestDroppingSmallFillsLeavesTheQuantileAsItIs(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for round := range 60 {
		bars, distinct := 1+random.IntN(3000), []int{1, 3, 1e6}[round%3]
		p := newParticipation(2*bars, 2)
		var all []float64
		for fill := range bars * (1 + round%2) {
			// Sizes fall in some rounds, so that the first values are the ones that count.
			change := float64(1+random.IntN(distinct)) / float64(1+round%5/4*fill)
			p.add(change, new(4.0), 1)
			p.addAll([]float64{0, 1}, []float64{1, 0})
			all = append(all, change/2)
		}
		require.Equal(t, metrics.Percentiles(all, participationQuantile)[0], p.quantile())
		require.LessOrEqual(t, len(p.values), bars/5+6)
	}
}
