package state

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSignsReadBackInWords(t *testing.T) {
	signs, states := Signs{Lookback: 3}, make([]uint16, 2)
	closes := []float64{10, 11, 11, 9, 9.5}
	signs.Encode(states, closes, []float64{5, 0, math.Copysign(0, -1), 7, 8}, 3)
	assert.Equal(t, 729, signs.Len())
	assert.Equal(t, "price up, flat, down; volume down, flat, up", signs.Describe(int(states[0])))
	assert.Equal(t, "price flat, down, up; volume flat, up, up", signs.Describe(int(states[1])))
	assert.Equal(t, []int{-1, 1}, []int{signs.LastMove(int(states[0])), signs.LastMove(int(states[1]))})

	signs.Encode(states, closes, nil, 3)
	assert.Equal(t, "price up, flat, down; volume flat, flat, flat", signs.Describe(int(states[0])))
}

func TestTheLongestLookbackFitsAState(t *testing.T) {
	signs, states, rising := Signs{Lookback: 5}, make([]uint16, 1), []float64{1, 2, 3, 4, 5, 6}
	signs.Encode(states, rising, rising, 5)
	assert.Equal(t, signs.Len()-1, int(states[0]))
}

func TestExtremesAgreeWithASort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	order := func(a, b Scored) int { return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(a.Name, b.Name)) }
	for n := 2; n < 300; n++ {
		names := make([]Scored, n)
		for i, name := range random.Perm(n) {
			names[i] = Scored{float64(random.IntN(1+n%40) - 9), int32(name)}
		}
		percent := 1 + random.IntN(50)
		sorted, k := slices.SortedFunc(slices.Values(names), order), max(1, n*percent/100)
		losers, winners := Extremes(names, float64(percent)/100)
		require.ElementsMatch(t, sorted[:k], losers)
		require.ElementsMatch(t, sorted[n-k:], winners)
	}
	losers, winners := Extremes(make([]Scored, 1), 0.5)
	assert.Empty(t, append(losers, winners...))
}

func TestStandardizerIsBoundedAndDefined(t *testing.T) {
	z := Standardizer([]float64{3, 1, 2})
	assert.Equal(t, []float64{1, -4, 0}, []float64{z(3), z(-99), z(math.NaN())})
	assert.Zero(t, Standardizer([]float64{2, 2})(2))
}

func TestVectorDigitsMatchThePortableOnes(t *testing.T) {
	values, random := make([]float64, 60), rand.New(rand.NewPCG(1, 2))
	for i := range values {
		values[i] = []float64{0, math.Copysign(0, -1), 1, 2.5}[random.IntN(4)]
	}
	for lookback := 1; lookback <= 5; lookback++ {
		s := Signs{lookback}
		for n := range len(values) - lookback + 1 {
			want, got := slices.Repeat([]uint16{7}, n), slices.Repeat([]uint16{7}, n)
			s.addDigitsPortably(want, values, len(values)-n, s.side())
			s.addDigits(got, values, len(values)-n, s.side())
			assert.Equal(t, want, got)
		}
	}
}
