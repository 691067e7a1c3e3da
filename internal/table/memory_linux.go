package table

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHuge(memory []byte) { advise(memory, unix.MADV_HUGEPAGE) }

func populate(memory []byte) { advise(memory, unix.MADV_POPULATE_WRITE) }

// dropPages takes a part of a mapped file that has been read out of the process's memory.
func dropPages(mapped []byte) { advise(mapped, unix.MADV_DONTNEED) }

// advise covers the whole pages within some memory. Nothing is lost if the kernel declines.
func advise(memory []byte, advice int) {
	page := os.Getpagesize()
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(memory))) % uintptr(page))
	if whole := (len(memory) - skip) / page * page; whole > 0 {
		_ = unix.Madvise(memory[skip:skip+whole], advice)
	}
}
