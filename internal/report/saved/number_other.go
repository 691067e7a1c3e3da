//go:build !amd64 || purego

package saved

func spellInVectors([]numeral, []float64) int { return 0 }
