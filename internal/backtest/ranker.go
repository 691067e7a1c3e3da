package backtest

import (
	"math"
	"slices"

	"qtrade/internal/market"
	"qtrade/internal/state"
)

// ranker picks the losers and winners of each period in turn.
type ranker struct {
	*Market
	run    *Run
	ends   []int
	roster *roster
	closes [][2]float64
	scored []state.Scored
	order  []uint64
	// latest follows each name's values for --rank-by.
	latest []rankValue
}

// rankValue is the last value among the first so many.
type rankValue struct {
	value  float64
	passed int
}

func (m *Market) newRanker(r *Run, ends []int) *ranker {
	ranker := &ranker{Market: m, run: r, ends: ends, roster: m.roster()}
	if r.RankBy != "" {
		ranker.latest = slices.Repeat([]rankValue{{value: math.NaN()}}, len(m.Series))
	}
	if r.RankBy != "" && r.resume != nil {
		for name, s := range m.Series {
			if value, ok := r.resume.Ranks[s.Symbol]; ok {
				ranker.latest[name].value = value
			}
		}
	}
	return ranker
}

// returnTo gives a name's return over the period that ends at ends[end], or NaN if it lacks either close.
func (r *ranker) returnTo(name int32, end int) float64 {
	if end == 0 {
		return math.NaN()
	}
	return r.closeAt(name, r.ends[end])/r.closeAt(name, r.ends[end-1]) - 1
}

// closeAt returns a name's close on a day, or NaN if it has no bar.
func (r *ranker) closeAt(name int32, day int) float64 {
	if row, present := r.names[name].bar(day); present {
		return r.Series[name].Close[row]
	}
	return math.NaN()
}

// known returns a name's latest value for --rank-by that is dated no later than a day, or NaN.
// Days must be asked for in order.
func (r *ranker) known(name int32, day int) float64 {
	series, latest := r.Series[name], &r.latest[name]
	if r.Side != nil {
		for values := market.Lookup(r.Side, series.Symbol); latest.passed < len(values) && values[latest.passed].Date <= r.days[day]; latest.passed++ {
			latest.value = values[latest.passed].Value
		}
		return latest.value
	}
	if series.Extra != nil && day >= r.names[name].first {
		for row, _ := r.names[name].row(day); latest.passed <= row; latest.passed++ {
			if value := series.Extra[latest.passed]; !math.IsNaN(value) {
				latest.value = value
			}
		}
	}
	return latest.value
}

// allKnown returns those values by symbol.
func (r *ranker) allKnown(day int) map[string]float64 {
	values := map[string]float64{}
	for name, s := range r.Series {
		if value := r.known(int32(name), day); !math.IsNaN(value) {
			values[s.Symbol] = value
		}
	}
	return values
}

// pick fills in the picks of the period that ends at ends[end].
func (r *ranker) pick(p *period, end int, withFeatures bool) {
	day := r.ends[end]
	r.scored = r.scored[:0]
	// Closes lie far apart in memory. A loop that only fetches them waits for many at once.
	names := r.roster.between(day, day)
	r.closes = slices.Grow(r.closes[:0], len(names))[:len(names)]
	for i, name := range names {
		r.closes[i] = [2]float64{r.closeAt(name, r.ends[end-1]), r.closeAt(name, day)}
	}
	for i, name := range names {
		score := r.closes[i][1]/r.closes[i][0] - 1
		if r.latest != nil && !math.IsNaN(score) {
			score = r.known(name, day)
		}
		if !math.IsNaN(score) && r.names[name].members.Contain(r.days[day]) {
			r.scored = append(r.scored, state.Scored{Score: score, Name: name})
		}
	}
	losers, winners := state.Extremes(r.scored, r.run.Quantile)
	// Sorting plain integers is several times quicker than sorting picks.
	r.order = r.order[:0]
	for i := range losers {
		r.order = append(r.order, uint64(losers[i].Name)<<32|uint64(2*i+state.Loser), uint64(winners[i].Name)<<32|uint64(2*i+state.Winner))
	}
	slices.Sort(r.order)
	p.picks = make([]pick, len(r.order))
	for i, packed := range r.order {
		p.picks[i] = pick{name: int32(packed >> 32), state: int32(packed & 1)}
	}
	if withFeatures {
		describe := r.describer(end)
		p.features = make([][len(pickFeatures)]float64, len(r.order))
		for i, packed := range r.order {
			p.features[i] = describe([...][]state.Scored{losers, winners}[packed&1][uint32(packed)/2], p.picks[i].state)
		}
	}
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
