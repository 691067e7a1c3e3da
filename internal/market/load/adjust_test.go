package load

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/market"
)

const twoForOne = "date,open,close,volume\n2024-01-02,100,100,10\n2024-01-03,50,50,20\n"

func TestADeclaredSplitMovesNoValue(t *testing.T) {
	for _, symbol := range []string{"X", "x"} {
		s := mustSeries(t, twoForOne, Options{Want: allFields, Splits: Splits{symbol: {{date(t, "2024-01-03"), 2}}}})
		assert.Equal(t, [][]float64{{50, 50}, {50, 50}, {20, 20}}, [][]float64{s.Open, s.Close, s.Volume})
		assert.Empty(t, s.Jumps)
	}
}

func TestAnUndeclaredSplitStopsARunThatUsesIt(t *testing.T) {
	paths := file(t, twoForOne)
	series, _ := mustBars(t, paths, Options{})
	err := JumpError(series, nil)
	assert.ErrorContains(t, err, paths[0]+":3: X went from 100 to 50 on 2024-01-03")
	assert.ErrorContains(t, err, "--splits FILE")
	assert.NoError(t, JumpError(series, func(string, market.Date) bool { return false }))
	for _, o := range []Options{{Adjusted: true}, {Splits: Splits{"X": {{date(t, "2024-01-03"), 1}}}}} {
		s := mustSeries(t, twoForOne, o)
		assert.Equal(t, []float64{100, 50}, s.Close)
		assert.Empty(t, s.Jumps)
	}
}

func TestWhichGapsMayBeSplits(t *testing.T) {
	for open, jumps := range map[float64]int{179: 0, 181: 1, 72: 0, 71: 1} {
		assert.Len(t, mustSeries(t, fmt.Sprintf("date,open,close\n2024-01-02,100,100\n2024-01-03,%v,100\n", open), Options{}).Jumps, jumps, open)
	}
	assert.Empty(t, mustSeries(t, "time,close\n2024-01-02 10:00,100\n2024-01-02 15:00,50\n", Options{}).Jumps, "within a day")
	always := "date,close\n"
	for day := 1; day <= 21; day++ {
		always += fmt.Sprintf("2024-01-%02d,%d\n", day, 100+day/10*200)
	}
	assert.Empty(t, mustSeries(t, always, Options{}).Jumps, "a market that never closes")
	series, _ := mustBars(t, folder(t, files{"a_us_d.csv": "date,open,high,low,close\n2024-01-02,9,9,9,9\n2024-01-03,1,1,1,1\n", "b_d.csv": twoForOne}), Options{})
	assert.Empty(t, series[0].Jumps, "a vendor that adjusts")
	assert.Len(t, series[1].Jumps, 1)
}

func TestASplitInANightThatUTCPutsWithinOneDate(t *testing.T) {
	text := "time,close\n2024-01-02T23:59:00Z,100\n2024-01-03T00:59:00Z,100\n2024-01-03T09:00:00Z,25\n2024-01-03T14:30:00Z,25\n"
	require.Len(t, mustSeries(t, text, Options{}).Jumps, 1)
	for _, zone := range []string{"", "America/New_York"} {
		s := mustSeries(t, text, Options{Zone: zone, Splits: Splits{"X": {{date(t, "2024-01-03"), 4}}}})
		assert.Equal(t, []float64{25, 25, 25, 25}, s.Close, zone)
		assert.Empty(t, s.Jumps)
	}
}

func TestADividendIsCountedOnce(t *testing.T) {
	paths := file(t, "date,open,close,adj close\n2024-01-02,50,100,98\n2024-01-03,98,98,98\n")
	series, origin := mustBars(t, paths, Options{Want: Open, Splits: Splits{"X": {{date(t, "2024-01-03"), 2}}}})
	assert.Equal(t, [][]float64{{49, 98}, {98, 98}}, [][]float64{series[0].Open, series[0].Close})
	assert.Equal(t, []string{string(warnSplitUnused) + ": 1 (X)"}, origin.Warnings)
}

func TestARatioTheWrongWayRoundIsNamed(t *testing.T) {
	_, origin := mustBars(t, file(t, twoForOne), Options{Splits: Splits{"X": {{date(t, "2024-01-03"), 0.5}}}})
	assert.Equal(t, []string{string(warnSplitMisfit) + ": 1 (X)"}, origin.Warnings)
}
