//go:build !purego

package saved

import (
	"fmt"
	"strings"
	"sync"

	"qtrade/internal/vector"
)

const (
	// The vector code spells the sizes in this range, whose first digits are at these powers of ten.
	leastSpelled, pastSpelled   = 1e-300, 1e15
	leastExponent, mostExponent = -300, 14
	// The layouts of those are followed by three more.
	zeroLayout = mostExponent - leastExponent + 1
	nanLayout  = zeroLayout + 1
	noLayout   = zeroLayout + 2
	// mostSpelled is how many numbers the frame of spellAVX512 has room for.
	mostSpelled = 160
)

// layout says how to write the digits of a number with one exponent.
type layout struct {
	// sources has the place of each byte in the words first digit, "0."; next eight digits; last eight.
	sources [32]byte
	// A number with no more digits than whole is that long, and any other is longer than its digits by extra.
	whole, extra int
	// ending follows the digits.
	ending       [8]byte
	endingLength int
}

// spelling is the tables and constants of spellAVX512.
type spelling struct {
	// The gap at each binary exponent, as it is stored, is the sum of a high and a low float.
	highs, lows [2*bias + 2]float64
	layouts     [noLayout + 1]layout

	least, most, one, half, ten, margin, perEightDigits float64
}

var spellings = sync.OnceValue(func() *spelling {
	s := &spelling{
		least: leastSpelled, most: pastSpelled, one: 1, half: 0.5, ten: 10,
		// The quotient by 1e8 is made a little low, so that it need only be corrected upwards.
		margin: 0x1p-40, perEightDigits: 1e-8 * (1 - 0x1p-50),
	}
	const lowBits = 1<<11 - 1
	for i, g := range gaps() {
		s.highs[bias+fractionBits-i] = float64(g.high&^lowBits) / one
		s.lows[bias+fractionBits-i] = (float64(g.high&lowBits) + float64(g.low)*0x1p-64) / one
	}
	for exponent := leastExponent; exponent <= mostExponent; exponent++ {
		s.layouts[exponent-leastExponent] = layoutOf(exponent)
	}
	// These are given the one digit 0.
	s.layouts[zeroLayout] = newLayout("0", 1, 0, ",")
	s.layouts[nanLayout] = newLayout("", 0, -1, ",")
	s.layouts[noLayout] = newLayout("", 0, -1, "")
	return s
})

func layoutOf(exponent int) layout {
	const digits = "abcdefghijklmnopq"
	switch {
	case exponent >= 0:
		return newLayout(digits[:exponent+1]+"."+digits[exponent+1:], exponent+1, 1, ",")
	case exponent >= -6:
		return newLayout("0.00000"[:1-exponent]+digits, 0, 1-exponent, ",")
	}
	return newLayout(digits[:1]+"."+digits[1:], 1, 1, fmt.Sprintf("e-%02d,", -exponent))
}

// newLayout takes a pattern in which letters stand for the digits.
func newLayout(pattern string, whole, extra int, ending string) layout {
	const words = "a0.     bcdefghijklmnopq"
	l := layout{whole: whole, extra: extra, endingLength: len(ending)}
	for i := range len(pattern) {
		l.sources[i] = byte(strings.IndexByte(words, pattern[i]))
	}
	copy(l.ending[:], ending)
	return l
}

// spellInVectors sets the numerals of as many numbers as fill whole vectors, and returns how many those are.
func spellInVectors(numerals []numeral, numbers []float64) int {
	count := len(numbers) &^ 7
	if !vector.HasAVX512 {
		return 0
	}
	for from := 0; from < count; from += mostSpelled {
		to := min(from+mostSpelled, count)
		sure := spellAVX512(&numerals[from:to][0], numbers[from:to], spellings())
		for i := from; i < to && !sure; i++ {
			if numerals[i].length == 0 {
				numerals[i].set(numbers[i])
			}
		}
	}
	return count
}

// spellAVX512 leaves a length of 0 where it is not sure, and reports whether it was sure of all.
//
//go:noescape
func spellAVX512(numerals *numeral, numbers []float64, s *spelling) bool
