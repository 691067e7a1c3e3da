//go:build !purego

package qlearn

import "golang.org/x/sys/cpu"

func (m *Mirror) decide(now, past []uint16, moves []float64) {
	if cpu.X86.HasAVX2 {
		mirrorAVX2(&m.sells, &m.Alphas, &m.values[0], now, past, moves)
		return
	}
	m.decidePortably(now, past, moves)
}

//go:noescape
func mirrorAVX2(sells *[MirrorWidth]uint64, alphas, values *[MirrorWidth]float64, now, past []uint16, moves []float64)
