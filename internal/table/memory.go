package table

import (
	"unsafe"
)

const (
	minPrefault = 64 << 10
	// Below this, clearing memory that the process already has costs less than being given it again.
	minUntouched = 16 << 20
)

// Value is what a column can hold.
type Value interface {
	int16 | int32 | int64 | float64
}

// Make returns a column of zeros that is about to be filled.
func Make[T Value](n int) []T {
	column := reserve[T](n)
	prefault(column)
	return column
}

// reserve returns a column of zeros, of which the part that is never touched takes no memory.
func reserve[T Value](n int) []T {
	size := n * int(unsafe.Sizeof(T(0)))
	if size < minUntouched {
		return make([]T, n)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(untouched(size)))), n)
}

// Reuse returns the memory of a column of numbers that is done with, for as many times.
func Reuse(column []float64) []int64 {
	return unsafe.Slice((*int64)(unsafe.Pointer(unsafe.SliceData(column))), len(column))
}

// prefault brings in a column's pages with one call, which costs much less than a fault for each. Huge pages can
// cost more in a virtual machine, which hands its free ones back to the host.
func prefault[T Value](column []T) {
	if memory := asBytes(column); len(memory) >= minPrefault {
		populate(memory)
	}
}

func asBytes[T Value](column []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(column))), len(column)*int(unsafe.Sizeof(T(0))))
}
