package strategy

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/formula"
	"qtrade/internal/market"
	"qtrade/internal/portfolio"
	"qtrade/internal/qlearn"
)

// grossSlack keeps weights that add up to --gross, but for rounding, from being scaled down.
const grossSlack = 1e-9

// longestWait is how many calendar days a symbol with no bar keeps its weight, and so its share of --gross.
const longestWait = 7

// formulaWeights gives each symbol the weight that --rule says. It trades a symbol when that changes or,
// with --rebalance, resets every position at each period's end and at no other time.
type formulaWeights struct {
	market   *backtest.Market
	run      *backtest.Run
	values   formula.Values
	universe backtest.Universe
	roster   *backtest.Roster
	// wanted has each symbol's latest weight by the formula, and weights that as it was last ordered.
	wanted, weights []float64
	changes         []backtest.Order
	// decided is the time and date of the last decision, and scaled counts those that were scaled down.
	decided           rulePlace
	decisions, scaled int
}

// rulePlace is a checkpoint's record of a rule's last decision.
type rulePlace struct {
	Time int64       `json:"time"`
	Date market.Date `json:"date"`
	// Wanted and Weights leave out what is 0.
	Wanted  map[string]float64 `json:"wanted,omitempty"`
	Weights map[string]float64 `json:"weights,omitempty"`
}

func newFormulaWeights(m *backtest.Market, r *backtest.Run) (backtest.Strategy, error) {
	w := &formulaWeights{
		market: m, run: r, roster: m.Roster(), decided: rulePlace{Time: math.MinInt64},
		wanted: make([]float64, len(m.Series)), weights: make([]float64, len(m.Series)),
	}
	var err error
	if w.values, err = m.Formula(r, "rule", r.Rule); err != nil {
		return nil, err
	}
	if w.universe, err = m.Universe(r); err != nil || r.Resume == nil {
		return w, err
	}
	saved, err := savedState[rulePlace](r)
	if err != nil {
		return nil, err
	}
	w.decided = *saved
	for symbol, s := range m.Series {
		w.wanted[symbol], w.weights[symbol] = saved.Wanted[s.Symbol], saved.Weights[s.Symbol]
	}
	return w, nil
}

func (w *formulaWeights) Decide(past *backtest.View, out *backtest.Targets) error {
	first, last := past.First, past.Last
	switch {
	case w.run.Rebalance != "" && !past.EndsPeriod(w.run.Rebalance):
		return nil
	case w.run.Rebalance != "":
		first = last
	case past.Day == w.market.LastDay && !w.run.DecideLast:
		last--
	}
	// A symbol stays on the list past its data, until it has lost its weight.
	listed := w.roster.Between(past.Day-longestWait-1, past.Day)
	times := w.market.Timeline.Clock.Time
	for first <= last && times[first] <= w.decided.Time {
		first++
	}
	for step := first; step <= last; step++ {
		factor := w.weigh(past.Day, step, listed)
		w.order(step, listed, factor, out)
		repeats := w.repeats(step, last)
		step += repeats
		w.decisions += 1 + repeats
		if factor != 1 {
			w.scaled += 1 + repeats
		}
	}
	if first <= last {
		w.decided.Time, w.decided.Date = times[last], past.Date()
	}
	return nil
}

// repeats counts the steps after one, up to the last of its day, that are sure to decide as it did.
// It looks only at a lone symbol, whose rows are the steps.
func (w *formulaWeights) repeats(step, last int) (count int) {
	if len(w.values) > 1 || w.universe != nil {
		return 0
	}
	values := w.values[0][step : last+1]
	for count+1 < len(values) && values[count+1] == values[0] {
		count++
	}
	return count
}

