package load

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/market"
)

func regularHours(t *testing.T) market.Hours {
	hours, err := market.ParseHours("09:30-16:00")
	require.NoError(t, err)
	return hours
}

func TestHoursFollowDaylightSaving(t *testing.T) {
	text := "timestamp,close\n2024-03-08T14:29:00Z,1\n2024-03-08T14:30:00Z,1\n2024-03-11T13:29:00Z,1\n2024-03-11T13:30:00Z,1\n2024-03-11T20:00:00Z,1\n"
	s := mustSeries(t, text, Options{Zone: "America/New_York", Hours: regularHours(t)})
	assert.Equal(t, []string{"2024-03-08T09:30:00-05:00", "2024-03-11T09:30:00-04:00"}, stamps(s.Clock))
}

func TestABarsDayIsItsDateAsWritten(t *testing.T) {
	text := "timestamp,close\n2024-01-02T19:30:00-05:00,1\n2024-01-02T19:31:00-05:00,1\n"
	assert.Equal(t, date(t, "2024-01-02"), mustSeries(t, text, Options{}).Date(0))
	assert.Equal(t, date(t, "2024-01-03"), mustSeries(t, text, Options{Zone: "UTC"}).Date(0))
	assert.Equal(t, "2024-01-02", mustSeries(t, "date,close\n2024-01-02,1\n", Options{Zone: "America/New_York"}).Stamp(0))
}

func TestTheUnitOfEpochsMayChange(t *testing.T) {
	s := mustSeries(t, "open_time,close\n1735689599000,1\n1735689600000000,1\n", Options{})
	assert.Equal(t, []string{"2024-12-31T23:59:59Z", "2025-01-01T00:00:00Z"}, stamps(s.Clock))
}

func TestMonthlyFilesJoinWithOrWithoutAHeader(t *testing.T) {
	const header = "open_time,open,high,low,close,volume,close_time,quote_volume,count,taker_buy_volume,taker_buy_quote_volume,ignore\n"
	series, _ := mustBars(t, folder(t, files{
		"XY-1m-2024-12.csv": "1735689540000,1,2,1,2,5,1735689599999,1,1,1,1,0\n",
		"XY-1m-2025-01.csv": header + "1735689600000000,2,3,2,3,5,1735689659999999,1,1,1,1,0\n",
	}), Options{})
	require.Equal(t, []string{"XY"}, symbolsOf(series))
	assert.Equal(t, []float64{2, 3}, series[0].Close)
}

func TestNoRowIsLeftOutSilently(t *testing.T) {
	series, origin := mustBars(t, file(t, "date,symbol,open,close,volume\n"+
		"2024-01-02,A,1,1,1\n2024-01-02,A,1,1,1\n2024-01-03,A,null,null,null\n2024-01-04,A,,1.1,\n2024-01-02,a,1,1,1\n"), Options{Want: allFields})
	assert.Equal(t, [][]float64{{1, 1.1}, {1, 0}}, [][]float64{series[0].Open, series[0].Volume})
	assert.ElementsMatch(t, []string{
		string(warnDuplicate) + ": 1 (A)", string(warnNoClose) + ": 1 (A)", string(warnFilledPrice) + ": 1 (A)",
		string(warnFilledVolume) + ": 1 (A)", string(warnLetterCase) + ": 2 (A, a)",
	}, origin.Warnings)
}

func TestResampling(t *testing.T) {
	text := "time,open,high,low,close,volume\n2024-01-05 09:31,10,12,9,11,1\n2024-01-05 09:34,11,13,10,12,2\n2024-01-05 09:35,12,12,8,9,4\n2024-01-08 09:30,9,9,9,9,8\n"
	s := mustSeries(t, text, Options{Want: allFields, Resample: 5 * time.Minute})
	assert.Equal(t, []string{"2024-01-05T09:30:00", "2024-01-05T09:35:00", "2024-01-08T09:30:00"}, stamps(s.Clock))
	assert.Equal(t, [][]float64{{10, 12, 9}, {13, 12, 9}, {9, 8, 9}, {12, 9, 9}, {3, 4, 8}}, [][]float64{s.Open, s.High, s.Low, s.Close, s.Volume})
	for _, days := range []time.Duration{1, 7} {
		s = mustSeries(t, text, Options{Want: Volume, Resample: days * 24 * time.Hour})
		assert.Equal(t, []string{"2024-01-05", "2024-01-08"}, stamps(s.Clock))
		assert.Equal(t, []float64{7, 8}, s.Volume)
	}
}

