//go:build !amd64 || purego

package qlearn

func (m *Mirror) decide(now, past []uint16, moves []float64) {
	m.decidePortably(now, past, moves)
}
