//go:build !linux

package atomicfile

func (w *Writer) startSync() error { return w.file.Sync() }
