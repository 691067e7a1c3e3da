package load

import (
	"context"
	"errors"
	"math"

	"qtrade/internal/market"
	"qtrade/internal/market/load/layout"
	"qtrade/internal/parallel"
	"qtrade/internal/table"
	"qtrade/internal/vector"
)

// putOffOpens takes the opens out of the plan for a Parquet file, if they serve only the split rule and its rows
// are to be one series as they stand. It returns their column for opensIfGap, or else table.Absent.
func (r *barReader) putOffOpens(file *table.File, found *layout.Layout) int {
	columns := &found.Columns
	forGapsAlone := r.needs(layout.Open, found, columns) && !r.Want.has(Open)
	keepsEveryRow := r.alone && len(found.Tickers) == 0 && !r.leavesRowsUnused() && !r.Lines
	keepsPrices := len(r.Splits) == 0 && found.Scale == 1 && !found.SignedPrices && !found.AtMid
	if file.Groups() == nil || !forGapsAlone || !keepsEveryRow || !keepsPrices {
		return table.Absent
	}
	for role := layout.AdjClose; role <= layout.Symbol; role++ {
		isHarmless := role == layout.Volume || role == layout.DollarVolume || role == layout.Time
		if columns[role] != table.Absent && !isHarmless {
			return table.Absent
		}
	}
	opens := columns[layout.Open]
	columns[layout.Open] = table.Absent
	return opens
}

var errMayHaveGap = errors.New("the bars may have a gap")

// opensIfGap is a fast path that returns no opens if the split rule could find no gap, with them or without.
// The bounds that the file notes for each row group mostly show that, and then its opens stay compressed.
func (r *barReader) opensIfGap(
	ctx context.Context, file *table.File, found *layout.Layout, column int, bars *chunk,
) ([]float64, error) {
	closes, groups := bars.numbers[layout.Close], file.Groups()
	// Only the pages that are written take memory.
	opens := make([]float64, len(closes))
	read := func(i int) error {
		g := groups[i]
		return file.ReadGroup(&found.Plan, g, column, opens[g.Lo:g.Hi])
	}
	err := parallel.Each(ctx, r.workers, len(groups), func(i int) error {
		g := groups[i]
		// The first bar of a group follows the last of the one before.
		first := max(g.Lo-1, 0)
		if !vector.IsRising(bars.times[first:g.Hi]) {
			return errMayHaveGap
		}
		leastOpen, mostOpen := file.Bounds(g, column)
		leastClose, mostClose := file.Bounds(g, found.Columns[layout.Close])
		if isNarrow(min(leastOpen, leastClose, closes[first]), max(mostOpen, mostClose, closes[first])) {
			return nil
		}
		if read(i) != nil || mayHaveGap(opens[first:g.Hi], closes[first:g.Hi]) {
			return errMayHaveGap
		}
		return nil
	})
	if errors.Is(err, errMayHaveGap) {
		return opens, parallel.Each(ctx, r.workers, len(groups), read)
	}
	return nil, err
}

// isNarrow reports whether no two prices within some bounds are a split apart. It is false if either is NaN.
func isNarrow(least, most float64) bool {
	return least > 0 && most >= least && !market.MayBeSplit(most, least) && !market.MayBeSplit(least, most)
}

// mayHaveGap looks at the bars after the first, with their opens and without. A row that lacks a close will be
// left out, which makes neighbours of two others.
func mayHaveGap(opens, closes []float64) bool {
	for _, bars := range [...]market.Series{{Open: opens, Close: closes}, {Close: closes}} {
		for range bars.Gaps() {
			return true
		}
	}
	return !vector.AllAtLeast(closes, math.SmallestNonzeroFloat64)
}
