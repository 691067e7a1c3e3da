package strategy

import (
	"math"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/cost"
	"qtrade/internal/market"
	"qtrade/internal/qlearn"
	"qtrade/internal/settings"
	"qtrade/internal/state"
	"qtrade/internal/vector"
)

const (
	// recentSteps is how many decisions an agent remembers, which is more than the longest lag.
	recentSteps = 32
	// blockRows is how many bars are encoded at a time.
	blockRows = 1024
)

// symbolAgent decides at each bar of one symbol, epsilon-greedily, and learns each reward once it is known.
type symbolAgent struct {
	*backtest.Agent
	market   *backtest.Market
	run      *backtest.Run
	symbol   int
	series   *market.Series
	schedule *backtest.Schedule
	encoder  state.Encoder

	// Decisions are made at the rows from first up to end, and next is the first still to be made.
	first, end, next int
	// earlier counts the decisions of earlier runs, before first. forced has those from first on that they made too.
	earlier int
	forced  []qlearn.Action
	held    float64
	// forcedMemories has a recurrent learner's memories from first on, as the earlier run left them.
	forcedMemories [][]float64
	// night is nil unless it is flat overnight. Its decisions up to the row flatUntil then start from no position.
	night     *nightlyClose
	flatUntil int
	// record, if not nil, is told of each decision.
	record   func(*backtest.Decision)
	decision backtest.Decision

	positions []float64
	learns    bool
	draws     draws
	ownDraws  bool
	costs     knownCosts
	block     encodedBlock
	// recent keeps the latest decisions, by row, until they are learned from.
	recent     [recentSteps]step
	transition qlearn.Transition
	afterNight qlearn.Observation
}

// step is one decision, until its reward is known.
type step struct {
	seen          qlearn.Observation
	defined       bool
	action        qlearn.Action
	forwardReturn float64
}

// encodedBlock is the states, features and rewards of the rows from first up to end.
type encodedBlock struct {
	first, end        int
	states            []uint16
	features, returns []float64
}

// knownCosts is the cost that an agent expects, which holds for the rows before until.
type knownCosts struct {
	rates    *cost.Model
	fraction float64
	until    int
}

// decisionRows returns the rows at which a blank agent decides. The run's last has no decision, unless it asks for one.
func decisionRows(schedule *backtest.Schedule, r *backtest.Run, encoder state.Encoder) (first, end int) {
	first, end = max(schedule.First, encoder.First()), schedule.Last
	if r.DecideLast {
		end++
	}
	return first, end
}

// newEncoder returns what a run's agent sees of a symbol, and the parts of that if it is made of formulas.
func newEncoder(m *backtest.Market, r *backtest.Run, symbol int) (state.Encoder, state.Parts, error) {
	if r.State == "" {
		return state.NewBarEncoder(m.Series[symbol], r.Lookback), nil, nil
	}
	states, err := m.States(r)
	if err != nil {
		return nil, nil, err
	}
	return states[symbol], states[symbol].Parts(), nil
}

// newSymbolAgent goes on from place, unless that is nil.
func newSymbolAgent(m *backtest.Market, r *backtest.Run, symbol int, place *agentPlace) (*symbolAgent, error) {
	encoder, parts, err := newEncoder(m, r, symbol)
	if err != nil {
		return nil, err
	}
	a := &symbolAgent{
		market: m, run: r, symbol: symbol, series: m.Series[symbol],
		schedule: m.Schedule(m.SymbolTimeline(symbol), &r.Settings), encoder: encoder,
		learns: r.Learns(), costs: knownCosts{rates: m.Rates(r)},
	}
	if a.Agent, err = r.NewAgent(a.series.Symbol, encoder.States(), parts, encoder.FeatureNames); err != nil {
		return nil, err
	}
	a.positions = a.Positions()
	a.first, a.end = decisionRows(a.schedule, r, encoder)
	a.draws = newDraws(r, "")
	// An agent that was saved in format 1 goes on with the draws that all symbols then shared.
	a.ownDraws = r.Strategy.Is(settings.ManySymbols) && (place == nil || place.OwnDraws)
	if a.ownDraws {
		a.draws = newDraws(r, a.series.Symbol)
	}
	if r.FlatOvernight {
		a.night = newNightlyClose(a.schedule)
	}
	if place != nil {
		if err := a.resume(place); err != nil {
			return nil, err
		}
	}
	a.end = max(a.end, a.first)
	a.next = a.first
	if bars, builtIn := a.encoder.(*state.BarEncoder); builtIn {
		bars.KeepAt = a.end - a.pending()
	}
	if width := len(a.Shape.Features); width > 0 {
		for i := range a.recent {
			a.recent[i].seen.Features = make([]float64, width)
		}
	}
	return a, nil
}

func (a *symbolAgent) stepAt(row int) *step { return &a.recent[uint(row)%recentSteps] }

// decide makes the next decision, and returns the position that it wants.
func (a *symbolAgent) decide() float64 {
	row := a.next
	a.next++
	now := a.catchUp(row)
	if row <= a.flatUntil {
		a.held = 0
	}
	number := row - a.first
	explored := false
	switch {
	case !now.defined:
		a.held = 0
		return 0
	case number < len(a.forced):
		now.action = a.forced[number]
		a.held = a.positions[now.action]
		return a.held
	case a.draws.explores(a.earlier + number):
		explored = true
		now.action = a.draws.action(a.earlier+number, len(a.positions))
	default:
		now.action = a.Choose(&now.seen, a.held)
	}
	if a.record != nil {
		a.report(row, now, explored)
	}
	a.held = a.positions[now.action]
	return a.held
}

