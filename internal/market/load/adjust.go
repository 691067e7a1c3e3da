package load

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"qtrade/internal/market"
	"qtrade/internal/market/load/layout"
)

// An overnight gap past these ratios may be a split.
const (
	jumpUp   = 1.8
	jumpDown = 1.4
)

// Split says that from Date on there are Ratio shares for each one before. A ratio of 1 marks a real move.
type Split struct {
	Date  market.Date
	Ratio float64
}

// Splits holds each symbol's splits, oldest first.
type Splits map[string][]Split

// adjust carries the prices over splits and dividends, by the file's own columns or else by the declared splits.
func (d *draft) adjust() error {
	closes, adjusted := d.numbers[layout.Close], d.adjustedCloses()
	if adjusted != nil {
		for _, prices := range d.numbers[:layout.Close] {
			for i := range prices {
				prices[i] *= adjusted[i] / closes[i]
			}
		}
		d.numbers[layout.Close] = adjusted
	}
	changed := d.applySplits() || adjusted != nil
	for _, prices := range d.numbers[:layout.AdjClose] {
		for i := 0; changed && i < len(prices); i++ {
			if !(prices[i] > 0 && prices[i] <= math.MaxFloat64) {
				return fmt.Errorf("%s: once adjusted, a price is %v", d.place(i), prices[i])
			}
		}
	}
	return nil
}

// adjustedCloses returns the adjusted closes that the file has or implies, or nil.
func (d *draft) adjustedCloses() []float64 {
	closes, returns, factors := d.numbers[layout.Close], d.numbers[layout.Return], d.numbers[layout.Factor]
	if d.numbers[layout.AdjClose] != nil || returns == nil && factors == nil {
		return d.numbers[layout.AdjClose]
	}
	adjusted, factor := slices.Clone(closes), 1.0
	for i := len(factors) - 1; i >= 0; i-- {
		if factors[i] > 0 {
			factor = factors[i]
		}
		adjusted[i] /= factor
	}
	// Returns are chained back from the last price. Where one is missing, the prices stand in.
	unchained := slices.Clone(adjusted)
	for i := len(returns) - 1; i > 0; i-- {
		if returns[i] > -1 {
			adjusted[i-1] = adjusted[i] / (1 + returns[i])
		} else {
			adjusted[i-1] = adjusted[i] * unchained[i-1] / unchained[i]
		}
	}
	return adjusted
}

// applySplits reports whether it changed anything.
func (d *draft) applySplits() (changed bool) {
	splits := d.Splits[d.symbol]
	if len(splits) == 0 {
		return false
	}
	clock := d.clock(d.zone)
	for _, split := range splits {
		before := clock.Search(split.Date)
		if split.Ratio == 1 || before == 0 {
			continue
		}
		if d.adjusted {
			d.warn(warnSplitUnused, d.symbol, 1)
			continue
		}
		changed = true
		for _, prices := range d.numbers[:layout.AdjClose] {
			for i := range min(before, len(prices)) {
				prices[i] /= split.Ratio
			}
		}
		volumes := d.numbers[layout.Volume]
		for i := range min(before, len(volumes)) {
			volumes[i] *= split.Ratio
		}
	}
	return changed
}

// findJumps lists the overnight gaps that may be splits and that nothing has settled.
func (d *draft) findJumps(s *market.Series) (jumps []market.Jump) {
	if d.adjusted || d.Adjusted || d.spans[0].vendor.NeverCloses {
		return nil
	}
	firsts := s.Open
	if firsts == nil {
		firsts = s.Close
	}
	for i, before := range s.Close[:len(s.Close)-1] {
		after := firsts[i+1]
		if after <= before*jumpUp && after*jumpDown >= before {
			continue
		}
		eve, date := s.Date(i), s.Date(i+1)
		declared := slices.IndexFunc(d.Splits[d.symbol], func(split Split) bool { return eve < split.Date && split.Date <= date })
		if declared >= 0 && d.Splits[d.symbol][declared].Ratio != 1 {
			d.warn(warnSplitMisfit, d.symbol, 1)
		}
		if declared < 0 && eve != date {
			jumps = append(jumps, market.Jump{Date: date, Before: before, After: after, Place: d.place(i + 1)})
		}
	}
	if len(jumps) > 0 && neverCloses(&s.Clock) {
		return nil
	}
	return jumps
}

// neverCloses reports whether there are bars on both days of most weekends, and of two at least.
func neverCloses(clock *market.Clock) bool {
	dates, _ := clock.Days()
	weekends := 0
	for i := 1; i < len(dates); i++ {
		if dates[i].Weekday() == time.Sunday && dates[i-1] == dates[i]-1 {
			weekends++
		}
	}
	return weekends >= 2 && 2*weekends > int(dates[len(dates)-1]-dates[0])/7
}

// JumpError returns nil, or an error that lists every unsettled jump that a run would use. A nil used takes all.
func JumpError(series []*market.Series, used func(symbol string, date market.Date) bool) error {
	var rows []string
	for _, s := range series {
		for _, jump := range s.Jumps {
			if used == nil || used(s.Symbol, jump.Date) {
				rows = append(rows, fmt.Sprintf("\n  %s: %s went from %.6g to %.6g on %s (x%.3g)",
					jump.Place, s.Symbol, jump.Before, jump.After, jump.Date, jump.After/jump.Before))
			}
		}
	}
	if rows == nil {
		return nil
	}
	subject := "an overnight gap may be a split or a real move"
	if len(rows) > 1 {
		subject = fmt.Sprintf("%d overnight gaps may be splits or real moves", len(rows))
	}
	return errors.New(subject + "; settle each with a row of symbol,date,ratio in --splits FILE (new shares per old, 1 for a real move), " +
		"or give --adjusted if the prices already are:" + strings.Join(rows, ""))
}
