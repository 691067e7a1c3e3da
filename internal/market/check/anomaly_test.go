package check

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/market"
	"qtrade/internal/market/synth"
)

func TestOneBadCloseIsOneSpikeWhereverItFalls(t *testing.T) {
	o := synth.PanelOptions{Seed: 1, Symbols: 1, Days: 40, Edge: synth.None, Noise: synth.Clustered}
	for row := 2; row < o.Days-2; row++ {
		for _, by := range []float64{0.01, 0.5, 1.5, 100} {
			s := o.Series(0)
			s.Close[row] *= by
			found := Anomalies(s, nil)
			require.Len(t, found, 1, "row %d by %v", row, by)
			assert.Equal(t, Anomaly{Spike, row, Close, s.Close[row], found[0].Level}, found[0])
			assert.InEpsilon(t, s.Close[row]/by, found[0].Level, 0.12)
		}
	}
}

func TestAttendanceGivesBackEveryDayAndLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		s, want := &market.Series{Clock: market.Clock{DatesOnly: true}}, []day(nil)
		next := day{date: -500, place: market.Place{File: "a", Line: 5000}}
		for range 1 + random.IntN(200) {
			next.date += 1 + market.Date(random.IntN(1<<random.IntN(8)))
			next.place.Line += [...]int{1, 1, 1, -1, 7}[random.IntN(5)]
			if random.IntN(40) == 0 {
				next.place.File += "b"
			}
			s.Time, s.Places, want = append(s.Time, next.date.Start()), append(s.Places, next.place), append(want, next)
		}
		require.Equal(t, want, slices.Collect(newAttendance(s, s.Step()).all()))
	}
}

func BenchmarkAnomalies(b *testing.B) {
	o := synth.DefaultMinute()
	o.Bars = 2_000_000
	s := o.Series(0)
	closes := &market.Series{Clock: s.Clock, Close: s.Close}
	for b.Loop() {
		Anomalies(closes, nil)
	}
}
