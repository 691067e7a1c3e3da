//go:build !amd64 || purego

package reversal

func distinct(list, words []uint64, shift uint) []uint64 {
	return list[:distinctPortable(list, words, shift)]
}

func tabulate(blocks []block, prices []float64, rate float64) { tabulatePortable(blocks, prices, rate) }

func tabulateOne(blocks []block, part uint64, prices []float64, rate float64) {
	tabulateOnePortable(blocks, part, prices, rate)
}

func compose(effects []effect, parts []uint64, blocks []block, rate float64) {
	composePortable(effects, parts, blocks, rate)
}

func step(pairs []accountPair, words []uint64, reversals []int, firsts, seconds []effect) {
	stepPortable(pairs, words, reversals, firsts, seconds)
}

// priceRange returns the lowest and the highest of two equally long lists of prices.
func priceRange(these, those []float64) (low, high float64) { return boundsPortable(these, those) }

func (solvencyBound) skipPassing([]accountPair) int { return 0 }