// decideAll makes every decision that is left, and tells visit of each.
func (a *symbolAgent) decideAll(visit func(row int, position float64)) {
	for row := a.next; row < a.end; row++ {
		visit(row, a.decide())
	}
	// A symbol that stops before the run does cannot know which bar is its last, and so decides there too.
	// That decision is not saved: a run that goes on from here makes it again.
	if last := a.schedule.Last; a.next == last && stopsEarly(a.market, a.schedule) {
		held := a.held
		visit(last, a.decide())
		a.held = held
	}
}

// stopsEarly reports whether the last bar of a symbol's schedule comes before the run's last day.
func stopsEarly(m *backtest.Market, schedule *backtest.Schedule) bool {
	return schedule.Clock.Date(schedule.Last) < m.Days[m.LastDay]
}

// catchUp observes a row, and learns from the decision whose reward that row has ended.
func (a *symbolAgent) catchUp(row int) *step {
	now := a.observe(row)
	decided := row - 1 - a.schedule.Lag
	if !a.learns || decided < a.first {
		return now
	}
	from, to := a.stepAt(decided), a.stepAt(decided+1)
	if !from.defined || math.IsNaN(from.forwardReturn) {
		return now
	}
	if !to.defined {
		to = from
	}
	a.transition = qlearn.Transition{
		From: &from.seen, To: &to.seen, Action: from.action, ForwardReturn: from.forwardReturn,
	}
	if from.seen.Closes {
		// The night saves no cost, since every position is closed before it.
		a.afterNight = to.seen
		a.afterNight.Cost = 0
		a.transition.To = &a.afterNight
	}
	a.Update(&a.transition)
	return now
}

// observe is the one place where the agent is told of a bar.
func (a *symbolAgent) observe(row int) *step {
	if row >= a.block.end {
		a.loadBlock(row)
	}
	if row >= a.costs.until {
		swing := slices.Max(a.positions) - slices.Min(a.positions)
		a.costs.fraction, a.costs.until = a.market.KnownCost(a.run, a.costs.rates, a.symbol, row, swing)
	}
	i, now := row-a.block.first, a.stepAt(row)
	now.seen.State = int(a.block.states[i])
	now.seen.Cost = a.costs.fraction
	now.defined = now.seen.State != state.Undefined
	now.forwardReturn = a.block.returns[i]
	if a.night != nil {
		now.seen.Closes = a.night.follows(row)
		if a.stepAt(row - 1).seen.Closes {
			a.flatUntil = max(a.flatUntil, row+a.night.ahead-a.schedule.Lag)
		}
	}
	if a.Kind.Fixed {
		now.seen.LastMove = lastMove(a.series, row)
	}
	if features := now.seen.Features; features != nil {
		copy(features, a.block.features[i*len(features):])
		now.defined = now.defined && !slices.ContainsFunc(features, math.IsNaN)
	}
	if a.Kind.Recurrent {
		a.remember(row, now)
	}
	return now
}

// remember gives a step its memory. An undefined one passes on the memory before it.
func (a *symbolAgent) remember(row int, now *step) {
	before := a.stepAt(row - 1).seen.Memory
	switch number := row - a.first; {
	case number < len(a.forcedMemories):
		now.seen.Memory = append(now.seen.Memory[:0], a.forcedMemories[number]...)
	case now.defined:
		a.Learner.(qlearn.Recurrent).Remember(before, &now.seen)
	default:
		now.seen.Memory = append(now.seen.Memory[:0], before...)
	}
}

func lastMove(series *market.Series, row int) int8 {
	now, before := series.Close[row], series.Close[max(row-1, 0)]
	return int8(vector.OneIf(now > before) - vector.OneIf(now < before))
}

func (a *symbolAgent) loadBlock(first int) {
	b := &a.block
	b.first = first
	b.end = min(first+blockRows, a.schedule.Last+1)
	rows, width := b.end-first, len(a.Shape.Features)
	b.states = slices.Grow(b.states[:0], rows)[:rows]
	b.returns = slices.Grow(b.returns[:0], rows)[:rows]
	b.features = slices.Grow(b.features[:0], rows*width)[:rows*width]
	a.encoder.EncodeStates(first, b.states)
	a.schedule.ForwardReturns(a.symbol, first, b.returns)
	if width > 0 {
		a.encoder.EncodeFeatures(first, b.features)
	}
}

// report fills the decision in where it lies, which is much quicker than copying it there.
func (a *symbolAgent) report(row int, now *step, explored bool) {
	d, position := &a.decision, a.positions[now.action]
	a.SetQ(&d.Q, &now.seen, a.held)
	d.At = backtest.Moment{Clock: &a.series.Clock, Row: row}
	d.Symbol = a.series.Symbol
	d.State = now.seen.State
	d.Action = qlearn.ActionOf(position)
	d.Position = position
	d.Target = position
	d.Explored = explored
	d.ForwardReturn = now.forwardReturn
	a.record(d)
}

// target returns the last decision, given the share of equity that it comes to.
func (a *symbolAgent) target(weight float64) backtest.Target {
	last := a.schedule.Last
	return backtest.Target{
		At: backtest.Moment{Clock: &a.series.Clock, Row: last}, Symbol: a.series.Symbol,
		Action: qlearn.ActionOf(a.held), Weight: weight, Close: a.series.Close[last],
	}
}
