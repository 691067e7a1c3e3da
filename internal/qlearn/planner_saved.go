package qlearn

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Check reports why a Planner read from a file cannot stand in for one of the given Kind, States and Features.
// A Planner that passes never panics on observations of that shape.
func (p *Planner) Check(want Config) error {
	if p == nil {
		return errors.New("the model is missing")
	}
	c := &p.Config
	switch {
	case c.Kind != want.Kind:
		return fmt.Errorf("the model is of kind %q, not %q", c.Kind, want.Kind)
	case c.Kind == CostAware && c.States != want.States:
		return fmt.Errorf("the model has %d states, not %d", c.States, want.States)
	case c.Kind != CostAware && c.Features != want.Features:
		return fmt.Errorf("the model has %d features, not %d", c.Features, want.Features)
	case c.Alpha < 0 || c.Alpha > 1 || c.Gamma < 0 || c.Gamma > 1:
		return errors.New("the model's alpha and gamma must be from 0 to 1")
	case !p.complete():
		return fmt.Errorf("the model is damaged: its parts do not fit a %s agent of its size", c.Kind)
	case !p.countsHold():
		return errors.New("the model is damaged: a count or a share is out of range")
	case !p.Finite():
		return errors.New("the model is damaged: it holds a number that is not finite")
	}
	return nil
}

func (p *Planner) complete() bool {
	c := &p.Config
	if (p.Means != nil) != (c.Kind == CostAware) || (p.Regression != nil) != (c.Kind == Linear) || (p.Network != nil) != (c.Kind == MLP) {
		return false
	}
	sameLength := func(a, b []float64) bool { return len(a) == len(b) }
	switch c.Kind {
	case CostAware:
		return len(p.Means.States) == c.States &&
			!slices.ContainsFunc(p.Means.Touched, func(state int) bool { return state < 0 || state >= c.States })
	case Linear:
		return slices.EqualFunc(p.Regression.vectors(), newRegression(c.Features).vectors(), sameLength)
	case MLP:
		n, size := p.Network, layersSize(c.Features)
		return len(n.Trained) == size && len(n.Target) == size && len(n.Adam.Mean) == size && len(n.Adam.Square) == size &&
			len(n.Inputs) == c.Features && n.Stored < math.MaxInt64 &&
			len(n.Memory) == int(min(n.Stored, mlpMemory))*recordSize(c.Features)
	}
	return false
}

func (p *Planner) countsHold() bool {
	t := &p.Trust
	if min(t.Sized, t.Size, t.Count, t.Reviewed, t.Squares, t.Variance, t.Belief, 1-t.Belief) < 0 || t.Due > longestBlock {
		return false
	}
	return p.Means == nil || !slices.ContainsFunc(p.Means.States, func(s stateMean) bool {
		return s.Fitted < 0 || s.Fitted > s.Visits || s.Count < 0 || s.Squares < 0
	})
}

// Finite reports whether everything learned is a finite number. It reads the whole model.
func (p *Planner) Finite() bool {
	t := &p.Trust
	finite := finiteNumbers(t.Size, t.Squares, t.Costs, t.Drift, t.Belief, t.Watch.Odds, t.Watch.Noise,
		t.Skill.Block.Square, t.Skill.Total.Square, t.Skill.Total.Scale, t.Skill.Scatter)
	var vectors [][]float64
	switch {
	case p.Means != nil:
		for _, s := range p.Means.States {
			finite = finite && finiteNumbers(s.Squares, s.Forecast, s.Carry)
		}
	case p.Regression != nil:
		vectors = p.Regression.vectors()
	default:
		n := p.Network
		vectors = [][]float64{n.Trained, n.Target, n.Adam.Mean, n.Adam.Square, n.Memory}
		for _, in := range n.Inputs {
			finite = finite && finiteNumbers(in.Squares, in.Gain)
		}
	}
	for _, vector := range vectors {
		finite = finite && finiteNumbers(vector...)
	}
	return finite
}

func finiteNumbers(numbers ...float64) bool {
	return !slices.ContainsFunc(numbers, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

func (r *regression) vectors() [][]float64 {
	return [][]float64{
		r.Gram, r.Edge.Gram, r.Edge.Moments, r.Edge.Block, r.Edge.Weights,
		r.Carry.Gram, r.Carry.Moments, r.Carry.Block, r.Carry.Weights,
	}
}

// Clone returns a Planner that shares no memory with p and goes on exactly as p would.
func (p *Planner) Clone() *Planner {
	clone := *p
	switch {
	case p.Means != nil:
		clone.Means = &stateMeans{States: slices.Clone(p.Means.States), Touched: slices.Clone(p.Means.Touched)}
	case p.Regression != nil:
		clone.Regression = newRegression(p.Config.Features)
		originals := p.Regression.vectors()
		for i, vector := range clone.Regression.vectors() {
			copy(vector, originals[i])
		}
	default:
		n := *p.Network
		n.Trained, n.Target = slices.Clone(n.Trained), slices.Clone(n.Target)
		n.Adam.Mean, n.Adam.Square = slices.Clone(n.Adam.Mean), slices.Clone(n.Adam.Square)
		n.Inputs, n.Memory = slices.Clone(n.Inputs), slices.Clone(n.Memory)
		n.scaled, n.gradient = nil, nil
		clone.Network = &n
	}
	return &clone
}
