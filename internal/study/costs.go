package study

import (
	"fmt"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/market"
	"qtrade/internal/market/load"
	"qtrade/internal/metrics"
	"qtrade/internal/prose"
	"qtrade/internal/settings"
)

// frictionParts lists the figures that only a net account has, by CSV column.
// The columns fee_bps and half_spread_bps hold the settings.
var frictionParts = []Part[backtest.Frictions]{
	{"rate_bps", "Cost a trade", BasisPoints, func(f *backtest.Frictions) metrics.Figure { return f.RateBps }},
	{"paid_fee_bps", "Fee", BasisPoints, func(f *backtest.Frictions) metrics.Figure { return f.FeeBps }},
	{"paid_half_spread_bps", "Half spread", BasisPoints,
		func(f *backtest.Frictions) metrics.Figure { return f.HalfSpreadBps }},
	{"impact_bps", "Impact", BasisPoints, func(f *backtest.Frictions) metrics.Figure { return f.ImpactBps }},
	{"participation", "Participation", Fraction, func(f *backtest.Frictions) metrics.Figure { return f.Participation }},
	{"capacity", "Capacity", Money, func(f *backtest.Frictions) metrics.Figure { return f.Capacity }},
}

func frictionsOf(r *Row) *backtest.Frictions {
	if r.Net == nil {
		return nil
	}
	return r.Net.Frictions
}

// PaidBps returns a run's flat rate, or else the mean of the rates that it paid.
func (r *Row) PaidBps() float64 {
	if r.Settings.HasFlatCost() {
		return r.Settings.CostBps
	}
	return r.Net.PaidBps()
}

// costNeeds returns the columns that a grid's costs read. Participation needs the money traded at any rate.
func costNeeds(grid *settings.Grid, otherCosts bool) load.Fields {
	first := grid.Point(0)
	needs := load.MoneyTraded
	// These save the prices or change them, after which volume times close is not the money traded.
	if otherCosts || first.Suspect == market.DropSuspects {
		needs |= load.DollarVolume
	}
	if !first.HasFlatCost() || otherCosts && !grid.Typed("cost-bps") {
		needs |= load.DollarVolume | load.Open | load.HighLow | load.Price | load.Quotes
	}
	if first.PerShare > 0 || grid.Varies("per-share") {
		needs |= load.Price
	}
	return needs
}

// costWarnings says which parts of a rate the data cannot support.
func costWarnings(series []*market.Series, s *settings.Settings) (warnings []string) {
	if s.HasFlatCost() {
		return nil
	}
	warn := func(format string, lacks func(*market.Series) bool) {
		const shown = 5
		var symbols []string
		for _, one := range series {
			if lacks(one) {
				symbols = append(symbols, one.Symbol)
			}
		}
		if symbols != nil {
			warnings = append(warnings, fmt.Sprintf(format, prose.List(symbols, shown)))
		}
	}
	noMoney := func(one *market.Series) bool {
		return !slices.ContainsFunc(one.DollarVolume, func(money float64) bool { return money > 0 })
	}
	if s.Impact > 0 {
		warn("no impact is charged where volume is absent, or counts ticks or contracts (%s)", noMoney)
	}
	if s.HalfSpread == "" {
		warn("with no quotes, highs or lows, a wide spread would go unseen: give --half-spread-bps if you know it (%s)",
			func(one *market.Series) bool { return !one.DatesOnly && one.Bid == nil && one.High == nil })
	}
	return warnings
}
