//go:build !amd64 || purego

package rng

func compareInVectors(_, _ []uint64, _ *[leading]uint64, _ [][leading][chancesInVector]uint64) bool {
	return false
}

func belowInVectors(*[wordsAhead]uint64, Key, uint64, *Chance) bool { return false }