func collect(t *testing.T, paths []string, o Options) ([]*market.Series, Origin) {
	var (
		lock sync.Mutex
		all  []*market.Series
	)
	origin, err := EachSeries(t.Context(), paths, o, func(s *market.Series) error {
		lock.Lock()
		defer lock.Unlock()
		all = append(all, s)
		return nil
	})
	require.NoError(t, err)
	slices.SortFunc(all, func(a, b *market.Series) int { return strings.Compare(a.Symbol, b.Symbol) })
	return all, origin
}

func TestOrderAndWorkersChangeNothing(t *testing.T) {
	rows := append(longRows(20, 2500, time.Minute), "2015-01-04T00:00:00Z,S003,,,,,\n")
	rows = append(rows, rows[7])
	want, wantOrigin := mustBars(t, file(t, longFile(rows)), Options{Want: allFields, Workers: 1})
	require.Len(t, wantOrigin.Warnings, 2)
	random := rand.New(rand.NewPCG(3, 4))
	for _, parts := range []int{1, 2, 7} {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		contents := files{}
		for part := range slices.Chunk(rows, len(rows)/parts+1) {
			if text := longFile(part); len(contents)%2 == 0 {
				contents[fmt.Sprint(len(contents), ".csv")] = text
			} else {
				contents[fmt.Sprint(len(contents), ".csv.gz")] = gzipped(t, text)
			}
		}
		paths, err := filepath.Glob(filepath.Join(folder(t, contents)[0], "*"))
		require.NoError(t, err)
		random.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
		got, origin := mustBars(t, paths, Options{Want: allFields, Workers: 8})
		assert.Equal(t, want, got)
		assert.Equal(t, wantOrigin.Warnings, origin.Warnings)
		got, origin = collect(t, paths, Options{Want: allFields, Workers: 3})
		assert.Equal(t, want, got)
		assert.Equal(t, wantOrigin.Warnings, origin.Warnings)
	}
}

func TestTheHashIsOfTheStoredBytes(t *testing.T) {
	text := longFile(longRows(10, 2500, time.Minute))
	_, mapped := mustBars(t, file(t, text), Options{Hash: true})
	_, streamed := mustBars(t, []string{"-"}, Options{Hash: true, Stdin: strings.NewReader(text)})
	_, changed := mustBars(t, file(t, text+"\n"), Options{Hash: true})
	assert.Equal(t, Source{"stdin", "bars", int64(len(text)), 25000, mapped.Sources[0].Hash}, streamed.Sources[0])
	assert.NotEqual(t, mapped.Sources[0].Hash, changed.Sources[0].Hash)
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestASparsePanelTakesMemoryByItsRows(t *testing.T) {
	const symbols = 10_000
	var text strings.Builder
	text.WriteString("date,symbol,close\n")
	for i := range symbols {
		fmt.Fprintf(&text, "%s,S%d,1\n%s,S%[2]d,1\n", market.Date(2*i), i, market.Date(2*i+1))
	}
	paths := file(t, text.String())
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	series, _ := mustBars(t, paths, Options{})
	runtime.ReadMemStats(&after)
	assert.Len(t, series, symbols)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(64<<20), "a full grid of closes would take 1.6 GB")
}

func TestEachSeriesHoldsFewSymbols(t *testing.T) {
	const symbols, bars = 60, 5000
	text, contents := longFile(longRows(1, bars, time.Minute)), files{}
	for i := range symbols {
		contents[fmt.Sprintf("F%d.csv", i)] = strings.ReplaceAll(text, "S000", fmt.Sprint("S", i))
	}
	paths := folder(t, contents)
	var held []int
	_, err := EachSeries(t.Context(), paths, Options{Want: allFields, Workers: 1}, func(*market.Series) error {
		held = append(held, liveBytes())
		return nil
	})
	require.NoError(t, err)
	require.Len(t, held, symbols)
	assert.Less(t, slices.Max(held)-held[0], symbols*bars*48/4)
}
