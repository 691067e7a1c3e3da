package backtest

import (
	"math"

	vectors "gonum.org/v1/gonum/floats"

	"qtrade/internal/market"
	"qtrade/internal/portfolio"
	"qtrade/internal/settings"
	"qtrade/internal/state"
)

// tape is the timing rule for one symbol. Decision d is made at the close of bar first+d and filled lag bars
// later. Its reward runs to the next decision's fill, so it is known by the close of bar first+d+lag+1:
// just in time to be learned after decision d+lag. An agent is handed nothing else.
type tape struct {
	series      *market.Series
	prices      []float64
	signs       state.Signs
	first, last int
	lag         int
	decisions   int
	// states and moves cache the decisions from cached on, less lag.
	cached int
	states []uint16
	moves  []float64
}

// stretch is some consecutive decisions. Decision first+i is made in now[i], after which the decision
// that was made in past[i], and led to past[i+1], is known to have earned moves[i].
type stretch struct {
	first     int
	now, past []uint16
	moves     []float64
}

// tapeCache is small enough that every agent of a batch reads it from the processor's cache.
const tapeCache = 2048

func (m *Market) newTape(name int, r *Run) *tape {
	series := m.Series[name]
	lo, hi := series.Span(m.days[m.firstDay], m.days[m.lastDay])
	t := &tape{
		series: series, prices: fillPrices(series, r.Fill), signs: state.Signs{Lookback: r.Lookback},
		first: max(lo, r.Lookback), last: hi - 1, lag: r.Lag(),
	}
	if saved := r.resume.trader(series.Symbol); saved != nil {
		t.first = saved.firstBar(series)
	}
	t.decisions = t.last - t.first
	if r.decideLast {
		t.decisions++
	}
	t.decisions = max(t.decisions, 0)
	return t
}

// fillBar returns the bar at which a decision is filled.
func (t *tape) fillBar(decision int) int { return t.first + decision + t.lag }

// filledBy returns how many decisions are filled by the close of a bar.
func (t *tape) filledBy(bar int) int { return max(0, min(bar+1-t.first-t.lag, t.decisions)) }

// move returns a decision's reward for buying, or NaN if the run ends before it is known.
func (t *tape) move(decision int) float64 {
	bar := t.fillBar(decision)
	if bar >= t.last {
		return math.NaN()
	}
	return t.prices[bar+1]/t.prices[bar] - 1
}

// stretch returns count decisions, at most 64, from one on.
func (t *tape) stretch(first, count int) stretch {
	if first < t.cached || first+count > t.cached+len(t.moves) {
		t.load(first)
	}
	at := first - t.cached
	return stretch{first, t.states[at+t.lag:][:count], t.states[at:][:count+1], t.moves[at:][:count]}
}

func (t *tape) load(first int) {
	count := min(tapeCache, t.decisions-first)
	if cap(t.moves) < count {
		t.states, t.moves = make([]uint16, count+t.lag+1), make([]float64, count)
	}
	t.cached, t.states, t.moves = first, t.states[:count+t.lag+1], t.moves[:count]
	// Before the first decision there is nothing to learn, which a move of zero from state zero says.
	early := max(t.lag-first, 0)
	clear(t.states[:early])
	clear(t.moves[:min(early, count)])
	bar := t.first + first - t.lag + early
	t.signs.Encode(t.states[early:min(len(t.states), early+t.last+1-bar)], t.series.Close, t.series.Volume, bar)
	known := max(min(count, t.last-t.first-first), early)
	if early < known {
		prices, moves := t.prices[t.first+first:], t.moves[early:known]
		vectors.AddConst(-1, vectors.DivTo(moves, prices[early+1:known+1], prices[early:known]))
	}
	for i := known; i < count; i++ {
		t.moves[i] = math.NaN()
	}
}

// priceBounds are the lowest and the highest of some prices.
type priceBounds struct{ low, high float64 }

// priceRange returns bounds on the prices that the fills of some decisions, and their bars' closes, can meet.
func (t *tape) priceRange(first, count int) priceBounds {
	bar := t.fillBar(first)
	low, high := portfolio.Bounds(t.prices[bar:][:count], t.series.Close[bar:][:count])
	return priceBounds{low, high}
}

// closingFill reports whether a run gives up the fill at a day's last close, to end the day flat.
func closingFill(s *settings.Settings) bool { return s.FlatOvernight && s.Fill != settings.NextOpen }
