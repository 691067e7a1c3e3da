package saved

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"sync"

	"qtrade/internal/metrics"
)

// This file is a kernel that writes what metrics.Figure does: the shortest decimal that reads back as the number.
// With strconv, that is half the work of saving a long run. Digits are as good as random, so the kernel avoids
// branching on them, and it leaves the rare cases to strconv.

// The layout of a float64.
const fractionBits, bias = 52, 1023

// gap is a power of two times 10^places, which brings it to at least 1 and below 10.
// It is a fixed-point number of 128 bits, in which 1 is one in the high word.
type gap struct {
	high, low uint64
	places    int
}

const (
	pointBits = 60
	one       = 1 << pointBits
)

// gapTable has the distance from one float to the next, for each binary exponent from 0 downwards.
type gapTable [bias + fractionBits]gap

var gaps = sync.OnceValue(func() *gapTable {
	table := new(gapTable)
	g := gap{high: one}
	for i := range table {
		table[i] = g
		if g.high < 2*one { // half of it, with one more place
			carry, low := bits.Mul64(g.low, 5)
			g = gap{5*g.high + carry, low, g.places + 1}
		} else {
			g = gap{g.high >> 1, g.high<<63 | g.low>>1, g.places}
		}
	}
	return table
})

// numeral is a number as text. Being of one size, it is copied without a branch on its length.
// The vector code relies on this layout.
type numeral struct {
	// text has the digits, with no sign, and a comma. It is longer than any, since putDecimal may write past their end.
	text   [room]byte
	length uint8
	// minus is 1 for a negative number, and otherwise 0.
	minus uint8
}

const room = 30

// decimal is 17 digits, padded with zeros at the end, and the power of ten of the first.
type decimal struct {
	digits   uint64
	exponent int32
	// numeral is the index of the one that it is written to.
	numeral int32
}

// speller turns many numbers into numerals. Each step of one number waits on the step before, so it takes them all
// through one stage at a time, which lets the processor work on several at once.
type speller struct {
	numerals []numeral
	decimals []decimal
}

// spell sets a numeral for each number.
func (s *speller) spell(numbers []float64) {
	s.numerals = slices.Grow(s.numerals[:0], len(numbers))[:len(numbers)]
	done := spellInVectors(s.numerals, numbers)
	s.spellPortably(s.numerals[done:], numbers[done:])
}

func (s *speller) spellPortably(numerals []numeral, numbers []float64) {
	const smallestNormal, largest = 0x1p-1022, 1e15
	table := gaps()
	decimals := s.decimals[:0]
	for i, x := range numbers {
		n := &numerals[i]
		size := math.Abs(x)
		n.minus = uint8(math.Float64bits(x) >> 63)
		switch {
		case math.IsNaN(x):
			n.minus = 0
			n.end(0)
		case size < smallestNormal || size >= largest || float64(int64(size)) == size:
			n.set(x)
		default:
			if digits, exponent, sure := table.shortest(size); sure {
				decimals = append(decimals, decimal{digits, int32(exponent), int32(i)})
			} else {
				n.set(x)
			}
		}
	}
	quartets := fourDigits()
	for _, d := range decimals {
		n := &numerals[d.numeral]
		n.end(quartets.putDecimal(&n.text, d.digits, int(d.exponent)))
	}
	s.decimals = decimals
}

// end puts the comma after so many bytes.
func (n *numeral) end(length int) {
	n.text[length] = ','
	n.length = uint8(length + 1)
}

// set writes any number, the slow way.
func (n *numeral) set(x float64) {
	size := math.Abs(x)
	if size < 1e15 && float64(int64(size)) == size {
		n.end(len(strconv.AppendInt(n.text[:0], int64(size), 10)))
	} else {
		n.end(len(metrics.Figure(size).Append(n.text[:0])))
	}
	n.minus = 0
	if x < 0 && n.text[0] != ',' {
		n.minus = 1
	}
}

// below returns 1 if a is less than b, and otherwise 0.
func below(a, b uint64) uint64 {
	_, borrow := bits.Sub64(a, b, 0)
	return borrow
}

