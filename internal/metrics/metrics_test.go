package metrics

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func curveOf(returns ...float64) []float64 {
	curve := []float64{100}
	for i, r := range returns {
		curve = append(curve, curve[i]*(1+r))
	}
	return curve
}

// The values are empyrical's.
func TestKnownValues(t *testing.T) {
	curve := curveOf(-.01, .02, .005, -.015, .03, 0, -.02, .01, .012, -.004)
	p := Measure(curve, curveOf(-.005, .01, .002, -.01, .015, .001, -.012, .004, .008, -.001), 252)
	tails := TailsOf(curve)
	for want, got := range map[float64]Figure{
		0.02721696582: p.TotalReturn, 0.9673744627: p.AnnualReturn, 0.2499695982: p.Volatility, 2.822743266: p.Sharpe,
		5.163559642: p.Sortino, -0.02: p.MaxDrawdown, 48.36872314: p.Calmar, 0.1705231689: p.Alpha, 1.8125: p.Beta,
		0.2180917163: p.InformationRatio, -0.01775: tails.ValueAtRisk, 1.436619718: tails.TailRatio,
	} {
		assert.InEpsilon(t, want, float64(got), 1e-9)
	}
}

func TestStartingCapitalIsAPeak(t *testing.T) {
	assert.Equal(t, Figure(-0.25), Measure([]float64{100, 90, 75}, nil, 252).MaxDrawdown)
}

func TestCurvesAreJoinedBeforeReturnsAreTaken(t *testing.T) {
	curve := []float64{100, 110, 99, 104, 108}
	for missing := range curve {
		benchmark := []float64{100, 110, 99, 104, 108}
		benchmark[missing] = math.NaN()
		p := Measure(curve, benchmark, 252)
		assert.InDelta(t, 1, float64(p.Beta), 1e-12, missing)
		assert.InDelta(t, 0, float64(p.Alpha), 1e-12, missing)
	}
}

func TestWhatHasNoValueIsUndefined(t *testing.T) {
	still := Measure([]float64{100, 100, 100}, []float64{5, 5, 5}, 252)
	text, err := json.Marshal(still)
	require.NoError(t, err)
	assert.JSONEq(t, `{"total_return":0,"annual_return":0,"volatility":0,"sharpe":null,"sortino":null,"max_drawdown":0,
		"calmar":null,"alpha":null,"beta":null,"information_ratio":null}`, string(text))
	assert.False(t, Measure(curveOf(0.006, 0.006, 0.006, 0.006), nil, 52).Sharpe.Defined(), "rounding is not risk")
	assert.False(t, Measure([]float64{100, 101}, nil, 252).Volatility.Defined())
}

func TestRuinLosesEverythingOnce(t *testing.T) {
	curve := []float64{100, 50, 0, 0}
	p := Measure(curve, nil, 252)
	assert.Equal(t, []Figure{-1, -1, -1}, []Figure{p.TotalReturn, p.AnnualReturn, p.MaxDrawdown})
	assert.Equal(t, []float64{-0.5, -1, 0}, Returns(curve))
}

func TestSeriesAgreeWithTheMathPackage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		x := math.Exp(random.NormFloat64() * math.Pow(10, 2-9*random.Float64()))
		require.InEpsilon(t, math.Log(x), Log(x), 1e-15, x)
		times := random.Float64()
		require.InEpsilon(t, math.Expm1(times*math.Log(x)), compound(x, times), 1e-12, x)
	}
	assert.Equal(t, []float64{0, -1, -1, math.Inf(1)}, []float64{compound(1, 9), compound(0, 2), compound(1e-200, 50), compound(1e200, 50)})
	assert.True(t, math.IsNaN(compound(-1, 252)))
}

func TestPercentilesInterpolateAndSkipNaN(t *testing.T) {
	assert.Equal(t, []Figure{1, 2.5, 4}, Percentiles([]float64{4, math.NaN(), 1, 3, 2}, 0, 0.5, 1))
	assert.False(t, Percentiles(nil, 0.5)[0].Defined())
}

func TestBestStretchRunsFromATroughToALaterPeak(t *testing.T) {
	from, to, gain := BestStretch([]float64{4, 2, 3, 6, 1, 2}, []float64{1, 1, math.NaN(), 1, 1, 1})
	assert.Equal(t, []float64{1, 3, 2}, []float64{float64(from), float64(to), gain})
}

func TestFiguresSurviveText(t *testing.T) {
	for want, f := range map[string]Figure{"0": Figure(math.Copysign(0, -1)), "0.1": 0.1, "-1e-07": -1e-7, "1e+21": 1e21, "": Figure(math.Inf(1))} {
		assert.Equal(t, want, f.String())
		text, err := json.Marshal(f)
		require.NoError(t, err)
		var back Figure
		require.NoError(t, json.Unmarshal(text, &back))
		assert.Equal(t, want, back.String())
	}
}
