package table

import "unsafe"

const hugePage = 2 << 20

// Value is what a column can hold.
type Value interface {
	int16 | int32 | int64 | float64
}

// Make returns a column of zeros. A large one is put on huge pages where the system has them:
// faulting in fresh memory 4 KiB at a time costs more than parsing into it.
func Make[T Value](n int) []T {
	size := int(unsafe.Sizeof(T(0)))
	if n*size < hugePage {
		return make([]T, n)
	}
	// The slack lets the column start and end on page boundaries. Untouched, it takes no memory.
	pages := (n*size + hugePage - 1) / hugePage
	column := make([]T, (pages+1)*hugePage/size)
	column = column[int(-uintptr(unsafe.Pointer(&column[0]))%hugePage)/size:]
	adviseHuge(unsafe.Slice((*byte)(unsafe.Pointer(&column[0])), pages*hugePage))
	return column[:n:n]
}