// shortest returns 17 digits, padded with zeros at the end, and the power of ten of the first, by Giulietti's Schubfach
// method. It is not sure of a near tie, or of a power of two, whose two neighbours are not equally far away.
//
// Scaled by 10^places, floats are from 1 to 10 apart. So at most one multiple of ten reads back as size, and that is
// the shortest. If there is none, the nearest integer is.
func (table *gapTable) shortest(size float64) (digits uint64, exponent int, sure bool) {
	fraction := math.Float64bits(size) & (1<<fractionBits - 1)
	mantissa := 1<<fractionBits | fraction
	g := &table[bias+fractionBits-math.Float64bits(size)>>fractionBits]

	// The scaled size is the mantissa times the gap.
	high, low := bits.Mul64(mantissa, g.high)
	rest, _ := bits.Mul64(mantissa, g.low)
	low, carry := bits.Add64(low, rest, 0)
	integer := (high+carry)<<(64-pointBits) | low>>pointBits
	pastInteger := low % one
	tens := integer / 10 * 10
	pastTens := (integer-tens)*one + pastInteger
	beforeTens := 10*one - pastTens

	down, up := below(pastTens, g.high/2), below(beforeTens, g.high/2)
	nearest := integer + pastInteger/(one/2)
	digits = nearest + (down+up)*(tens+10*up-nearest)
	short := below(digits, 1e16)
	sure = fraction != 0 && apart(pastTens, g.high/2) && apart(beforeTens, g.high/2) && apart(pastInteger, one/2)
	return digits * (1 + 9*short), 16 - g.places - int(short), sure
}

// apart reports whether two fixed-point numbers differ by far more than the rounding of the gaps could explain.
func apart(a, b uint64) bool {
	const margin = 1 << 16
	return a-b+margin > 2*margin
}

// putDecimal writes 17 digits as a number that is not whole, with an exponent if it is below 1e-6.
// It returns the length.
func (table *digitTable) putDecimal(out *[room]byte, digits uint64, exponent int) int {
	const zeros = 0x3030303030303030
	first := digits / 1e16
	middle := table.eightDigits(uint32(digits/1e8 - first*1e8))
	last := table.eightDigits(uint32(digits % 1e8))
	// The zeros at the end are the high bytes of those words.
	count := 17 - bits.LeadingZeros64(last)/8
	if last == 0 {
		count -= bits.LeadingZeros64(middle) / 8
	}
	put := func(firstAt, restAt int) {
		out[firstAt] = '0' + byte(first)
		binary.LittleEndian.PutUint64(out[restAt:], middle|zeros)
		binary.LittleEndian.PutUint64(out[restAt+8:], last|zeros)
	}
	switch {
	case exponent >= 0:
		put(1, 2)
		for i := range exponent + 1 {
			out[i] = out[i+1]
		}
		out[exponent+1] = '.'
		return count + 1
	case exponent >= -6:
		copy(out[:], "0.000000")
		put(1-exponent, 2-exponent)
		return 1 - exponent + count
	}
	put(0, 2)
	out[1] = '.'
	text := append(out[:count+min(count-1, 1)], 'e', '-') // one digit has no point after it
	if exponent <= -100 {
		text = append(text, '0'+byte(-exponent/100))
	}
	return len(append(text, '0'+byte(-exponent/10%10), '0'+byte(-exponent%10)))
}

// digitTable has the digits of each number below 10,000, one to a byte with the first lowest.
type digitTable [10_000]uint32

var fourDigits = sync.OnceValue(func() *digitTable {
	table := new(digitTable)
	for n := range uint32(len(table)) {
		table[n] = n/1000 | n/100%10<<8 | n/10%10<<16 | n%10<<24
	}
	return table
})

// eightDigits returns the digits of a number below 1e8 in the same way.
func (table *digitTable) eightDigits(n uint32) uint64 {
	return uint64(table[n/1e4]) | uint64(table[n%1e4])<<32
}
