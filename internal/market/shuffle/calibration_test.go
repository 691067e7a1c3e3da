package shuffle

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"qtrade/internal/market"
	"qtrade/internal/market/synth"
	"qtrade/internal/metrics/luck"
)

// learnerScore is the t statistic of a small Q-learner on the last close and volume change, filled at the next open.
func learnerScore(s *market.Series) float64 {
	var (
		q            [4]float64
		sum, squares float64
	)
	for i := 1; i+2 < s.Len(); i++ {
		state := 0
		if s.Close[i] > s.Close[i-1] {
			state++
		}
		if s.Volume[i] > s.Volume[i-1] {
			state += 2
		}
		r := s.Open[i+2]/s.Open[i+1] - 1
		sum, squares = sum+math.Copysign(1, q[state])*r, squares+r*r
		q[state] += 0.3 * (r - q[state])
	}
	return sum / math.Sqrt(squares)
}

func rejections(markets int, edge synth.Edge, noise synth.Noise) (share float64) {
	null := make([]float64, 19)
	for m := range markets {
		series := synth.Minute(synth.MinuteOptions{
			Seed: int64(m), Symbols: 1, Days: 3, Edge: edge, Strength: 0.5, Noise: noise, Overnight: 15,
		})
		buffer := New(series, market.Earliest, market.Latest, Columns{Open: true, Volume: true}, int64(m)).NewBuffer()
		for b := range null {
			null[b] = learnerScore(buffer.Shuffle(b)[0])
		}
		if luck.ShuffleP(learnerScore(series[0]), null) <= 0.05 {
			share += 1 / float64(markets)
		}
	}
	return share
}

func TestTheShuffleTestIsCalibratedDespiteOvernightGaps(t *testing.T) {
	for _, noise := range synth.Noises() {
		share := rejections(1000, synth.None, noise)
		t.Log(noise, share)
		assert.InDelta(t, 0.05, share, 0.02, noise)
	}
	assert.Greater(t, rejections(50, synth.Momentum, synth.IID), 0.9, "power")
}
