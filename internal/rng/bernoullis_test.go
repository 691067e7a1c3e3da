package rng

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBernoullisTogetherAreEachAlone(t *testing.T) {
	chances := []float64{0.05, 0, 1, 0.5, 0.24, 1e-9, 0.999, 0.375, 1. / 3}
	for count := 1; count <= len(chances); count++ {
		key := New(int64(count), "test")
		together := NewBernoullis(NewUniformRow(key))
		var alone []*Bernoulli
		for _, chance := range chances[:count] {
			together.Add(chance)
			alone = append(alone, NewBernoulli(NewUniformRow(key), chance))
		}
		got := make([]uint64, count)
		for n, step := 0, 0; n < 20_000; step++ {
			bits := 1 + key.Index(uint64(step), 64)
			together.Bits(n, bits, got)
			for i, b := range alone {
				require.Equal(t, b.Bits(n, bits), got[i])
			}
			n += bits
		}
	}
}

func TestABernoulliHasTheBitsOfItsKey(t *testing.T) {
	key := New(1, "test")
	for _, chance := range []float64{0, 0.05, 0.5, 1e-9, 0.999, 1} {
		b := NewBernoulli(NewUniformRow(key), chance)
		for _, first := range []int{0, 5000, 3} {
			for word := first; word < first+300; word++ {
				require.Equal(t, key.Below(uint64(word), chance), b.Bits(64*word, 64))
			}
		}
	}
}
