package table

import (
	"slices"
	"sync"
	"unsafe"
	"weak"
)

const (
	// minPrefault is the size below which page faults cost less than the call that saves them.
	minPrefault = 64 << 10
	// minDiscard is the least memory that is worth a call to give back.
	minDiscard = 128 << 10
	// moveStep is how many values Move holds twice at a time.
	moveStep = 1 << 17
)

// Value is what a column can hold.
type Value interface {
	int16 | uint16 | int32 | int64 | uint64 | float64
}

// Make returns a column of zeros that is about to be filled. A column that may be filled only in part is better
// made with make, whose large blocks take no memory until they are touched.
func Make[T Value](n int) []T {
	column := make([]T, n)
	Prefault(column)
	return column
}

// Move copies a column that is done with, and gives its memory back on the way, so that the two together
// take little more than one. What is left in from has no meaning.
func Move[T Value](to, from []T) {
	for lo := 0; lo < len(from); lo += moveStep {
		hi := min(lo+moveStep, len(from))
		Prefault(to[lo:hi])
		copy(to[lo:hi], from[lo:hi])
		Discard(from[lo:hi])
	}
}

// Discard gives back the memory of values that are done with, sooner than the garbage collector would.
func Discard[T Value](column []T) {
	if memory := asBytes(column); len(memory) >= minDiscard {
		dropPages(memory)
	}
}

// Reuse returns the memory of a column that is done with, for as many values of the other type.
func Reuse[To, From int64 | float64](column []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(column))), len(column))
}

// recycled holds the latest few columns until they are wanted, or collected.
var recycled struct {
	sync.Mutex
	columns []weak.Pointer[[]float64]
}

// Recycle offers a column that is done with to a later caller of Recycled.
func Recycle(column []float64) {
	const most = 16
	recycled.Lock()
	defer recycled.Unlock()
	recycled.columns = append(recycled.columns[max(len(recycled.columns)+1-most, 0):], weak.Make(&column))
}

// Recycled returns a column with any contents, which costs less than a new one, or nil if none of
// about the size is left.
func Recycled(n int) []float64 {
	recycled.Lock()
	defer recycled.Unlock()
	for i, held := range recycled.columns {
		if column := held.Value(); column != nil && n <= len(*column) && len(*column) <= 2*n {
			recycled.columns = slices.Delete(recycled.columns, i, i+1)
			return (*column)[:n:n]
		}
	}
	return nil
}

// Prefault brings in a column's pages with one call, which costs much less than a fault for each. Huge pages can
// cost more in a virtual machine, which hands its free ones back to the host.
func Prefault[T Value](column []T) {
	if memory := asBytes(column); len(memory) >= minPrefault {
		populate(memory)
	}
}

func asBytes[T Value](column []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(column))), len(column)*int(unsafe.Sizeof(T(0))))
}
