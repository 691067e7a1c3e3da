package load

import (
	"math"
	"slices"

	"qtrade/internal/market"
	"qtrade/internal/market/load/layout"
	"qtrade/internal/table"
	"qtrade/internal/vector"
)

// countsNoShares reports whether a file's volume cannot be turned into money: its vendor counts ticks or contracts,
// or the file has a column for the money traded and leaves it blank.
func (p *chunk) countsNoShares() bool {
	stated := p.numbers[layout.DollarVolume]
	return p.vendor.Volume == layout.NotShares || stated != nil && !slices.ContainsFunc(stated, isNumber)
}

// hasTrading reports whether any bar has volume. An index often has a column of zeros.
func (b *seriesBuilder) hasTrading() bool {
	return slices.ContainsFunc(b.numbers[layout.Volume], func(volume float64) bool { return volume > 0 })
}

// canImplyMoney reports whether the money traded will be the series' volume times its close, and may be left at that.
func (b *seriesBuilder) canImplyMoney() bool {
	isEnough := b.Want.has(MoneyTraded) && b.Want.has(Volume) && !b.Want.has(DollarVolume)
	mergesBars := b.Resample > 0 && (!b.datesOnly || int64(b.Resample) > market.Day)
	return isEnough && !mergesBars && !b.hasDollarVolume && b.numbers[layout.DollarVolume] == nil &&
		!b.noShares && b.hasTrading() && b.sharesInLot() == 1
}

// findDollarVolume fills in the money traded where the file does not state it. The prices must be as written.
// adjusted may be nil, and so may spare, a column that is done with.
func (b *seriesBuilder) findDollarVolume(adjusted, spare []float64) {
	b.hasDollarVolume = true
	volumes, stated := b.numbers[layout.Volume], b.numbers[layout.DollarVolume]
	if !b.Want.has(DollarVolume|MoneyTraded) || b.noShares {
		b.numbers[layout.DollarVolume] = nil
		return
	}
	if !b.hasTrading() && stated == nil {
		return
	}
	money := spare
	if spare == nil || volumes == nil {
		money = make([]float64, len(b.times))
	}
	lot := b.sharesInLot()
	closes := b.numbers[layout.Close]
	// Most of the time goes on being given the memory, which workers can share.
	inParts(b.workers, len(volumes), func(lo, hi int) {
		part := money[lo:hi]
		if spare == nil {
			table.Prefault(part)
		}
		vector.Products(part, volumes[lo:hi], closes[lo:hi], lot)
	})
	if adjusted != nil && volumes != nil {
		splits := impliedSplits(b.numbers[layout.Close], adjusted)
		if isVolumeAdjusted(volumes, splits, b.vendor.Volume) {
			undoSteps(money, splits)
		}
	}
	for i, value := range stated {
		if value >= 0 {
			money[i] = value
		}
	}
	b.numbers[layout.DollarVolume] = money
}

// sharesInLot returns the shares in one unit of the vendor's volume.
func (b *seriesBuilder) sharesInLot() float64 {
	const shortestMonth = 25 * market.Day
	if clock := b.clock(nil); b.vendor.MonthlyLot > 0 && int64(clock.Step()) >= shortestMonth {
		return b.vendor.MonthlyLot
	}
	return max(b.vendor.Lot, 1)
}

// impliedSplits finds the steps in the ratio of close to adjusted close, and tells splits from dividends by their
// size. A step that is large, or near a usual ratio, is a split.
func impliedSplits(closes, adjusted []float64) (splits []priceStep) {
	const least, certain, tolerance = 1.2, 1.75, 0.015
	for i := 1; i < len(closes); i++ {
		ratio := closes[i-1] * adjusted[i] / (adjusted[i-1] * closes[i])
		if size(ratio) < least {
			continue
		}
		isNear := func(usual float64) bool { return math.Abs(size(ratio)/usual-1) < tolerance }
		if size(ratio) >= certain || slices.ContainsFunc([]float64{5. / 4, 4. / 3, 7. / 5, 3. / 2, 5. / 3}, isNear) {
			splits = append(splits, priceStep{i, ratio})
		}
	}
	return splits
}

// isVolumeAdjusted weighs two accounts of the volume around splits: as traded, it steps by the ratio,
// and once adjusted it does not step. What the vendor usually does decides a close case.
func isVolumeAdjusted(volumes []float64, splits []priceStep, basis layout.VolumeBasis) bool {
	const (
		window = 60
		// noise is the usual change in the logarithm of median volume from one window to the next.
		noise = 0.25
		// usualOdds is the logarithm of the odds that a vendor kept to its habit.
		usualOdds = 2
	)
	if basis == layout.AsTraded {
		return false
	}
	logOdds := 0.0
	if basis == layout.UsuallyAdjusted {
		logOdds = usualOdds
	}
	for _, split := range splits {
		before := median(volumes[max(0, split.row-window):split.row])
		after := median(volumes[split.row:min(len(volumes), split.row+window)])
		if before > 0 && after > 0 {
			step, unexplained := math.Log(after/before), math.Log(after/before/split.ratio)
			logOdds += (float64(unexplained*unexplained) - float64(step*step)) / (2 * noise * noise)
		}
	}
	return logOdds > 0
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
