package vector

import "unsafe"

// Prefetch asks for a value to be brought into cache, without waiting for it. Any index is allowed.
func Prefetch[T int64 | float64](values []T, i int) {
	if uint(i) < uint(len(values)) {
		prefetch(unsafe.Pointer(&values[i]))
	}
}
