package reversal

import (
	"math"
	"slices"

	"qtrade/internal/state"
)

// transitionsCached is a block at least, and small enough that every table of a batch reads them from the
// processor's cache.
const transitionsCached = 2048

// transitions holds what a classic learner is told at some consecutive rows. The decision of row first+i is made in
// now[i], after which the one that was made in past[i] is known to have earned returns[i].
type transitions struct {
	*Setup
	encoder   state.Encoder
	first     int
	now, past []uint16
	returns   []float64
	// spare is a state that no bar has. It takes what must not be learned, and stands for an undefined state.
	spare        uint16
	hasUndefined bool
	// states backs now and past: it begins a lag before first.
	states, patched []uint16
}

func newTransitions(setup *Setup, encoder state.Encoder) *transitions {
	return &transitions{Setup: setup, encoder: encoder, spare: uint16(encoder.States())}
}

// cover makes sure that it has the transitions of a block.
func (t *transitions) cover(block *decisionBlock) {
	if block.end() > t.first+len(t.returns) {
		t.load(block.first, block.rowsToLoad(block.first, transitionsCached, t.End))
	}
}

// at returns count transitions from a row on.
func (t *transitions) at(row, count int) (now, past []uint16, returns []float64) {
	i := row - t.first
	return t.now[i:][:count], t.past[i:][:count], t.returns[i:][:count]
}

// undefined returns a bit for each of some states that is undefined.
func (t *transitions) undefined(states []uint16) uint64 {
	if !t.hasUndefined {
		return 0
	}
	return matches(states, t.spare)
}

func (t *transitions) load(first, count int) {
	lag := t.Schedule.Lag
	t.first = first
	t.states = slices.Grow(t.states[:0], count+lag)[:count+lag]
	t.returns = t.rewards(t.returns, first, count)

	// Nothing was decided before the first row.
	early := max(t.First-(first-lag), 0)
	for i := range early {
		t.states[i] = t.spare
	}
	t.encoder.EncodeStates(first-lag+early, t.states[early:])
	t.hasUndefined = t.encoder.HasGaps(first-lag+early, first+count)
	for i := 0; t.hasUndefined && i < len(t.states); i++ {
		t.states[i] = min(t.states[i], t.spare)
	}
	t.now, t.past = t.states[lag:], t.states[:count]

	if t.Schedule.SkipsLastFill() {
		t.skipUnheld()
	}
}

// skipUnheld keeps a decision that was never filled from being learned.
func (t *transitions) skipUnheld() {
	t.patched = append(t.patched[:0], t.past...)
	t.past = t.patched
	for i, r := range t.returns {
		if math.IsNaN(r) {
			t.past[i] = t.spare
			t.returns[i] = 0
		}
	}
}

// matches returns a bit for each of some states that is a given one.
func matches(states []uint16, wanted uint16) (found uint64) {
	for i, state := range states {
		if state == wanted {
			found |= 1 << i
		}
	}
	return found
}

// rewards returns what is learned at each of some rows, in the memory of a list. It is NaN where nothing is.
func (s *Setup) rewards(list []float64, first, count int) []float64 {
	list = slices.Grow(list[:0], count)[:count]
	decided := first - s.Schedule.Lag
	early := min(max(s.First-decided, 0), count)
	clear(list[:early])
	s.Schedule.ForwardReturns(s.Symbol, decided+early, list[early:])
	return list
}
