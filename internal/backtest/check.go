package backtest

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"qtrade/internal/market"
	"qtrade/internal/prose"
	"qtrade/internal/settings"
)

// MostNamed is how many symbols or events a message lists.
const MostNamed = 5

// SurvivorshipWarning is given to a run on many symbols without dated membership.
const SurvivorshipWarning = "no --members file: if the symbols were chosen because they survived, " +
	"survivorship bias flatters the result"

// Warn notes something in the data that could mislead. It is for use while the market is being made.
func (m *Market) Warn(format string, args ...any) {
	m.Warnings = append(m.Warnings, fmt.Sprintf(format, args...))
}

// checkData warns of what in the data could mislead, and refuses data on which a strategy can do nothing.
func (m *Market) checkData(s *settings.Settings) error {
	if m.strays > 0 && m.Timeline.Clock.DatesOnly && !m.Kind.SubAccounts {
		m.Warn("left out %d rows on dates on which fewer than half of the symbols traded", m.strays)
	}
	if m.Kind.Review != nil {
		if err := m.Kind.Review(m, s); err != nil {
			return err
		}
	}
	if m.Members != nil {
		return m.checkMembers()
	}
	if len(m.Series) > 1 {
		m.Warnings = append(m.Warnings, SurvivorshipWarning)
	}
	return nil
}

func (m *Market) checkMembers() error {
	var missing []string
	priced := 0
	inRun := func(s market.Spell) bool { return s.Start <= m.Days[m.LastDay] && s.End > m.Days[m.FirstDay] }
	for _, symbol := range slices.Sorted(maps.Keys(m.Members)) {
		if !slices.ContainsFunc(m.Members[symbol], inRun) {
			continue
		}
		if _, found := m.FindAnyCase(symbol); found {
			priced++
		} else {
			missing = append(missing, symbol)
		}
	}
	if priced == 0 {
		return errors.New("no symbol of the data is in the --members file between the run's dates")
	}
	if len(missing) > 0 {
		m.Warn("%d of the %d members have no prices (%s): if they failed, leaving them out flatters the result",
			len(missing), len(missing)+priced, prose.List(missing, MostNamed))
	}
	return nil
}

// check refuses a run that the market cannot do.
func (m *Market) check(r *Run) error {
	if len(m.Dates) < 2 && r.Resume == nil && !r.DecideLast {
		return Shortf("the run has only one bar, on %v, so nothing can be decided", m.Dates[0])
	}
	if r.Fill == settings.NextOpen && !m.HasOpens() {
		i := slices.IndexFunc(m.Series, func(s *market.Series) bool { return s.Open == nil })
		return fmt.Errorf("--fill next-open needs opening prices and %s has none: use --fill next-close",
			m.Series[i].Symbol)
	}
	if r.FlatOvernight && r.Fill != settings.NextOpen && m.Series[0].DatesOnly {
		return errors.New("--flat-overnight on daily bars can hold only from open to close, " +
			"so it needs --fill next-open")
	}
	if r.Shares.Given && len(m.Series) > 1 {
		return settings.Usagef("--shares is for one symbol, and the data has %d: pick it with --symbol", len(m.Series))
	}
	if r.Freeze && r.Model == nil {
		return settings.Usagef("--freeze needs --model: an agent that has learned nothing cannot be frozen")
	}
	return nil
}

func someSymbols(series []*market.Series) string {
	symbols := make([]string, len(series))
	for i, s := range series {
		symbols[i] = s.Symbol
	}
	return prose.List(symbols, MostNamed)
}
