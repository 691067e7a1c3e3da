package state

import (
	"math"

	"qtrade/internal/market"
)

// Undefined is the state of a bar at which something that the agent reads has no value.
const Undefined = math.MaxUint16

// Encoder turns one symbol's bars into what a learner is told: a state for one with a table, and features for others.
// A bar's encoding rests on that bar and earlier ones. Blocks of bars are asked for in order.
type Encoder interface {
	// States returns how many states there are.
	States() int
	FeatureNames() []string
	// First returns the first bar that has a state. No earlier one is asked for.
	First() int
	// EncodeStates writes the states of the bars from one on.
	EncodeStates(from int, out []uint16)
	// HasGaps reports whether the state is Undefined at any of the bars from one up to another.
	HasGaps(from, to int) bool
	// EncodeFeatures writes a row of features for each bar from one on. A feature with no value is NaN.
	EncodeFeatures(from int, out []float64)
}

// featureWarmUp is how many bars before the first one encoded feed the features' running averages.
const featureWarmUp = 2000

// BarEncoder is the built-in Encoder: Signs for states, and BarFeatures for features.
// It can encode any bar that has a lookback of bars before it.
type BarEncoder struct {
	// Restored, if not nil, is the features' memory before the first bar that is encoded.
	Restored *BarMemory
	// Kept is set to their memory just before bar KeepAt.
	KeepAt int
	Kept   *BarMemory

	series   *market.Series
	signs    Signs
	features *BarFeatures
	// width is the number of features, once any have been encoded.
	width int
}

// NewBarEncoder describes each bar by the last lookback changes.
func NewBarEncoder(series *market.Series, lookback int) *BarEncoder {
	return &BarEncoder{series: series, signs: Signs{lookback}, features: NewBarFeatures(series, lookback)}
}

// States implements Encoder.
func (e *BarEncoder) States() int { return e.signs.Len() }

// FeatureNames implements Encoder.
func (e *BarEncoder) FeatureNames() []string { return e.features.Names() }

// First implements Encoder.
func (e *BarEncoder) First() int { return e.signs.Lookback }

// EncodeStates implements Encoder.
func (e *BarEncoder) EncodeStates(from int, out []uint16) {
	e.signs.Encode(out, e.series.Close, e.series.Volume, from)
}

// HasGaps implements Encoder.
func (*BarEncoder) HasGaps(_, _ int) bool { return false }

// EncodeFeatures implements Encoder. Each block must begin where the last one ended.
func (e *BarEncoder) EncodeFeatures(from int, out []float64) {
	if e.width == 0 {
		e.warmUp(from)
	}
	for bar := from; len(out) > 0; bar++ {
		if bar == e.KeepAt {
			e.Kept = new(e.features.Memory)
		}
		e.features.Next(bar, out[:e.width])
		out = out[e.width:]
	}
}

func (e *BarEncoder) warmUp(first int) {
	e.width = e.features.Len()
	if e.Restored != nil {
		e.features.Memory = *e.Restored
		return
	}
	unused := make([]float64, e.width)
	for bar := max(1, first-featureWarmUp); bar < first; bar++ {
		e.features.Next(bar, unused)
	}
}
