//go:build !purego

package state

import "golang.org/x/sys/cpu"

func (s Signs) addDigits(states []uint16, values []float64, first, scale int) {
	if n := len(states) &^ 7; cpu.X86.HasAVX2 && n > 0 {
		addDigitsAVX2(states[:n], values[first-s.Lookback:first+n], s.Lookback, s.side()/2, scale)
		states, first = states[n:], first+n
	}
	s.addDigitsPortably(states, values, first, scale)
}

// addDigitsAVX2 sums digits of -1, 0 and +1, to which unchanged is added. values starts lookback bars early.
//
//go:noescape
func addDigitsAVX2(states []uint16, values []float64, lookback, unchanged, scale int)
