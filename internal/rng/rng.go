// Package rng gives random numbers that are a pure function of a seed and a position,
// so that a result depends on neither the order of the work nor the number of workers.
package rng

import (
	"math/bits"
	"math/rand/v2"
)

// Key names one endless table of random words.
type Key uint64

// The constants of SplitMix64.
const golden, firstMixer, secondMixer = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB

// New returns the table of a seed for one purpose. Different purposes are independent.
func New(seed int64, purpose string) Key { return Key(mix(uint64(seed) + golden)).Named(purpose) }

// Named returns the independent table that belongs to a name.
func (k Key) Named(name string) Key {
	for i := range len(name) {
		k = k.Sub(uint64(name[i]))
	}
	return k
}

// Sub returns the independent table that belongs to a number.
func (k Key) Sub(n uint64) Key { return Key(mix(k.Word(n) + golden)) }

// Word returns the table's nth word: output n of SplitMix64.
func (k Key) Word(n uint64) uint64 { return mix(uint64(k) + (n+1)*golden) }

// Float returns the nth word as a number in [0, 1).
func (k Key) Float(n uint64) float64 { return float64(int64(k.Word(n)>>11)) * 0x1p-53 }

// Index returns the nth word as a number in [0, size).
func (k Key) Index(n uint64, size int) int {
	index, _ := bits.Mul64(k.Word(n), uint64(size))
	return int(index)
}

// Below returns 64 independent bits, each set with probability p. A bit set at one p is set at every larger p.
func (k Key) Below(n uint64, p float64) uint64 {
	var u Uniforms
	u.Draw(k, n)
	return u.Below(new(NewChance(p)))
}

// Stream returns a sequential generator, for work that is done in one fixed order.
func (k Key) Stream() *rand.Rand { return rand.New(rand.NewPCG(k.Word(0), k.Word(1))) }

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * firstMixer
	z = (z ^ z>>27) * secondMixer
	return z ^ z>>31
}
