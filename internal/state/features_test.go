package state

import (
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"qtrade/internal/market"
	"qtrade/internal/market/synth"
)

func featureBars(count int) *market.Series {
	o := synth.DefaultMinute()
	o.Bars = count
	return o.Series(0)
}

// featureRows returns the features of each bar from the second on.
func featureRows(f *BarFeatures) [][]float64 {
	rows := make([][]float64, f.series.Len()-1)
	for i := range rows {
		rows[i] = make([]float64, f.Len())
		f.Next(i+1, rows[i])
	}
	return rows
}

func TestBarFeaturesOfKnownBars(t *testing.T) {
	hour := market.Day / 24
	f := NewBarFeatures(&market.Series{
		Clock:  market.Clock{Time: []int64{9 * hour, 10 * hour, 11 * hour}, Offsets: []market.Offset{{Seconds: -5 * 3600}}},
		Close:  []float64{100, 101, 98.98},
		Volume: []float64{10, 10, 30},
	}, 2)
	assert.Equal(t, []string{
		"return_1", "return_2", "price_sign_1", "price_sign_2", "short_trend", "long_trend", "volatility",
		"volume_sign_1", "volume_sign_2", "volume_surprise", "time_sin", "time_cos",
	}, f.Names())
	want := []float64{-2, 0, -1, 1, -2 * math.Sqrt(32) / 16, -2 * math.Sqrt(512) / 256, 0, 1, 0, 1, 1, 0}
	assert.InDeltaSlice(t, want, featureRows(f)[1], 1e-9)
}

func TestBarFeaturesLeaveOutWhatTheDataLacks(t *testing.T) {
	s := featureBars(50)
	s.Volume, s.DatesOnly = nil, true
	f := NewBarFeatures(s, 1)
	assert.Equal(t, []string{"return_1", "price_sign_1", "short_trend", "long_trend", "volatility"}, f.Names())
	assert.Equal(t, featureRows(NewBarFeatures(featureBars(50), 1))[40][:5], featureRows(f)[40])
}

func TestBarFeaturesDoNotSeeLaterBars(t *testing.T) {
	wild := featureBars(600)
	for i := 300; i < wild.Len(); i++ {
		wild.Close[i] *= float64(i)
		wild.Volume[i] = 1e12
	}
	want, got := featureRows(NewBarFeatures(featureBars(600), 3)), featureRows(NewBarFeatures(wild, 3))
	assert.Equal(t, want[:299], got[:299])
	assert.NotEqual(t, want[299], got[299])
}

func TestBarFeaturesResumeFromSavedMemory(t *testing.T) {
	s := featureBars(600)
	head, tail := NewBarFeatures(s.Slice(0, 300), 5), NewBarFeatures(s.Slice(299, 600), 5)
	rows := featureRows(head)
	saved, err := json.Marshal(head.Memory)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(saved, &tail.Memory))
	assert.Equal(t, featureRows(NewBarFeatures(s, 5)), append(rows, featureRows(tail)...))
}

func TestBarFeaturesAreOfUnitSize(t *testing.T) {
	f := NewBarFeatures(featureBars(20_000), 3)
	rows := featureRows(f)
	for i, name := range f.Names() {
		column := make([]float64, len(rows))
		for j, row := range rows {
			column[j] = row[i]
		}
		size := math.Sqrt(stat.MomentAbout(2, column, 0, nil))
		assert.True(t, size > 0.1 && size < 2, "%s has size %v", name, size)
	}
}

func TestBarFeaturesSurviveStillPricesAndBadPrints(t *testing.T) {
	s := featureBars(1000)
	for i := range 100 {
		s.Close[i], s.Volume[i] = s.Close[100], 0
	}
	s.Close[500] *= 1000
	rows := featureRows(NewBarFeatures(s, 3))
	for _, row := range rows {
		assert.Less(t, max(slices.Max(row), -slices.Min(row)), 10.0)
	}
	largest := 0.0
	for _, row := range rows[600:700] {
		largest = max(largest, row[0])
	}
	assert.Greater(t, largest, 1.0, "returns are not dwarfed long after the bad print")
}

func BenchmarkBarFeatures(b *testing.B) {
	const bars = 1 << 16
	f := NewBarFeatures(featureBars(bars+1), 3)
	out := make([]float64, f.Len())
	for i := 0; b.Loop(); i++ {
		f.Next(1+i%bars, out)
	}
}