// weigh finds what the formula wants at a step, and returns the factor that keeps the sizes within --gross.
func (w *formulaWeights) weigh(day, step int, listed []int32) (factor float64) {
	m, wanted, resets := w.market, w.wanted, w.run.Rebalance != ""
	for _, number := range listed {
		symbol := int(number)
		row, present := m.Timeline.Row(symbol, step)
		switch {
		case m.Members != nil && !m.IsMember(symbol, day):
			wanted[symbol] = 0
		case present || resets && w.tradesAtPeriodEnd(symbol, day):
			wanted[symbol] = w.values[symbol][row]
			if !w.universe.Has(symbol, row) {
				wanted[symbol] = 0
			}
		case resets || row >= 0 && m.Series[symbol].Date(row)+longestWait < m.Days[day]:
			wanted[symbol] = 0
		}
	}
	// The values lie far apart in memory. The loop above, which does not look at them, waits for many at once.
	size, limits := 0.0, portfolio.Limits{LongOnly: w.run.LongOnly}
	for _, symbol := range listed {
		weight := limits.Apply(wanted[symbol])
		if math.IsNaN(weight) {
			weight = 0
		}
		wanted[symbol] = weight
		size += math.Abs(weight)
	}
	if size <= w.run.Gross*(1+grossSlack) {
		return 1
	}
	return w.run.Gross / size
}

// tradesAtPeriodEnd reports whether a symbol's last bar stands for a day's close:
// it is of that day, or its market is shut.
func (w *formulaWeights) tradesAtPeriodEnd(symbol, day int) bool {
	_, present := w.market.Row(symbol, day)
	return present || w.market.IsMarketClosed(symbol, day)
}

func (w *formulaWeights) order(step int, listed []int32, factor float64, out *backtest.Targets) {
	resets, limits := w.run.Rebalance != "", w.run.Limits()
	if resets {
		out.ClearAt(step)
		clear(w.weights)
	}
	changes := slices.Grow(w.changes[:0], len(listed))[:len(listed)]
	wanted, weights, n := w.wanted, w.weights, 0
	for _, symbol := range listed {
		weight := limits.Apply(wanted[symbol] * factor)
		if weight != weights[symbol] {
			changes[n].Symbol = symbol
			changes[n].Weight = weight
			n++
		}
		weights[symbol] = weight
	}
	w.changes = changes[:n]
	out.SetEachAt(step, w.changes)
}

func (w *formulaWeights) Finish(result *backtest.Result) (err error) {
	if w.scaled > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf(
			"the rule's weights added up to more than --gross, and were scaled down to it, at %d of its %d decisions",
			w.scaled, w.decisions))
	}
	if !w.run.Detail {
		return nil
	}
	place := w.decided
	place.Wanted, place.Weights = map[string]float64{}, map[string]float64{}
	result.Targets = nil
	result.Decided = place.Date
	for symbol, s := range w.market.Series {
		if w.weights[symbol] != 0 {
			place.Wanted[s.Symbol], place.Weights[s.Symbol] = w.wanted[symbol], w.weights[symbol]
			result.Targets = append(result.Targets, w.target(symbol))
			w.market.KeepBars(result.Checkpoint, symbol, w.rowDecided(symbol))
		}
	}
	result.Checkpoint.State, err = json.Marshal(place)
	return err
}

// rowDecided returns a symbol's latest row at the last decision.
func (w *formulaWeights) rowDecided(symbol int) int {
	rows, _ := slices.BinarySearch(w.market.Series[symbol].Time, w.decided.Time+1)
	return max(rows-1, 0)
}

// target returns a symbol's weight at the last decision.
func (w *formulaWeights) target(symbol int) backtest.Target {
	s, clock := w.market.Series[symbol], w.market.Timeline.Clock
	clock.Time = []int64{w.decided.Time}
	price := s.Close[w.rowDecided(symbol)]
	return backtest.Target{
		At: backtest.Moment{Clock: &clock}, Symbol: s.Symbol,
		Action: qlearn.ActionOf(w.weights[symbol]), Weight: w.run.ShareOfEquity(w.weights[symbol], price), Close: price,
	}
}
