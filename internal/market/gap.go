package market

import (
	"iter"

	"qtrade/internal/vector"
)

// An overnight gap may be a split if the price rises, or falls, by more than these ratios.
const splitRise, splitFall = 1.8, 1.4

// MayBeSplit reports whether an overnight gap from one price to the next is large enough to be a split.
func MayBeSplit(before, after float64) bool {
	return after > before*splitRise || after*splitFall < before
}

// Gaps yields each row whose next bar starts so far from its close that, overnight, it may be a split.
func (s *Series) Gaps() iter.Seq[int] {
	return vector.Leaps(s.Close, s.Firsts()[min(1, len(s.Close)):], splitRise, splitFall)
}

// Firsts returns each bar's first known price: its open, or else its close.
func (s *Series) Firsts() []float64 {
	if s.Open != nil {
		return s.Open
	}
	return s.Close
}

// HasSettledGap reports whether the prices have a gap that looks like a split and is known not to be one.
// A file of them must say that they are adjusted, or it would raise the question again.
func (s *Series) HasSettledGap() bool {
	for i := range s.Gaps() {
		if s.Date(i) != s.Date(i+1) {
			return len(s.Jumps) == 0
		}
	}
	return false
}
