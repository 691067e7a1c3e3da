//go:build !purego

package rng

import "qtrade/internal/vector"

// compareInVectors does what Uniforms.Below does with the leading digits, for every chance, or reports that it cannot.
func compareInVectors(below, level []uint64, digits *[leading]uint64, ones [][leading][chancesInVector]uint64) bool {
	if vector.HasAVX2 {
		compareAVX2(&below[0], &level[0], digits, ones)
	}
	return vector.HasAVX2
}

//go:noescape
func compareAVX2(below, level *uint64, digits *[leading]uint64, ones [][leading][chancesInVector]uint64)

// belowInVectors is Key.Below for some words from one on, or else reports that it cannot be.
func belowInVectors(words *[wordsAhead]uint64, key Key, first uint64, c *Chance) bool {
	if !vector.HasAVX512 || c.certain {
		return false
	}
	belowAVX512(words, key, first, c.fraction)
	return true
}

//go:noescape
func belowAVX512(words *[wordsAhead]uint64, key Key, first, fraction uint64)
