package qlearn

import (
	"qtrade/internal/rng"
	"qtrade/internal/vector"
)

// Action is an index into a learner's Positions.
type Action uint8

// The actions of a learner whose positions begin 1, -1, 0.
const (
	Long Action = iota
	Short
	Flat
)

// ActionOf returns Long, Short or Flat, by the sign of a position.
func ActionOf(position float64) Action {
	// A table, since a branch on the side could not be predicted.
	return [...]Action{Flat, Long, Short, Flat}[vector.OneIf(position > 0)+2*vector.OneIf(position < 0)]
}

// Side returns +1 for Long, -1 for Short and 0 for Flat.
func (a Action) Side() int { return [...]int{1, -1, 0}[a] }

// String returns the word that files use for Long, Short or Flat.
func (a Action) String() string { return [...]string{"buy", "sell", "hold"}[a] }

// Config describes a learner.
type Config struct {
	// A learner reads either a state, from 0 up to States, or that many Features.
	States, Features int
	// Positions lists what may be held, in the order in which ties are broken.
	Positions []float64
	// Alpha is the step size and Gamma the discount. At an Alpha of 0, a cost-aware learner sets its own pace.
	Alpha, Gamma float64
	// RiskAversion charges RiskAversion/2 x position^2 x the variance of a return at each step.
	RiskAversion float64
	// TakenOnly has the classic learner update only the action that was taken.
	TakenOnly bool
	// Span is the number of decisions from a Transition's From to its To, if that is more than 1.
	Span int
	Key  rng.Key
}

func (c *Config) span() int { return max(1, c.Span) }

// Observation is what a learner knows at one decision. A learner keeps no reference to it or to its Features.
type Observation struct {
	State    int
	Features []float64
	// Cost is paid for each unit of position changed here, in the unit of the returns.
	Cost float64
	// LastMove is the sign of the latest change of price.
	LastMove int8
	// Closes says that the position will be closed, at a cost, when this step ends.
	Closes bool
	// Memory is what a Recurrent learner has made of this observation and those before it. Without one, it
	// takes the observation to stand alone.
	Memory []float64
}

// Transition is one step, once its outcome is known.
type Transition struct {
	From, To *Observation
	Action   Action
	// ForwardReturn is what a position of +1 earned from From until To.
	ForwardReturn float64
}

// Learner chooses positions and learns from what followed. It is saved with json.Marshal, and is for one goroutine.
type Learner interface {
	// Positions returns Config.Positions, which the caller must not change.
	Positions() []float64
	// Values writes Q to q, one for each position.
	Values(seen *Observation, held float64, q []float64)
	// Choose returns the greedy action.
	Choose(seen *Observation, held float64) Action
	Update(*Transition)
}

// Recurrent is a Learner that carries a memory from one observation to the next.
type Recurrent interface {
	// Remember sets seen.Memory, to MemorySize numbers. Call it once for each observation in turn, whether or not the
	// learner is being updated. before is the Memory of the observation before, or empty at the start of a sequence.
	Remember(before []float64, seen *Observation)
}

// Fitter is a Learner that can make more of its past than it does in passing.
type Fitter interface {
	// Fit trains on the transitions that the learner still holds, for as long as is useful.
	Fit()
}

// Forecaster is a Learner that can say what return it expects.
type Forecaster interface {
	// Edge returns the return that it expects of a position of +1.
	Edge(seen *Observation) float64
	// Belief returns the share of its raw forecasts that it acts on, from 0 (no better than chance) to 1.
	Belief() float64
}

// Explainer is a Learner that may be able to say which features its forecasts rest on.
type Explainer interface {
	// Importances returns how far the raw forecast typically moves when one feature is given another step's value,
	// for each feature, or nil if it has kept no steps to try that on.
	Importances() []float64
}

// Weighted is a Learner whose forecast may be a weighted sum of the features.
type Weighted interface {
	// Weights returns the fitted return for one unit of each feature, and the constant, or nil if it has none.
	Weights() (weights []float64, constant float64)
}

// EvenPositions returns an odd number of positions, evenly spaced from -1 to 1, of which 1, -1 and 0 come first.
func EvenPositions(count int) []float64 {
	positions := []float64{1, -1, 0}
	half := count / 2
	for i := 1; i < half; i++ {
		size := float64(i) / float64(half)
		positions = append(positions, size, -size)
	}
	return positions
}
