//go:build !purego

package vector

import "unsafe"

// Each of the skips returns how many values, from the first, are sure not to be what is searched for.
// It is within searchWidth of the first that is, or 0 on a processor with no vectors.

//go:noescape
func skipNear(from, to []float64, up, down float64) int

//go:noescape
func skipAtLeast(values []float64, least float64) int

//go:noescape
func skipRising(values []int64) int

// returnsInVectors returns how many it has done.
//
//go:noescape
func returnsInVectors(out, prices []float64) int

//go:noescape
func prefetch(address unsafe.Pointer)

// productsInVectors returns how many it has done.
//
//go:noescape
func productsInVectors(out, a, b []float64, factor float64) int
