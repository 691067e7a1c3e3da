//go:build !amd64 || purego

package qlearn

func (m *Mirror) decide(sells *[MirrorWidth]uint64, now, past []uint16, moves []float64) {
	m.decidePortably(sells, now, past, moves)
}
