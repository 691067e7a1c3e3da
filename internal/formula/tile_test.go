package formula

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func awkwardTile(random *rand.Rand, symbols int) []tileRow {
	values := make([]tileRow, symbols)
	for i := range values {
		for time := range values[i] {
			x := random.NormFloat64()
			kinds := []float64{x, math.Round(x), 1e9 + x, x * 1e307, x * 1e-300, math.Exp(30 * x), undefined}
			values[i][time] = kinds[min(time, random.IntN(len(kinds)+time*20))%len(kinds)]
		}
	}
	return values
}

func TestAdjustingAWholeTileIsAdjustingEachTime(t *testing.T) {
	if !hasVectors {
		t.Skip("needs vector instructions")
	}
	random := rand.New(rand.NewPCG(2, 2))
	for _, op := range []across{adjusting(demean), adjusting(scale)} {
		for _, symbols := range []int{1, 2, 3, 9, 100, 3000} {
			values := awkwardTile(random, symbols)
			fast, plain := &tile{values: slices.Clone(values)}, &tile{values: slices.Clone(values)}
			require.True(t, op.whole(fast, new(scratch)))
			op.eachTime(plain, false, new(scratch))
			require.Equal(t, fmt.Sprint(plain.values), fmt.Sprint(fast.values), symbols)
		}
	}
}

func TestRanksOfAWholeTileAreThoseOfEachTime(t *testing.T) {
	if !hasVectors {
		t.Skip("needs vector instructions")
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, symbols := range []int{0, 1, 2, 3, 4, 7, 8, 9, 33, 100, 512, 513, mostInNetwork} {
		values := awkwardTile(random, symbols)
		fast, plain := &tile{values: slices.Clone(values)}, &tile{values: slices.Clone(values)}
		require.True(t, rankTile(fast, new(scratch)))
		across{kernel: rank}.eachTime(plain, false, new(scratch))
		require.Equal(t, fmt.Sprint(plain.values), fmt.Sprint(fast.values), symbols)

		keys, twin := make([]sortKeys, symbols), make([]sortKeys, symbols)
		makeKeys(keys, values, mostInNetwork-1)
		makeKeysPortably(twin, values, mostInNetwork-1)
		if symbols > 4 {
			exchange(keys, keys[2:], 2)
			exchangePortably(twin, twin[2:], 2)
		}
		require.Equal(t, twin, keys)

		defined := slices.DeleteFunc(keys, func(key sortKeys) bool { return key[0] == undefinedKey })
		if ranks := new(scratch).plainRanks(len(defined)); len(defined) > 0 {
			want := placeRanksPortably(plain.values, defined, ranks, 0, mostInNetwork-1)
			require.Equal(t, want, placeRanks(fast.values, defined, ranks, 0, mostInNetwork-1))
			require.Equal(t, fmt.Sprint(plain.values), fmt.Sprint(fast.values), symbols)
		}
	}
}
