package market

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const anHour = int64(time.Hour)

func TestStampsKeepTheFormOfTheData(t *testing.T) {
	times := []int64{Day + anHour, 2*Day + 5e8}
	for want, c := range map[[2]string]Clock{
		{"1970-01-02", "1970-01-03"}:                                 {Time: times, DatesOnly: true},
		{"1970-01-02T01:00:00", "1970-01-03T00:00:00.5"}:             {Time: times},
		{"1970-01-02T01:00:00Z", "1970-01-03T00:00:00.5Z"}:           {Time: times, Offsets: []Offset{{}}},
		{"1970-01-01T20:00:00-05:00", "1970-01-03T05:30:00.5+05:30"}: {Time: times, Offsets: []Offset{{2 * Day, -18000}, {times[1], 19800}}},
	} {
		assert.Equal(t, want, [2]string{c.Stamp(0), c.Stamp(1)})
	}
}

func TestDaysAndSpansAgreeWithALookAtEveryRow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, step := range []int64{anHour, Day, 5 * Day} {
		c := Clock{Time: []int64{-3 * Day}, Offsets: []Offset{{Seconds: -18000}}}
		for i := range 500 {
			c.Time = append(c.Time, c.Time[i]+random.Int64N(step))
		}
		dates, last := c.Days()
		for k, first := 0, 0; k < len(dates); k, first = k+1, last[k]+1 {
			for i := first; i <= last[k]; i++ {
				require.Equal(t, dates[k], c.Date(i))
			}
			lo, hi := c.Span(dates[k], dates[k])
			require.Equal(t, []int{first, last[k] + 1}, []int{lo, hi})
		}
		assert.Equal(t, c.Len()-1, last[len(last)-1])
		lo, hi := c.Span(Latest, Earliest)
		assert.Equal(t, lo, hi)
	}
}

func TestSlicesKeepColumnsInStep(t *testing.T) {
	s := &Series{Symbol: "A", Clock: Clock{Time: []int64{1, 2, 3}}, Close: []float64{4, 5, 6}, Volume: []float64{7, 8, 9}}
	assert.Equal(t, &Series{Symbol: "A", Clock: Clock{Time: []int64{2}}, Close: []float64{5}, Volume: []float64{8}}, s.Slice(1, 2))
	b := &Book{Clock: Clock{Time: []int64{1, 2}}, Depth: 2, Levels: []Level{{9, 1, 11, 1}, {8, 1, 12, 1}, {19, 1, 22, 1}, {18, 1, 23, 1}}}
	assert.Equal(t, b.At(1), b.Slice(1, 2).Levels)
	assert.Equal(t, 20.5, b.Slice(1, 2).Mid(0))
}
