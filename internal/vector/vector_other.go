//go:build !amd64 || purego

package vector

import "unsafe"

func skipNear(_, _ []float64, _, _ float64) int { return 0 }

func skipAtLeast([]float64, float64) int { return 0 }

func skipRising([]int64) int { return 0 }

func returnsInVectors(_, _ []float64) int { return 0 }

func prefetch(unsafe.Pointer) {}

func productsInVectors(_, _, _ []float64, _ float64) int { return 0 }
