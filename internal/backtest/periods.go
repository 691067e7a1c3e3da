package backtest

import (
	"math"
	"sort"

	"qtrade/internal/market"
	"qtrade/internal/portfolio"
	"qtrade/internal/settings"
)

// period is one decision of meanrev: the names picked at a day's close, and what they went on to earn.
// It depends on the data and the timing alone, so runs share it.
type period struct {
	// fillDay may be past the run's end. knownDay, the next period's fill, is when the reward can be learned.
	day, fillDay, knownDay int
	// picks is ordered by name, and has as many losers as winners.
	picks []pick
	// features has an entry for each pick, if any run reads them.
	features [][len(pickFeatures)]float64
	// basket has the picks with a bar at the fill. marks has a row of their closes for each day from
	// then until the next fill, and a last row of their prices at that fill.
	basket portfolio.Basket
	marks  []float64
	// strands says that a name of the basket has no bar at the next fill.
	strands bool
}

type pick struct {
	name  int32
	state int32
	// filled says that the name has a bar at the fill. move is the return from there to the next fill, or NaN.
	filled bool
	move   float64
}

// pickFeatures are what the linear and mlp agents see of a name: its state as -1 or +1, and its score
// and the return before, each in standard deviations of that day's eligible names.
var pickFeatures = [...]string{"winner", "score", "earlier_return"}

// periodOf numbers the days, weeks or months.
func periodOf(date market.Date, rebalance settings.Rebalance) int {
	switch rebalance {
	case settings.Daily:
		return int(date)
	case settings.Monthly:
		return date.Month()
	}
	return date.Week()
}

// periodEnds lists the last trading day of each period, up to the run's end.
func (m *Market) periodEnds(rebalance settings.Rebalance, withLast bool) []int {
	var ends []int
	for day := range m.lastDay {
		if periodOf(m.days[day], rebalance) != periodOf(m.days[day+1], rebalance) {
			ends = append(ends, day)
		}
	}
	if withLast {
		ends = append(ends, m.lastDay)
	}
	return ends
}

// Rebalances returns the dates on which meanrev decides.
func (m *Market) Rebalances(rebalance settings.Rebalance) (dates []market.Date) {
	for i, day := range m.periodEnds(rebalance, false) {
		if i > 0 && day >= m.firstDay {
			dates = append(dates, m.days[day])
		}
	}
	return dates
}

func (m *Market) periods(r *Run, withFeatures bool) []period {
	ends := m.periodEnds(r.Rebalance, r.decideLast)
	ranker := m.newRanker(r, ends)
	first := max(sort.SearchInts(ends, m.firstDay), 1)
	periods := make([]period, max(len(ends)-first, 0))
	var before portfolio.Basket
	for i := range periods {
		p := &periods[i]
		p.day, p.fillDay, p.knownDay = ends[first+i], ends[first+i]+r.Lag(), math.MaxInt
		if i+1 < len(periods) {
			p.knownDay = ends[first+i+1] + r.Lag()
		}
		if saved := r.resume.period(m.days[p.day]); saved != nil {
			saved.restore(m, p)
		} else {
			ranker.pick(p, first+i, withFeatures)
		}
		m.price(p, before, r.Fill)
		before = p.basket
	}
	return periods
}

// price looks up all that a period's picks trade and are valued at, in the order in which every run will read it.
func (m *Market) price(p *period, before portfolio.Basket, fill settings.Fill) {
	names, entries := make([]int32, 0, len(p.picks)), make([]float64, 0, len(p.picks))
	for i := range p.picks {
		k := &p.picks[i]
		if k.move = math.NaN(); p.fillDay <= m.lastDay {
			var entry float64
			if entry, k.filled = m.fillPrice(k.name, p.fillDay, fill); k.filled {
				names, entries = append(names, k.name), append(entries, entry)
			}
		}
	}
	days := max(min(p.knownDay, m.lastDay+1)-p.fillDay, 0)
	p.basket, p.marks = before.Then(names, entries), make([]float64, (days+1)*len(names))
	column := 0
	for i := range p.picks {
		k := &p.picks[i]
		if !k.filled {
			continue
		}
		listing, closes := &m.names[k.name], m.Series[k.name].Close
		for day := range days {
			row, _ := listing.row(p.fillDay + day)
			p.marks[day*len(names)+column] = closes[row]
		}
		if p.knownDay <= m.lastDay {
			exit, present := m.fillPrice(k.name, p.knownDay, fill)
			p.strands = p.strands || !present
			p.marks[days*len(names)+column], k.move = exit, exit/entries[column]-1
		}
		column++
	}
}

// prices returns the basket's closes on a day, or its prices at the next fill on that fill's day.
func (p *period) prices(day int) []float64 {
	size := len(p.basket.Names)
	return p.marks[(day-p.fillDay)*size:][:size]
}

// fillPrice returns the price at which a name trades on a day, or its last close if it has no bar.
func (m *Market) fillPrice(name int32, day int, fill settings.Fill) (price float64, present bool) {
	row, present := m.names[name].row(day)
	if !present {
		return m.Series[name].Close[row], false
	}
	return fillPrices(m.Series[name], fill)[row], true
}

// meanRevUses reports whether a move falls between the look-back and the exit of a decision at which the name is a member.
func (m *Market) meanRevUses(s *settings.Settings) func(string, market.Date) bool {
	ends := m.periodEnds(s.Rebalance, true)
	return func(symbol string, date market.Date) bool {
		members := m.Members.Of(symbol)
		for i := max(sort.SearchInts(ends, m.firstDay), 1); i < len(ends); i++ {
			exit := min(ends[min(i+1, len(ends)-1)]+s.Lag(), m.lastDay)
			if m.days[ends[i-1]] < date && date <= m.days[exit] && members.Contain(m.days[ends[i]]) {
				return true
			}
		}
		return m.days[m.firstDay] < date && date <= m.days[m.lastDay] && members.Contain(date)
	}
}
