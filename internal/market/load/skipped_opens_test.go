package load

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"
)

type storedBar struct {
	Time   time.Time `parquet:"timestamp,timestamp"`
	Open   float64   `parquet:"open"`
	Close  float64   `parquet:"close"`
	Volume float64   `parquet:"volume"`
}

const barsInGroup = 8

func steadyBars(count int) []storedBar {
	bars := make([]storedBar, count)
	for i := range bars {
		// A bar a week, so that every move is overnight and the market is not one that never closes.
		bars[i] = storedBar{time.Date(2020, 1, 6+7*i, 0, 0, 0, 0, time.UTC), 100, 101, 50}
	}
	return bars
}

func parquetOf(t *testing.T, bars []storedBar) []string {
	path := filepath.Join(t.TempDir(), "X.parquet")
	require.NoError(t, parquet.WriteFile(path, bars, parquet.MaxRowsPerRowGroup(barsInGroup)))
	return []string{path}
}

func TestSkippingOpensFindsTheSameJumps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	withJumps := 0
	for range 400 {
		bars := steadyBars(4 * barsInGroup)
		for range random.IntN(4) {
			// Half of the changes are at the edges of groups.
			row := random.IntN(len(bars))
			if random.IntN(2) == 0 {
				row = barsInGroup*(1+random.IntN(3)) - random.IntN(2)
			}
			factor := []float64{0.5, 0.7, 0.8, 1.3, 2}[random.IntN(5)]
			switch random.IntN(6) {
			case 0:
				bars[row].Open *= factor
			case 1:
				bars[row].Close *= factor
			case 2:
				bars[row].Open = math.NaN()
			case 3:
				bars[row].Close = math.NaN()
			case 4:
				bars[0], bars[row] = bars[row], bars[0]
			default:
				for later := row; later < len(bars); later++ {
					bars[later].Open *= factor
					bars[later].Close *= factor
				}
			}
		}
		paths := parquetOf(t, bars)
		plain, _ := mustBars(t, paths, Options{Want: Open})
		fast, _ := mustBars(t, paths, Options{})
		require.Equal(t, plain[0].Jumps, fast[0].Jumps)
		require.Equal(t, plain[0].Close, fast[0].Close)
		withJumps += min(len(plain[0].Jumps), 1)
	}
	require.Greater(t, withJumps, 100)
}

func TestOpensThatCannotHoldAGapAreNotRead(t *testing.T) {
	paths := parquetOf(t, steadyBars(2*barsInGroup))
	stored, err := os.OpenFile(paths[0], os.O_RDWR, 0)
	require.NoError(t, err)
	defer stored.Close()
	info, err := stored.Stat()
	require.NoError(t, err)
	file, err := parquet.OpenFile(stored, info.Size())
	require.NoError(t, err)
	opens := file.Metadata().RowGroups[1].Columns[1].MetaData
	_, err = stored.WriteAt(make([]byte, opens.TotalCompressedSize), opens.DataPageOffset)
	require.NoError(t, err)

	series, _ := mustBars(t, paths, Options{})
	require.Equal(t, 2*barsInGroup, series[0].Len())
	_, _, err = Bars(t.Context(), paths, Options{Want: Open})
	require.ErrorContains(t, err, "damaged")
}
