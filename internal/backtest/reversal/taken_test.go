package reversal

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"qtrade/internal/backtest"
)

func TestTakenTablesDecideAsThePortableCodeDoes(t *testing.T) {
	const spare = 5
	d := rand.New(rand.NewPCG(7, 7))
	for trial := range 8 {
		lag, gammas := trial/2, [2][tableWidth]float64{{0.9, 0, 0.3, 1}}[trial%2]
		fast := &takenQ{
			takenLanes:  takenLanes{alphas: [...]float64{0.1, 1, 0.5, 0}, gammas: gammas, from: spare},
			transitions: &transitions{Setup: &Setup{Schedule: &backtest.Schedule{Lag: lag}}, spare: spare},
			values:      make([][2][tableWidth]float64, spare+1), explorers: make([]*drawPolicy, tableWidth),
		}
		plain := *fast
		plain.values = slices.Clone(fast.values)
		for range 50 {
			count := 1 + d.IntN(64)
			now, next, past := make([]uint16, count), make([]uint16, count), make([]uint16, count)
			returns := make([]float64, count)
			for i := range count {
				now[i], next[i], past[i] = uint16(d.IntN(spare+1)), uint16(d.IntN(spare+1)), uint16(d.IntN(spare+1))
				returns[i] = float64(d.IntN(5)-2) / 100
			}
			for k := range tableWidth {
				fast.explore[k], fast.random[k] = d.Uint64()&d.Uint64(), d.Uint64()
			}
			plain.explore, plain.random = fast.explore, fast.random
			fast.decideWord(now, next, past, returns)
			plain.decidePortably(now, next, past, returns)
			require.Equal(t, plain.values, fast.values)
			require.Equal(t, plain.shorts, fast.shorts)
		}
	}
}
