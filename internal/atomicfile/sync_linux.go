package atomicfile

import "golang.org/x/sys/unix"

// startSync sends what has been written on to the disk. Unlike a sync, it does not hold up later writes.
func (w *Writer) startSync() error {
	file, err := w.file.SyscallConn()
	if err != nil {
		return err
	}
	return file.Control(func(descriptor uintptr) {
		// This is only a hint. The sync in Close reports any write that failed.
		_ = unix.SyncFileRange(int(descriptor), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
	})
}
