package qlearn

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/stat"
)

// busyWorld makes every kind trade, and reverses, so that all of a Planner's state is in use.
func busyWorld() *world {
	return bars{count: 9000, strength: 0.4, cost: basisPoint, lean: fadeLast, reverseAt: 6000}.world(1)
}

func savedPlanner(t *testing.T, p *Planner) string {
	t.Helper()
	text, err := json.Marshal(p)
	require.NoError(t, err)
	return string(text)
}

func TestRestoredAndClonedPlannersGoOnBitForBit(t *testing.T) {
	w := busyWorld()
	eachKind(t, func(t *testing.T, kind Kind) {
		for _, cut := range []int{0, 1001, 5003} {
			p := w.planner(kind)
			w.play(p, 0, cut)
			restored, clone := new(Planner), p.Clone()
			require.NoError(t, json.Unmarshal([]byte(savedPlanner(t, p)), restored))
			require.NoError(t, restored.Check(w.config(kind)))
			want := w.play(p, cut, len(w.moves))
			for _, other := range []*Planner{restored, clone} {
				assert.Equal(t, want, w.play(other, cut, len(w.moves)))
				assert.True(t, savedPlanner(t, p) == savedPlanner(t, other), "cut at %d", cut)
			}
		}
	})
}

func TestDecidingChangesNothingAndPicksTheBestValue(t *testing.T) {
	w := busyWorld()
	eachKind(t, func(t *testing.T, kind Kind) {
		asked, unasked := w.planner(kind), w.planner(kind)
		for i := range len(w.moves) - 1 {
			held := i%3 - 1
			values := asked.Values(&w.seen[i], held)
			require.Equal(t, slices.Max(values[:]), values[asked.Choose(&w.seen[i], held)+1], "step %d", i)
			asked.Learn(&w.seen[i], &w.seen[i+1], w.moves[i])
			unasked.Learn(&w.seen[i], &w.seen[i+1], w.moves[i])
		}
		assert.True(t, savedPlanner(t, asked) == savedPlanner(t, unasked))
	})
}

func TestUnitsDoNotChangeDecisions(t *testing.T) {
	eachKind(t, func(t *testing.T, kind Kind) {
		want := busyWorld().playAll(kind)
		require.Positive(t, want.cost)
		for _, unit := range []float64{100, 1e-6, 1e9} {
			w := busyWorld()
			for i := range w.moves {
				w.moves[i] *= unit
				w.seen[i].Cost *= unit
				w.seen[i].Features[2] *= 1000
			}
			assert.True(t, slices.Equal(want.positions, w.playAll(kind).positions), "unit %v", unit)
		}
	})
}

func TestSeededSaysWhetherTheKeyMatters(t *testing.T) {
	w := busyWorld()
	eachKind(t, func(t *testing.T, kind Kind) {
		c := w.config(kind)
		c.Key++
		p := NewPlanner(c)
		assert.Equal(t, p.Seeded(), !slices.Equal(w.playAll(kind).positions, w.play(p, 0, len(w.moves)).positions))
	})
}

func TestAFixedAlphaLearnsAndStaysFinite(t *testing.T) {
	w := busyWorld()
	eachKind(t, func(t *testing.T, kind Kind) {
		for _, alpha := range []float64{0.005, 0.3, 1} {
			c := w.config(kind)
			c.Alpha = alpha
			p := NewPlanner(c)
			kept := w.play(p, 0, len(w.moves)).kept()
			assert.NoError(t, p.Check(c), "alpha %v", alpha)
			if alpha < 0.01 {
				assert.Greater(t, kept, 0.3)
			}
		}
	})
}

func TestAFixedAlphaForgetsAtThatRate(t *testing.T) {
	p, o := NewPlanner(Config{Kind: CostAware, States: 1, Alpha: 0.5}), &Observation{}
	for _, move := range []float64{8, 4, 1} {
		p.Learn(o, o, move)
	}
	assert.InDelta(t, (8*0.25+4*0.5+1)/1.75, p.State(0).Mean, 1e-12)
}

func TestConstantAndRepeatedFeaturesAreHarmless(t *testing.T) {
	w := busyWorld()
	for i := range w.seen {
		o := &w.seen[i]
		o.Features = []float64{0, 0.1, o.Features[2], o.Features[2]}
	}
	eachKind(t, func(t *testing.T, kind Kind) { assert.Greater(t, w.playAll(kind).kept(), 0.4) })
}

func TestAStillMarketTeachesNothing(t *testing.T) {
	w := busyWorld()
	clear(w.moves)
	eachKind(t, func(t *testing.T, kind Kind) {
		p := w.planner(kind)
		assert.Zero(t, w.play(p, 0, 2000).cost)
		assert.True(t, p.Finite())
	})
}

