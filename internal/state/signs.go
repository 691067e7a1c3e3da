// Package state turns what a trader can see into what a learner is told.
package state

import (
	"math"
	"strings"
)

// Signs encodes the signs of the last few changes of close and of volume as digits in base three:
// price before volume, and oldest first. Three changes give the 729 states.
type Signs struct {
	Lookback int
}

// Len returns the number of states.
func (s Signs) Len() int { return s.side() * s.side() }

func (s Signs) side() int {
	n := 1
	for range s.Lookback {
		n *= 3
	}
	return n
}

// rank orders values that are not negative as integers, which are compared without branches.
func rank(value float64) int64 { return int64(math.Float64bits(value) &^ (1 << 63)) }

// digit is 0 for a fall, 1 for no change and 2 for a rise.
func digit(before, after int64) uint { return uint(1 + (after-before)>>63 - (before-after)>>63) }

// Encode writes the states of the bars from first on, which must be at least Lookback.
// Without volume, every volume digit is "unchanged".
func (s Signs) Encode(states []uint16, closes, volumes []float64, first int) {
	clear(states)
	side := s.side()
	s.addDigits(states, closes, first, side)
	if volumes != nil {
		s.addDigits(states, volumes, first, 1)
		return
	}
	for i := range states {
		states[i] += uint16(side / 2)
	}
}

func (s Signs) addDigitsPortably(states []uint16, values []float64, first, scale int) {
	// recent holds two bits a digit, and worth gives the base-three value of the last few.
	var worth [1 << 10]uint16
	mask := uint(1)<<(2*s.Lookback) - 1
	for packed := uint(1); packed <= mask; packed++ {
		worth[packed] = 3*worth[packed>>2] + uint16(int(packed&3)*scale)
	}
	var recent uint
	for t := first - s.Lookback + 1; t < first; t++ {
		recent = recent<<2 | digit(rank(values[t-1]), rank(values[t]))
	}
	before := rank(values[first-1])
	for i, value := range values[first:][:len(states)] {
		after := rank(value)
		recent = recent<<2 | digit(before, after)
		states[i] += worth[recent&mask%uint(len(worth))]
		before = after
	}
}

// LastMove returns the sign of the latest change of close in a state.
func (s Signs) LastMove(state int) int { return state/s.side()%3 - 1 }

// Describe writes a state in words, oldest change first.
func (s Signs) Describe(state int) string {
	words := func(code int) string {
		list := make([]string, s.Lookback)
		for i := s.Lookback - 1; i >= 0; i, code = i-1, code/3 {
			list[i] = [...]string{"down", "flat", "up"}[code%3]
		}
		return strings.Join(list, ", ")
	}
	return "price " + words(state/s.side()) + "; volume " + words(state%s.side())
}
