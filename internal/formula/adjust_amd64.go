//go:build !purego

package formula

import "math"

// tileTotals and tileAdjustments have a field for each of those of totals and adjustment.
type (
	tileTotals      struct{ origin, count, sum, size tileRow }
	tileAdjustments struct{ origin, shift, divisor, noise tileRow }
)

// adjustTile takes all of a tile's times side by side, in vectors, or else reports that it cannot.
func adjustTile(values []tileRow, by func(totals) adjustment) bool {
	if !hasVectors || len(values) == 0 {
		return false
	}
	var t tileTotals
	for time := range tileTimes {
		t.origin[time] = undefined
		for i := 0; i < len(values) && math.IsNaN(t.origin[time]); i++ {
			t.origin[time] = values[i][time]
		}
	}
	totalAVX2(&t, values)
	var all tileAdjustments
	for time := range tileTimes {
		a := by(totals{t.origin[time], t.count[time], t.sum[time], t.size[time]})
		all.origin[time] = a.origin
		all.shift[time] = a.shift
		all.divisor[time] = a.divisor
		all.noise[time] = a.noise
	}
	adjustAVX2(&all, values)
	return true
}

// totalAVX2 is totalsOf for the defined values of each time, given their origins.
//
//go:noescape
func totalAVX2(t *tileTotals, values []tileRow)

//go:noescape
func adjustAVX2(a *tileAdjustments, values []tileRow)
