package saved

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"qtrade/internal/metrics"
)

func TestNumbersAreWrittenAsAFigureWritesThem(t *testing.T) {
	var l line
	check := func(x float64) {
		var want []byte
		l.length = 0
		l.reserve(0)
		numbers := []float64{x, -x, math.Nextafter(x, 0), -math.Nextafter(x, math.Inf(1)), x, x, -x}
		// The first eight fill a vector, and the rest are left to the portable code.
		numbers = slices.Concat(numbers, []float64{3 * x}, numbers)
		l.prepare(numbers)
		l.numbers(len(numbers))
		for _, near := range numbers {
			want = append(metrics.Figure(near).Append(want), ',')
		}
		if string(want) != string(l.text()) {
			require.Equal(t, string(want), string(l.text()))
		}
	}
	for _, x := range []float64{0, 1, math.NaN(), math.Inf(1), math.MaxFloat64, 1e-300, 1e15} {
		check(x)
	}
	for exponent := -1075; exponent < 60; exponent++ {
		check(math.Ldexp(1, exponent))
		check(math.Pow10(exponent))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		check(math.Float64frombits(random.Uint64()))
		check(math.Ldexp(1+random.Float64(), random.IntN(76)-23))
		check(float64(random.Int64N(1<<random.IntN(60))) / math.Pow10(random.IntN(20))) // like a price
		check(math.Ldexp(float64(random.Int64N(1<<random.IntN(54))), -random.IntN(30))) // often a tie
	}
}

func TestWholeNumbersAreWrittenAsStrconvWritesThem(t *testing.T) {
	for n := -2; n < 10_002; n++ {
		var l line
		l.reserve(0)
		l.whole(n)
		require.Equal(t, strconv.Itoa(n)+",", string(l.text()))
	}
}
