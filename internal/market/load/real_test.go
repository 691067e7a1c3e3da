package load

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/market/load/layout"
	"qtrade/internal/testkit"
)

func realData(t testing.TB, name string) []string { return []string{testkit.RealData(t, name)} }

// plainCloses reads a gzip file's closes by stamp with the standard library alone.
func plainCloses(t *testing.T, path string) map[string]float64 {
	stored, err := os.Open(path)
	require.NoError(t, err)
	defer stored.Close()
	text, err := gzip.NewReader(stored)
	require.NoError(t, err)
	rows, err := csv.NewReader(text).ReadAll()
	require.NoError(t, err)
	column := slices.IndexFunc(rows[0], func(name string) bool { return layout.Key(name) == "adjclose" })
	if column < 0 {
		column = slices.IndexFunc(rows[0], func(name string) bool { return strings.EqualFold(name, "close") })
	}
	closes := map[string]float64{}
	for _, row := range rows[1:] {
		if value, err := strconv.ParseFloat(row[column], 64); err == nil {
			closes[row[0]] = value
		}
	}
	return closes
}

func TestRealDailyFilesAgreeWithTheStandardLibrary(t *testing.T) {
	paths := slices.Concat(realData(t, "sp500"), realData(t, "*.csv.gz"))
	series, origin := mustBars(t, paths, Options{Want: allFields})
	require.Len(t, series, 598)
	assert.Empty(t, origin.Warnings)
	for i, s := range series {
		// Every tenth file, and all of the rarer layouts.
		source := origin.Sources[slices.IndexFunc(origin.Sources, func(f Source) bool { return filepath.Base(f.Path) == s.Symbol+".csv.gz" })]
		if i%10 != 0 && source.Layout == "Yahoo" {
			continue
		}
		got := map[string]float64{}
		for i, price := range s.Close {
			got[s.Stamp(i)] = price
		}
		require.Equal(t, plainCloses(t, source.Path), got, s.Symbol)
	}
	members, _, err := Members(testkit.RealData(t, "sp500-members.csv"), Options{})
	require.NoError(t, err)
	assert.True(t, members.Of("AAPL").Contain(date(t, "2015-01-02")))
	assert.False(t, members.Of("AAL").Contain(date(t, "2012-01-03")))
}

func TestRealSplitAndRealCrash(t *testing.T) {
	o := Options{Symbols: []string{"AAPL", "OXY"}, Hours: regularHours(t)}
	raw, _ := mustBars(t, realData(t, "minute"), o)
	assert.ErrorContains(t, JumpError(raw[:1], nil), "on 2020-08-31")
	assert.ErrorContains(t, JumpError(raw[1:], nil), "on 2020-03-09")
	var err error
	o.Splits, _, err = ReadSplits(testkit.RealData(t, "minute-splits.csv"), o)
	require.NoError(t, err)
	settled, _ := mustBars(t, realData(t, "minute"), o)
	assert.NoError(t, JumpError(settled, nil))
	assert.Equal(t, raw[0].Close[0]/4, settled[0].Close[0])
	assert.Equal(t, raw[1].Close, settled[1].Close)
}

func TestRealMonthlyFilesAreOneSymbol(t *testing.T) {
	series, _ := mustBars(t, realData(t, "crypto"), Options{})
	require.Equal(t, []string{"FILUSDT"}, symbolsOf(series))
	assert.Equal(t, (31+30+31+30)*24*60, series[0].Len())
}

func TestRealVendorsBars(t *testing.T) {
	for name, want := range map[string]struct {
		bars int
		last string
	}{
		"alpaca": {79, "2026-07-01T21:00:00Z"}, "alpha_vantage": {302, "2018-07-17"}, "binance_futures_header": {302, "2024-10-01T05:01:00Z"},
		"binance_spot_ms": {303, "2021-01-13T14:00:00Z"}, "crsp_monthly": {302, "1983-02-28"}, "cryptodatadownload": {301, "2022-08-20T00:00:00Z"},
		"databento_ohlcv": {268, "2010-06-07T04:34:00Z"}, "dukascopy": {302, "2020-07-17T13:00:00"}, "firstratedata": {302, "2026-01-26T10:37:00"},
		"histdata": {303, "2018-01-01T22:03:00"}, "investing_com": {302, "2024-12-31"}, "kraken_ohlcvt": {303, "2014-08-08"},
		"metatrader4": {303, "2006-10-06"}, "metatrader5": {302, "2021-12-16T04:00:00"}, "nasdaq_com": {302, "2023-04-04"},
		"ninjatrader": {303, "2011-01-03T16:46:00"}, "quandl_wiki": {250, "2012-12-31"}, "stooq_bulk": {302, "1985-11-14"},
		"stooq_web": {302, "2020-07-27"}, "tradingview": {302, "1951-03-19"}, "yahoo_ichart_desc": {302, "2016-04-04"},
		"yahoo_old_null": {296, "2004-06-22"}, "yfinance_multi": {300, "2001-03-12"}, "yfinance_single": {302, "2023-03-17T13:30:00Z"},
	} {
		series, _ := mustBars(t, realData(t, "vendors/"+name), Options{Want: allFields})
		s := series[0]
		require.Equal(t, want.bars, s.Len(), name)
		assert.Equal(t, want.last, s.Stamp(s.Len()-1), name)
		assert.NoError(t, JumpError(series, nil), name)
		outside := 0
		for i := range s.High {
			if min(s.Open[i], s.Close[i]) < s.Low[i]*0.999 || max(s.Open[i], s.Close[i]) > s.High[i]*1.001 {
				outside++
			}
		}
		assert.LessOrEqual(t, outside, 1, "%s: columns taken for one another would put bars outside their range", name)
	}
}

func TestRealBooks(t *testing.T) {
	for name, want := range map[string]struct {
		snapshots, depth int
		about            float64
	}{
		"book/bitstamp*": {29992, 10, 236}, "book/gdax*": {3600, 10, 9200}, "book/AMZN*": {57515, 1, 223},
		"vendors/lobster": {303, 10, 585}, "vendors/databento_mbp10": {302, 10, 234}, "vendors/tardis_book_snapshot": {10, 25, 11650},
	} {
		book, _ := mustBook(t, realData(t, name), Options{})
		assert.Equal(t, []int{want.snapshots, want.depth}, []int{book.Len(), book.Depth}, name)
		assert.InEpsilon(t, want.about, book.Mid(0), 0.01, name)
	}
	// This sample ends before its first bid.
	_, _, err := Book(t.Context(), realData(t, "vendors/tardis_incremental_l2"), Options{})
	assert.ErrorContains(t, err, "(1 one-sided, 0 crossed)")
}
