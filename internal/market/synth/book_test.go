package synth

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
)

func TestBookIsOrderedAndRepeatable(t *testing.T) {
	o := DefaultBook()
	o.Snapshots, o.Noise = 3000, 500
	book := Book(o)
	for i := range book.Len() {
		bid, ask := book.Mid(i), book.Mid(i)
		for _, l := range book.At(i) {
			require.True(t, 0 < l.BidPrice && l.BidPrice < bid && l.AskPrice > ask && l.BidSize > 0 && l.AskSize > 0, "snapshot %d", i)
			bid, ask = l.BidPrice, l.AskPrice
		}
	}
	assert.Equal(t, book, Book(o))
	o.Seed++
	assert.NotEqual(t, book.Levels[0], Book(o).Levels[0])
}

func TestBookPlantsItsEdge(t *testing.T) {
	correlation := func(edge BookEdge, level int, shape func(float64) float64) float64 {
		o := DefaultBook()
		o.Edge, o.Snapshots, o.Drift = edge, 30_000, 1
		book := Book(o)
		var tilts, moves []float64
		for i := range book.Len() - 1 {
			l := book.At(i)[level]
			tilts, moves = append(tilts, shape(math.Log(l.BidSize/l.AskSize))), append(moves, book.Mid(i+1)-book.Mid(i))
		}
		return stat.Correlation(tilts, moves, nil)
	}
	signed := func(x float64) float64 { return x }
	assert.Greater(t, correlation(BookPressure, 0, signed), 0.17)
	assert.InDelta(t, 0.05, correlation(BookPressure, 9, signed), 0.03)
	assert.InDelta(t, 0, correlation(BookNoise, 0, signed), 0.02)
	assert.InDelta(t, 0, correlation(BookNonLinear, 0, signed), 0.04)
	assert.Greater(t, correlation(BookNonLinear, 0, math.Abs), 0.12)
}
