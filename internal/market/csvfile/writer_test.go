package csvfile

import (
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"qtrade/internal/market"
	"qtrade/internal/market/synth"
)

func TestBatchesKeepTheOrderOfTimeAndSeries(t *testing.T) {
	series := []*market.Series{{Clock: market.Clock{Time: []int64{2, 3, 9}}}, {}, {Clock: market.Clock{Time: []int64{1, 3}}}}
	var rows []barRow
	for batch := range byTime(series, 2) {
		rows = slices.Concat(rows, batch)
	}
	require.Equal(t, []barRow{{2, 0}, {0, 0}, {0, 1}, {2, 1}, {0, 2}}, rows)
}

func BenchmarkWriteBars(b *testing.B) {
	o := synth.DefaultMinute()
	o.Symbols = 20
	series := synth.Minute(o)
	for b.Loop() {
		require.NoError(b, NewWriter(io.Discard, 1).WriteBars(b.Context(), series))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*o.Symbols*series[0].Len()), "ns/bar")
}
