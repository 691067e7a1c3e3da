package load

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"qtrade/internal/market"
	"qtrade/internal/testkit"
)

const allFields = Open | HighLow | Volume

type files = map[string]string

// folder saves files in a new temporary folder, and returns it as a list of paths.
func folder(t testing.TB, contents files) []string {
	dir := t.TempDir()
	for name, text := range contents {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return []string{dir}
}

func file(t testing.TB, text string) []string { return []string{testkit.WriteFile(t, "X.csv", text)} }

func mustBars(t testing.TB, paths []string, o Options) ([]*market.Series, Origin) {
	t.Helper()
	series, origin, err := Bars(t.Context(), paths, o)
	require.NoError(t, err)
	return series, origin
}

func mustSeries(t testing.TB, text string, o Options) *market.Series {
	t.Helper()
	series, _ := mustBars(t, file(t, text), o)
	require.Len(t, series, 1)
	return series[0]
}

func mustBook(t testing.TB, paths []string, o Options) (*market.Book, Origin) {
	t.Helper()
	book, origin, err := Book(t.Context(), paths, o)
	require.NoError(t, err)
	return book, origin
}

func stamps(c market.Clock) []string {
	all := make([]string, c.Len())
	for i := range all {
		all[i] = c.Stamp(i)
	}
	return all
}

func symbolsOf(series []*market.Series) (symbols []string) {
	for _, s := range series {
		symbols = append(symbols, s.Symbol)
	}
	return symbols
}

func date(t testing.TB, text string) market.Date {
	d, err := market.ParseDate(text)
	require.NoError(t, err)
	return d
}

func gzipped(t testing.TB, text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.String()
}

func zstandard(t testing.TB, text string) string {
	w, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	require.NoError(t, err)
	return string(w.EncodeAll([]byte(text), nil))
}

func zipped(t testing.TB, contents files) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		member, err := w.Create(name)
		require.NoError(t, err)
		_, err = member.Write([]byte(contents[name]))
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return out.String()
}

const (
	longHeader = "timestamp,symbol,open,high,low,close,volume\n"
	bookHeader = "timestamp,bid_price_1,bid_size_1,ask_price_1,ask_size_1,bid_price_2,bid_size_2,ask_price_2,ask_size_2\n"
)

// longRows returns seeded rows for longHeader: each symbol in turn, at each of a number of times.
func longRows(symbols, times int, step time.Duration) []string {
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]string, 0, symbols*times)
	for i := range times {
		when := time.Date(2015, 1, 5, 0, 0, 0, 0, time.UTC).Add(time.Duration(i) * step).Format(time.RFC3339)
		if step >= 24*time.Hour {
			when = when[:len(time.DateOnly)]
		}
		for s := range symbols {
			price := 100 + 10*random.Float64()
			rows = append(rows, fmt.Sprintf("%s,S%03d,%.2f,%.2f,%.2f,%.2f,%d\n", when, s, price, price+1, price-1, price+0.5, random.IntN(1e6)))
		}
	}
	return rows
}

func longFile(rows []string) string { return longHeader + strings.Join(rows, "") }
