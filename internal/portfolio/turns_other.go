//go:build !amd64 || purego

package portfolio

func tabulate(blocks []block, prices []float64, rate float64) { tabulatePortable(blocks, prices, rate) }

func step(stakes []Stake, words []uint64, shift uint, blocks []block) {
	stepPortable(stakes, words, shift, blocks)
}

func stepAlone(s *Stake, word uint64, prices []float64, rate float64) {
	stepAlonePortable(s, word, prices, rate)
}

// Bounds returns the lowest and the highest of two equally long lists of prices, as Stake.Survives takes them.
func Bounds(these, those []float64) (low, high float64) { return boundsPortable(these, those) }
