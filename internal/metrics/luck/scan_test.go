package luck

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func weekdays(first, n int) []int {
	days := make([]int, n)
	for i := range days {
		days[i] = (first+i)/5*7 + (first+i)%5 - 100
	}
	return days
}

func TestRomanoWolfStepsDown(t *testing.T) {
	p := RomanoWolf([]Evidence{
		{T: 1, Null: []float32{0, 0, 0, 1}},
		{T: 3, Null: []float32{3.5, 0, 0, 0}},
		{T: math.NaN()},
		{T: 2, Null: []float32{0, 2.5, 2, 0}},
	})
	assert.True(t, math.IsNaN(p[2]))
	assert.Equal(t, []float64{0.6, 0.4, 0.6}, slices.Delete(p, 2, 3))
	assert.Empty(t, RomanoWolf(nil))
}

func TestScanRarelyCallsNoiseSkill(t *testing.T) {
	const markets = 300
	random, rejected := seeded(5), 0.0
	for m := range markets {
		null, common := NewScanNull(int64(m), 199), normals(random, 340, 0)
		var symbols []Evidence
		for s := range 12 {
			first := s % 4 * 60
			r := normals(random, 340-first-s, 0)
			for i := range r {
				r[i] += common[first+i]
			}
			symbols = append(symbols, Reduce(null, weekdays(first, len(r)), r))
		}
		if slices.Min(RomanoWolf(symbols)) <= 0.05 {
			rejected++
		}
	}
	assert.InDelta(t, 0.05, rejected/markets, 0.03)
}

func TestScanFindsSkillAndCountsCopiesOnce(t *testing.T) {
	random, null, days := seeded(6), NewScanNull(1, 999), weekdays(0, 500)
	symbols := []Evidence{Reduce(null, days, normals(random, 500, 0.25))}
	for _, r := range noiseColumns(random, 30, 500) {
		symbols = append(symbols, Reduce(null, days, r))
	}
	p := RomanoWolf(symbols)
	assert.Less(t, p[0], 0.01)
	assert.Greater(t, slices.Min(p[1:]), 0.05)
	assert.Equal(t, RomanoWolf(symbols[1:2])[0], RomanoWolf(slices.Repeat(symbols[1:2], 50))[49])

	assert.True(t, math.IsNaN(Reduce(null, days[:19], normals(random, 19, 1)).T), "too short")
	assert.True(t, math.IsNaN(Reduce(null, days, make([]float64, 500)).T), "never traded")
}

func BenchmarkReduceSixYears(b *testing.B) {
	null, days, r := NewScanNull(1, 999), weekdays(0, 1500), normals(seeded(1), 1500, 0)
	for b.Loop() {
		Reduce(null, days, r)
	}
}

func TestAShortSampleIsNotFlattered(t *testing.T) {
	const markets = 2000
	random, rejected := seeded(7), 0.0
	for m := range markets {
		alone := Reduce(NewScanNull(int64(m), 199), weekdays(0, MinScanPeriods), normals(random, MinScanPeriods, 0))
		if RomanoWolf([]Evidence{alone})[0] <= 0.05 {
			rejected++
		}
	}
	assert.InDelta(t, 0.05, rejected/markets, 0.02)
}
