package table

import (
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// untouched returns zeros that take no memory yet. If even one of its pages has been used before, make would
// clear them all, on one core. A builder's buffer is not cleared, and the kernel can zero it for nothing.
func untouched(size int) []byte {
	var buffer strings.Builder
	page := os.Getpagesize()
	buffer.Grow(size + 2*page)
	buffer.WriteByte(0)
	memory := wholePages(unsafe.Slice(unsafe.StringData(buffer.String()), size+2*page))
	if unix.Madvise(memory, unix.MADV_DONTNEED) != nil {
		clear(memory)
	}
	return memory[:size]
}

func populate(memory []byte) { advise(memory, unix.MADV_POPULATE_WRITE) }

// dropPages takes a part of a mapped file that has been read out of the process's memory.
func dropPages(mapped []byte) { advise(mapped, unix.MADV_DONTNEED) }

// advise covers the whole pages within some memory. Nothing is lost if the kernel declines.
func advise(memory []byte, advice int) {
	if pages := wholePages(memory); len(pages) > 0 {
		_ = unix.Madvise(pages, advice)
	}
}

func wholePages(memory []byte) []byte {
	page := os.Getpagesize()
	skip := min(int(-uintptr(unsafe.Pointer(unsafe.SliceData(memory)))%uintptr(page)), len(memory))
	return memory[skip:][:(len(memory)-skip)/page*page]
}
