package table

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Both calls are advice: nothing is lost if the kernel declines it.

func adviseHuge(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }

// dropPages takes a part of a mapped file that has been read out of the process's memory.
func dropPages(mapped []byte) {
	page := os.Getpagesize()
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(mapped))) % uintptr(page))
	if whole := (len(mapped) - skip) / page * page; whole > 0 {
		_ = unix.Madvise(mapped[skip:skip+whole], unix.MADV_DONTNEED)
	}
}
