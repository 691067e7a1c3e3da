//go:build !purego

package portfolio

import "golang.org/x/sys/cpu"

var vector = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// tabulateAVX2 lays each block out in the way that stepAVX2 wants it.
//
//go:noescape
func tabulateAVX2(blocks []block, prices []float64, rate float64)

//go:noescape
func stepAVX2(stakes []Stake, words []uint64, shift uint, blocks []block)

//go:noescape
func stepAloneAVX2(s *Stake, word uint64, prices []float64, rate float64)

func tabulate(blocks []block, prices []float64, rate float64) {
	if vector {
		tabulateAVX2(blocks, prices, rate)
	} else {
		tabulatePortable(blocks, prices, rate)
	}
}

func step(stakes []Stake, words []uint64, shift uint, blocks []block) {
	if vector {
		stepAVX2(stakes, words, shift, blocks)
	} else {
		stepPortable(stakes, words, shift, blocks)
	}
}

func stepAlone(s *Stake, word uint64, prices []float64, rate float64) {
	if vector {
		stepAloneAVX2(s, word, prices, rate)
	} else {
		stepAlonePortable(s, word, prices, rate)
	}
}

//go:noescape
func boundsAVX2(these, those []float64) (low, high float64)

// Bounds returns the lowest and the highest of two equally long lists of prices, as Stake.Survives takes them.
func Bounds(these, those []float64) (low, high float64) {
	if vector && len(these) >= 4 {
		return boundsAVX2(these, those[:len(these)])
	}
	return boundsPortable(these, those)
}
