package strategy

import (
	"math"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/parallel"
	"qtrade/internal/state"
)

// ranker picks the losers and winners of each period in turn.
type ranker struct {
	*backtest.Market
	run *backtest.Run
	// ends has the last trading day of each period.
	ends   []int
	roster *backtest.Roster
	// ranks is nil without --rank-by.
	ranks    *rankValues
	universe backtest.Universe

	closes [][2]float64
	scored []state.Scored
	order  []uint64
}

// pickPeriods picks the periods from ends[first] on. Each worker takes a stretch of them.
func pickPeriods(
	m *backtest.Market, r *backtest.Run, ranks *rankValues, ends []int, first int, withFeatures bool,
) ([]period, error) {
	universe, err := m.Universe(r)
	if err != nil {
		return nil, err
	}
	const scoresPerWorker = 1 << 14
	periods := make([]period, len(ends)-first)
	parts := min(parallel.Workers(m.Workers), 1+len(periods)*len(m.Series)/scoresPerWorker)
	parallel.Parts(parts, func(part int) {
		own := &ranker{Market: m, run: r, ends: ends, roster: m.Roster(), ranks: ranks.clone(), universe: universe}
		for i := part * len(periods) / parts; i < (part+1)*len(periods)/parts; i++ {
			periods[i] = own.pick(first+i, withFeatures)
		}
	})
	return periods, nil
}

// returnTo gives a symbol's return over the period that ends at ends[end], or NaN if it lacks either close.
func (r *ranker) returnTo(symbol int32, end int) float64 {
	if end <= 0 {
		return math.NaN()
	}
	return r.closeAt(symbol, end)/r.closeAt(symbol, end-1) - 1
}

// closeAt returns a symbol's close at ends[end], or NaN if it has no bar.
// While its market is shut, its last close stands.
func (r *ranker) closeAt(symbol int32, end int) float64 {
	if row, present := r.Row(int(symbol), r.ends[end]); present || r.IsMarketClosed(int(symbol), r.ends[end]) {
		return r.Series[symbol].Close[row]
	}
	return math.NaN()
}

// score lists the symbols that are eligible at ends[end], with what they are ranked on.
func (r *ranker) score(end int) {
	day, start := r.ends[end], 0
	if end > 0 {
		start = r.ends[end-1] + 1
	}
	listed := r.roster.Between(start, day)
	// Closes lie far apart in memory. A loop that only fetches them waits for many at once.
	r.closes = slices.Grow(r.closes[:0], len(listed))[:len(listed)]
	for i, symbol := range listed {
		r.closes[i] = [2]float64{r.closeAt(symbol, max(end-1, 0)), r.closeAt(symbol, end)}
	}
	r.scored = r.scored[:0]
	for i, symbol := range listed {
		score := r.closes[i][1]/r.closes[i][0] - 1
		row, present := r.Row(int(symbol), day)
		// A symbol whose market was shut all through the period has nothing to be ranked on.
		hasClose := !math.IsNaN(r.closes[i][1]) && (present || r.Series[symbol].Date(row) >= r.Days[start])
		if !hasClose || !r.universe.Has(int(symbol), row) {
			continue
		}
		if r.ranks != nil {
			score = r.ranks.at(int(symbol), row)
		}
		if !math.IsNaN(score) && r.IsMember(int(symbol), day) {
			r.scored = append(r.scored, state.Scored{Score: score, Name: symbol})
		}
	}
}

// pick returns the period that ends at ends[end], with its picks.
func (r *ranker) pick(end int, withFeatures bool) period {
	r.score(end)
	losers, winners := state.Extremes(r.scored, r.run.Quantile)
	extremes := append(losers[:len(losers):len(losers)], winners...)
	// Sorting plain integers is several times quicker than sorting picks: the symbol is the high half.
	r.order = r.order[:0]
	for i, scored := range extremes {
		r.order = append(r.order, uint64(scored.Name)<<32|uint64(i))
	}
	slices.Sort(r.order)
	p := period{day: r.ends[end], picks: make([]pick, len(extremes))}
	var describe func(state.Scored, int32) []float64
	if withFeatures {
		describe = r.describer(end)
	}
	for i, key := range r.order {
		place := int(uint32(key))
		extreme := int32(state.Loser)
		if place >= len(losers) {
			extreme = state.Winner
		}
		p.picks[i] = newPick(r.Market, int(extremes[place].Name), extreme)
		if withFeatures {
			p.features = append(p.features, describe(extremes[place], extreme))
		}
	}
	return p
}

// describer returns a function that gives a pick's pickFeatures.
func (r *ranker) describer(end int) func(state.Scored, int32) []float64 {
	var scores, earlier []float64
	for _, s := range r.scored {
		scores = append(scores, s.Score)
		if before := r.returnTo(s.Name, end-1); !math.IsNaN(before) {
			earlier = append(earlier, before)
		}
	}
	score, before := state.Standardizer(scores), state.Standardizer(earlier)
	return func(s state.Scored, extreme int32) []float64 {
		return []float64{float64(2*extreme - 1), score(s.Score), before(r.returnTo(s.Name, end-1))}
	}
}
