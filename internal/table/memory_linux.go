package table

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

func populate(memory []byte) { advise(memory, unix.MADV_POPULATE_WRITE) }

// dropPages takes memory that will not be read again, or a part of a mapped file, out of the process.
func dropPages(memory []byte) { advise(memory, unix.MADV_DONTNEED) }

// advise covers the whole pages within some memory. Nothing is lost if the kernel declines.
func advise(memory []byte, advice int) {
	page := os.Getpagesize()
	intoPage := int(uintptr(unsafe.Pointer(unsafe.SliceData(memory))) % uintptr(page))
	memory = memory[min((page-intoPage)%page, len(memory)):]
	// These calls keep their core busy, so a raw one spares the scheduler waking a thread to take it over.
	// Each is short, since the garbage collector must wait for it.
	const most = 4 << 20
	for part := range slices.Chunk(memory[:len(memory)/page*page], most) {
		_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, uintptr(unsafe.Pointer(&part[0])), uintptr(len(part)), uintptr(advice))
	}
}
