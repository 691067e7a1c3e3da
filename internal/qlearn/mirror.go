package qlearn

import "math"

// MirrorWidth is how many learning rates a Mirror has.
const MirrorWidth = 4

// Mirror is a few Tables that began at zero and are taught the same moves with TeachBoth, each at its own rate.
// Selling is then worth exactly minus buying, so it keeps one value a state for each, which is what makes a sweep fast.
type Mirror struct {
	Alphas [MirrorWidth]float64
	values [][MirrorWidth]float64
	// Each decision is shifted into the top of sells, whose lowest bits may then be unused.
	sells  [MirrorWidth]uint64
	unused uint
}

// NewMirror returns a Mirror that knows nothing.
func NewMirror(states int) *Mirror { return &Mirror{values: make([][MirrorWidth]float64, states)} }

// Decide makes from 1 to 64 decisions. Decision i is made in now[i], after which past[i] is taught moves[i].
// Every state must be one of the Mirror's.
func (m *Mirror) Decide(now, past []uint16, moves []float64) {
	m.unused = uint(64-len(now)) % 64
	m.decide(now, past[:len(now)], moves[:len(now)])
}

// Sells returns a bit for each of one table's latest decisions, which is set if it sold.
func (m *Mirror) Sells(table int) uint64 { return m.sells[table] >> (m.unused % 64) }

func (m *Mirror) decidePortably(now, past []uint16, moves []float64) {
	for k, alpha := range m.Alphas {
		if alpha == 0 {
			continue // it learns nothing, and so always buys
		}
		var sells uint64
		for i, state := range now {
			sells = sells>>1 | math.Float64bits(m.values[state][k])&(1<<63)
			q := &m.values[past[i]][k]
			*q = Blend(*q, moves[i], alpha)
		}
		m.sells[k] = sells
	}
}
