package qlearn

import "math"

// MirrorWidth is how many learning rates a Mirror has.
const MirrorWidth = 4

// Mirror is a few Tables that began at zero and are taught the same moves with TeachBoth, each at its own rate.
// Selling is then worth exactly minus buying, so it keeps one value a state for each, which is what makes a sweep fast.
type Mirror struct {
	Alphas [MirrorWidth]float64
	values [][MirrorWidth]float64
}

// NewMirror returns a Mirror that knows nothing.
func NewMirror(states int) *Mirror { return &Mirror{values: make([][MirrorWidth]float64, states)} }

// Sells makes from 1 to 64 decisions. Decision i is made in now[i], after which past[i] is taught moves[i].
// Bit i of a table's result is set if it sells. Every state must be one of the Mirror's.
func (m *Mirror) Sells(now, past []uint16, moves []float64) [MirrorWidth]uint64 {
	var sells [MirrorWidth]uint64
	m.decide(&sells, now, past[:len(now)], moves[:len(now)])
	for k := range sells {
		sells[k] >>= (64 - len(now)) % 64
	}
	return sells
}

// decidePortably shifts each decision into the top bit of sells.
func (m *Mirror) decidePortably(sells *[MirrorWidth]uint64, now, past []uint16, moves []float64) {
	for k, alpha := range m.Alphas {
		if alpha == 0 {
			continue // it learns nothing, and so always buys
		}
		for i, state := range now {
			sells[k] = sells[k]>>1 | math.Float64bits(m.values[state][k])&(1<<63)
			q := &m.values[past[i]][k]
			*q = Blend(*q, moves[i], alpha)
		}
	}
}
