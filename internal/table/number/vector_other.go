//go:build !amd64 || purego

package number

func fillVectors([]float64, int, *Cells, int, Mark) int { return 0 }
