package backtest

import (
	"math"
	"slices"
	"sort"

	"qtrade/internal/market"
	"qtrade/internal/settings"
	"qtrade/internal/state"
)

// period is one decision of meanrev: the names picked at a day's close, and what they went on to earn.
// It depends on the data and the timing alone, so runs share it.
type period struct {
	// fillDay may be past the run's end. knownDay, the next period's fill, is when the reward can be learned.
	day, fillDay, knownDay int
	perState               int
	// picks is ordered by name.
	picks []pick
}

type pick struct {
	name  int32
	state int32
	// entry is the fill price, and move the return from there to the next fill. Either is NaN if there is none.
	entry, move float64
	features    [len(pickFeatures)]float64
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
	ranker := ranker{Market: m, run: r, ends: ends, roster: m.roster()}
	if r.RankBy != "" {
		ranker.latest = make([]int, len(m.Series))
	}
	first := max(sort.SearchInts(ends, m.firstDay), 1)
	periods := make([]period, max(len(ends)-first, 0))
	for i := range periods {
		p := &periods[i]
		p.day, p.fillDay, p.knownDay = ends[first+i], ends[first+i]+r.Lag(), math.MaxInt
		if i+1 < len(periods) {
			p.knownDay = ends[first+i+1] + r.Lag()
		}
		p.picks = ranker.pick(first+i, withFeatures)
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

type ranker struct {
	*Market
	run    *Run
	ends   []int
	roster *roster
	scored []state.Scored
	// latest is, for each name, how many of its values for --rank-by have been passed.
	latest []int
}

// returnTo gives a name's return over the period that ends at ends[end], or NaN if it lacks either close.
func (r *ranker) returnTo(name int32, end int) float64 {
	listing, closes := &r.names[name], r.Series[name].Close
	if end > 0 {
		before, had := listing.bar(r.ends[end-1])
		if now, has := listing.bar(r.ends[end]); had && has {
			return closes[now]/closes[before] - 1
		}
	}
	return math.NaN()
}

// known returns a name's latest value for --rank-by that is dated no later than a day, or NaN.
func (r *ranker) known(name int32, day int) float64 {
	series, passed := r.Series[name], &r.latest[name]
	if r.Side != nil {
		values := r.Side[series.Symbol]
		for *passed < len(values) && values[*passed].Date <= r.days[day] {
			*passed++
		}
		if *passed > 0 {
			return values[*passed-1].Value
		}
		return math.NaN()
	}
	row, _ := r.names[name].row(day)
	for ; series.Extra != nil && row >= *passed; row-- {
		if !math.IsNaN(series.Extra[row]) {
			*passed = row
			return series.Extra[row]
		}
	}
	return math.NaN()
}

func (r *ranker) pick(end int, withFeatures bool) []pick {
	day := r.ends[end]
	r.scored = r.scored[:0]
	for _, name := range r.roster.between(day, day) {
		score := r.returnTo(name, end)
		if r.latest != nil && !math.IsNaN(score) {
			score = r.known(name, day)
		}
		if !math.IsNaN(score) && r.names[name].members.Contain(r.days[day]) {
			r.scored = append(r.scored, state.Scored{Score: score, Name: name})
		}
	}
	losers, winners := state.Extremes(r.scored, r.run.Quantile)
	var describe func(state.Scored, int32) [len(pickFeatures)]float64
	if withFeatures {
		describe = r.describer(end)
	}
	// Sorting plain integers is several times quicker than sorting picks.
	order := make([]uint64, 0, 2*len(losers))
	for i := range losers {
		order = append(order, uint64(losers[i].Name)<<32|uint64(2*i+state.Loser), uint64(winners[i].Name)<<32|uint64(2*i+state.Winner))
	}
	slices.Sort(order)
	picks := make([]pick, len(order))
	for i, packed := range order {
		picks[i] = pick{name: int32(packed >> 32), state: int32(packed & 1)}
		if withFeatures {
			picks[i].features = describe([...][]state.Scored{losers, winners}[packed&1][uint32(packed)/2], picks[i].state)
		}
	}
	return picks
}

func (r *ranker) describer(end int) func(state.Scored, int32) [len(pickFeatures)]float64 {
	var scores, earlier []float64
	for _, s := range r.scored {
		scores = append(scores, s.Score)
		if before := r.returnTo(s.Name, end-1); !math.IsNaN(before) {
			earlier = append(earlier, before)
		}
	}
	score, before := state.Standardizer(scores), state.Standardizer(earlier)
	return func(s state.Scored, extreme int32) [len(pickFeatures)]float64 {
		return [...]float64{float64(2*extreme - 1), score(s.Score), before(r.returnTo(s.Name, end-1))}
	}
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
