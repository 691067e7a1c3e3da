//go:build !purego

package reversal

import "qtrade/internal/vector"

//go:noescape
func distinctAVX2(list, words []uint64, shift uint) int

//go:noescape
func distinctAVX512(list, words []uint64, shift uint) int

//go:noescape
func tabulateAVX2(blocks []block, prices []float64, rate float64)

//go:noescape
func tabulateOneAVX2(blocks []block, part uint64, prices []float64, rate float64)

//go:noescape
func tabulateOneAVX512(blocks *[halfBlocks]block, part uint64, prices *[32]float64, rate float64)

// composeAVX512 takes the parts in fours, so both lists need room for three more.
//
//go:noescape
func composeAVX512(effects []effect, parts []uint64, blocks []block)

// composeAVX2 takes them in pairs.
//
//go:noescape
func composeAVX2(effects []effect, parts []uint64, blocks []block)

//go:noescape
func stepAVX2(pairs []accountPair, words []uint64, reversals []int, firsts, seconds []effect)

//go:noescape
func boundsAVX2(these, those []float64) (low, high float64)

//go:noescape
func skipPassingAVX2(pairs []accountPair, below, above float64) int

// skipPassing returns how many pairs, from the first, are sure to pass.
func (b solvencyBound) skipPassing(pairs []accountPair) int {
	if vector.HasAVX2 {
		return skipPassingAVX2(pairs, b.below, b.above)
	}
	return 0
}

func distinct(list, words []uint64, shift uint) []uint64 {
	if vector.HasAVX512 && len(words) > fewWords {
		return list[:distinctAVX512(list, words, shift)]
	}
	if vector.HasAVX2 {
		return list[:distinctAVX2(list, words, shift)]
	}
	return list[:distinctPortable(list, words, shift)]
}

func tabulate(blocks []block, prices []float64, rate float64) {
	if vector.HasAVX2 {
		tabulateAVX2(blocks, prices, rate)
	} else {
		tabulatePortable(blocks, prices, rate)
	}
}

func tabulateOne(blocks []block, part uint64, prices []float64, rate float64) {
	switch {
	case vector.HasAVX512 && len(blocks) == halfBlocks:
		tabulateOneAVX512((*[halfBlocks]block)(blocks), part, (*[32]float64)(prices), rate)
	case vector.HasAVX2:
		tabulateOneAVX2(blocks, part, prices, rate)
	default:
		tabulateOnePortable(blocks, part, prices, rate)
	}
}

func compose(effects []effect, parts []uint64, blocks []block, rate float64) {
	// The spares repeat a part, whose patterns are sure to be in the table.
	effects = effects[:len(parts)+3]
	parts = append(parts, parts[0], parts[0], parts[0])[:len(parts)]
	switch {
	case vector.HasAVX512 && len(parts) > 2:
		composeAVX512(effects, parts, blocks)
	case vector.HasAVX2:
		composeAVX2(effects, parts, blocks)
	default:
		composePortable(effects, parts, blocks, rate)
	}
}

func step(pairs []accountPair, words []uint64, reversals []int, firsts, seconds []effect) {
	if vector.HasAVX2 {
		stepAVX2(pairs, words, reversals, firsts, seconds)
	} else {
		stepPortable(pairs, words, reversals, firsts, seconds)
	}
}

// priceRange returns the lowest and the highest of two equally long lists of prices.
func priceRange(these, those []float64) (low, high float64) {
	if vector.HasAVX2 && len(these) >= 4 {
		return boundsAVX2(these, those[:len(these)])
	}
	return boundsPortable(these, those)
}
