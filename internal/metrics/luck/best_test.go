package luck_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"qtrade/internal/metrics/luck"
)

func TestExpectedBestOfSpans(t *testing.T) {
	assert.Zero(t, luck.ExpectedBestOfSpans([]float64{3}))
	assert.InDelta(t, 2.64, luck.ExpectedBestOfSpans(slices.Repeat([]float64{16.0 / 12}, 500)), 0.015)
	// The larger of two normal draws has a mean of sqrt((v1 + v2) / 2 pi).
	assert.InDelta(t, math.Sqrt((1/0.1+1/5.0)/(2*math.Pi)), luck.ExpectedBestOfSpans([]float64{5, 0.1}), 1e-4)
}
