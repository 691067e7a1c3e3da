package load

import (
	"context"
	"fmt"
	"slices"

	"qtrade/internal/market"
	"qtrade/internal/market/load/layout"
)

// seriesBuilder is one symbol's bars on their way to being a series.
type seriesBuilder struct {
	*loader
	timeline
	symbol string
	// vendor is that of the symbol's first file.
	vendor  *layout.Vendor
	numbers numbers
	others  []otherColumn
	// workers is how many this one symbol may use.
	workers int

	// rising is the times as they were when they were found to rise, if they were.
	rising []int64

	datesOnly bool
	// areTicks says that the rows are single trades or quotes, which may share a time until they are resampled.
	areTicks bool
	// adjusted says that the prices need no splits applied.
	adjusted bool
	// noShares says that volume times price is not money.
	noShares bool
	// delisted says that the last close holds any delisting return, as the file states it.
	delisted bool
	// hasDollarVolume says that it has been worked out, which must be before any price is adjusted.
	hasDollarVolume bool
}

// build makes a symbol's chunks into a series, or nil if it has no bars.
func (l *loader) build(ctx context.Context, symbol string, chunks []chunk, workers int) (*market.Series, error) {
	b, err := l.join(symbol, chunks)
	if err != nil {
		return nil, err
	}
	if err := checkSymbol(symbol); err != nil {
		return nil, fmt.Errorf("%s: %w", b.place(0), err)
	}
	b.workers = workers
	b.delist()
	isClean := b.isClean(ctx)
	if !isClean && b.isSpread() {
		l.warn(warnSpread, symbol, 1)
		return nil, nil
	}
	if !isClean {
		b.blankMarks()
		b.dateMidnights()
		if err := b.dropBadRows(); err != nil {
			return nil, err
		}
	}
	if err := b.settleTimes(); err != nil {
		return nil, err
	}
	if !isClean {
		b.fillBlanks()
	}
	if err := b.adjust(); err != nil {
		return nil, err
	}
	b.keepHours()
	if len(b.times) == 0 {
		l.warn(warnEmpty, symbol, 1)
		return nil, nil
	}
	return b.resampled(b.series()), nil
}

// settleTimes puts the rows in order, and says whether they are daily.
func (b *seriesBuilder) settleTimes() error {
	if !b.datesOnly {
		b.dateMidnights()
	}
	if err := b.putInOrder(); err != nil {
		return err
	}
	if !b.areTicks {
		b.stampStarts()
		b.dateDailyBars()
	}
	return nil
}

func (b *seriesBuilder) keepHours() {
	if !b.datesOnly {
		b.take(b.withinHours(&b.timeline))
	} else if b.Hours != (market.Hours{}) {
		b.warn(warnHoursUnused, b.symbol, 1)
	}
}

// take keeps some rows, in the order given. Nil keeps all.
func (b *seriesBuilder) take(rows []int32) {
	if rows == nil {
		return
	}
	b.timeline.take(rows)
	for role, column := range b.numbers {
		b.numbers[role] = gather(column, rows)
	}
}

// tradingClock returns the clock of the bars, whose days end when --hours do.
func (b *seriesBuilder) tradingClock() market.Clock {
	clock := b.clock(b.zone)
	if !b.datesOnly {
		clock.DayEnd = b.Hours.DayEnd()
	}
	return clock
}

// series returns the columns that were asked for. Others may have been read to work those out.
func (b *seriesBuilder) series() *market.Series {
	n := b.numbers
	s := &market.Series{
		Symbol: b.symbol, Clock: b.tradingClock(),
		Open: n[layout.Open], Close: n[layout.Close],
		Columns: b.otherColumns(), StatesDelisting: b.delisted,
		VolumeIsCount: b.noShares && b.Want.has(DollarVolume|MoneyTraded) && b.hasTrading(),
	}
	s.DatesOnly = b.datesOnly
	s.Jumps = b.findJumps(s)
	s.VolumeIsShares = b.canImplyMoney()
	if !b.hasDollarVolume && !s.VolumeIsShares {
		b.findDollarVolume(nil, b.spareColumn())
	}
	s.DollarVolume = n[layout.DollarVolume]
	if b.areTicks {
		// Resampling takes the first, the highest and the lowest of these.
		n[layout.Open] = s.Close
		n[layout.High] = s.Close
		n[layout.Low] = s.Close
	}
	s.Open = nil
	if b.Want.has(Open) {
		s.Open = n[layout.Open]
	}
	wantsRange := b.Want.has(HighLow) || b.Want.has(NoRange) && (b.datesOnly || int64(b.Resample) >= market.Day)
	if wantsRange && n[layout.High] != nil && n[layout.Low] != nil {
		s.High, s.Low = n[layout.High], n[layout.Low]
	}
	s.NoRange = b.noRange()
	if b.Want.has(Volume) {
		s.Volume = n[layout.Volume]
	}
	if b.Want.has(Price) {
		s.Price = n[layout.Unadjusted]
	}
	if b.Want.has(Quotes) {
		s.Bid, s.Ask = usableQuotes(n[layout.Bid], n[layout.Ask])
	}
	if b.Lines {
		s.Places = b.places()
	}
	return s
}

// spareColumn returns the opens if they were read only to find the jumps. Reusing memory costs less than getting it.
// It leaves alone those that recycleOpens takes.
func (b *seriesBuilder) spareColumn() []float64 {
	if b.Want.has(Open) || !b.Want.has(DollarVolume) {
		return nil
	}
	return b.numbers[layout.Open]
}

func (b *seriesBuilder) resampled(s *market.Series) *market.Series {
	if b.datesOnly && b.Resample > 0 && int64(b.Resample) < market.Day {
		b.warn(warnResampleUnused, b.symbol, 1)
	}
	s = resampleBars(s, b.Resample, b.Hours)
	if slices.Equal(s.Price, s.Close) {
		s.Price = nil
	}
	return s
}
