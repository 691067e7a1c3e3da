package backtest

import (
	"math"
	"sort"

	"qtrade/internal/market"
	"qtrade/internal/settings"
)

// period is one decision of meanrev: the names picked at a day's close, and what they went on to earn.
// It depends on the data and the timing alone, so runs share it.
type period struct {
	// fillDay may be past the run's end. knownDay, the next period's fill, is when the reward can be learned.
	day, fillDay, knownDay int
	perState               int
	// picks is ordered by name.
	picks []pick
	// features has an entry for each pick, if any run reads them.
	features [][len(pickFeatures)]float64
}

type pick struct {
	name  int32
	state int32
	// entry is the fill price, and move the return from there to the next fill. Either is NaN if there is none.
	entry, move float64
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

func (m *Market) periods(r *Run, withFeatures bool) []period {
	ends := m.periodEnds(r.Rebalance, r.decideLast)
	ranker := m.newRanker(r, ends)
	first := max(sort.SearchInts(ends, m.firstDay), 1)
	periods := make([]period, max(len(ends)-first, 0))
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
		p.perState = len(p.picks) / 2
		for k := range p.picks {
			m.price(&p.picks[k], p, r.Fill)
		}
	}
	return periods
}

func (m *Market) price(k *pick, p *period, fill settings.Fill) {
	k.entry, k.move = math.NaN(), math.NaN()
	if p.fillDay > m.lastDay {
		return
	}
	if price, present := m.fillPrice(k.name, p.fillDay, fill); present {
		k.entry = price
		if p.knownDay <= m.lastDay {
			exit, _ := m.fillPrice(k.name, p.knownDay, fill)
			k.move = exit/k.entry - 1
		}
	}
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
