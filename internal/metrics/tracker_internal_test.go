package metrics

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVectorTrackerEqualsThePortableOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	equities := slices.Repeat([]float64{100}, 7)
	vector, portable := Track(true, equities...), Track(true, equities...)
	for range 300 {
		for curve := range equities {
			if equities[curve] *= 1 + random.NormFloat64()/20; random.IntN(500) == 0 {
				equities[curve] = 0
			}
			held, traded := random.Float64()*equities[curve], random.Float64()*equities[curve]
			vector.Set(curve, equities[curve], held, traded)
			portable.Set(curve, equities[curve], held, traded)
		}
		benchmark := random.NormFloat64() / 100
		addInStep(vector.groups, benchmark)
		addPortably(portable.groups, benchmark, true, true)
		require.Equal(t, portable, vector)
	}
	assert.Contains(t, equities, 0.0, "ruin was tried")
}
