package market

// MayBeSplit reports whether an overnight gap from one price to the next is large enough to be a split.
func MayBeSplit(before, after float64) bool {
	const up, down = 1.8, 1.4
	return after > before*up || after*down < before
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
	firsts := s.Firsts()
	for i := 1; i < len(firsts) && len(s.Jumps) == 0; i++ {
		if MayBeSplit(s.Close[i-1], firsts[i]) && s.Date(i-1) != s.Date(i) {
			return true
		}
	}
	return false
}