func TestFiniteNoticesABadMove(t *testing.T) {
	w := busyWorld()
	eachKind(t, func(t *testing.T, kind Kind) {
		p := w.planner(kind)
		p.Learn(&w.seen[0], &w.seen[1], math.NaN())
		w.play(p, 0, 200)
		assert.False(t, p.Finite())
	})
}

func TestCheckNamesTheWrongShape(t *testing.T) {
	p := NewPlanner(Config{Kind: CostAware, States: 9})
	assert.EqualError(t, p.Check(Config{Kind: CostAware, States: 81}), "the model has 9 states, not 81")
	assert.EqualError(t, p.Check(Config{Kind: MLP}), `the model is of kind "costaware", not "mlp"`)
	assert.EqualError(t, NewPlanner(Config{Kind: Linear, Features: 2}).Check(Config{Kind: Linear, Features: 3}), "the model has 2 features, not 3")
	assert.EqualError(t, (*Planner)(nil).Check(Config{}), "the model is missing")
	assert.Error(t, new(Planner).Check(Config{}))
}

func TestAnEditedModelIsRefusedOrRuns(t *testing.T) {
	w := signalWorld(200, 0.5, 1)
	// Each match is one field's name and, if it is a number or a list of them, its value.
	fields := regexp.MustCompile(`("\w+":)(\[[^]{]*]|[-+.e\d]+)?`)
	eachKind(t, func(t *testing.T, kind Kind) {
		p := w.planner(kind)
		w.play(p, 0, 100)
		text, refused, ran := savedPlanner(t, p), 0, 0
		for _, at := range fields.FindAllStringSubmatchIndex(text, -1) {
			edits := []string{text[:at[2]] + `"renamed":` + text[at[3]:]}
			for _, value := range []string{"0", "-1", "1e308", "9223372036854775807", "[1]", "[-1]", "[99]"} {
				edits = append(edits, text[:at[3]]+value+text[at[1]:])
			}
			for _, edit := range edits {
				var edited Planner
				if json.Unmarshal([]byte(edit), &edited) != nil || edited.Check(w.config(kind)) != nil {
					refused++
					continue
				}
				ran++
				require.NotPanics(t, func() { w.play(edited.Clone(), 100, 200) }, text[at[2]:at[3]])
			}
		}
		assert.Positive(t, refused)
		assert.Positive(t, ran)
	})
}

func TestStateSummaryIsTheSampleMeanAndError(t *testing.T) {
	moves := []float64{0.5, -1, 2, 0.25, 1}
	p, o := NewPlanner(Config{Kind: CostAware, States: 2}), &Observation{State: 1}
	for _, move := range moves {
		p.Learn(o, o, move)
	}
	mean, deviation := stat.MeanStdDev(moves, nil)
	got := p.State(1)
	assert.Equal(t, len(moves), got.Visits)
	assert.InDelta(t, mean, got.Mean, 1e-12)
	assert.InDelta(t, stat.StdErr(deviation, 5), got.StdErr, 1e-12)
	assert.Zero(t, got.Edge)
	assert.True(t, math.IsNaN(p.State(0).Mean))
}

func TestLinearRecoversPlantedWeights(t *testing.T) {
	w := bars{count: 50_000, strength: 0.2, lean: func(s []float64) float64 { return s[3] - 2*s[2] }}.world(1)
	p := w.planner(Linear)
	w.play(p, 0, len(w.moves))
	weights, constant := p.Weights()
	assert.InDeltaSlice(t, []float64{0, 0, -0.4 * minuteSize, 0.2 * minuteSize, 0, 0}, weights, 0.02*minuteSize)
	assert.InDelta(t, 0, constant, 0.02*minuteSize)
	assert.InEpsilon(t, 0.6*minuteSize, p.Edge(&Observation{Features: []float64{0, 0, -1, 1, 0, 0}}), 0.1)
}

func TestNetworkGradientMatchesFiniteDifferences(t *testing.T) {
	rng, x := stream(1), []float64{0.3, -1.2, 0.8}
	weights := make(layers, layersSize(len(x)))
	for i := range weights {
		weights[i] = rng.NormFloat64() / 2
	}
	var hidden [hiddenUnits]float64
	want := fd.Gradient(nil, func(at []float64) float64 {
		first, second := layers(at).forward(x, &hidden)
		return ((first-1)*(first-1) + (second+2)*(second+2)) / 2
	}, weights, &fd.Settings{Formula: fd.Central})
	got := make(layers, len(weights))
	first, second := weights.forward(x, &hidden)
	weights.backward(got, x, &hidden, first-1, second+2)
	assert.InDeltaSlice(t, want, got, 1e-6)
}

func TestPlannerStepsDoNotAllocate(t *testing.T) {
	w := busyWorld()
	for _, kind := range plannerKinds {
		p := w.planner(kind)
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			for i := range 3000 {
				p.Learn(&w.seen[i], &w.seen[i+1], w.moves[i])
				p.Choose(&w.seen[i], 0)
			}
		}), kind)
	}
}
