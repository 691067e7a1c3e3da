// Package atomicfile writes files so that they appear whole or not at all, and so that nothing else is lost.
//
// A [File] or a [Folder] is drafted in a hidden staging folder on the file system of its destination, and is renamed
// into place by Commit. The process holds a lock on its staging folder, which lets a later one tell and remove those
// of killed runs. [TryLock] offers the same kind of lock for a file that is written in place.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// hiddenPrefix starts the name of every staging folder and lock.
const hiddenPrefix = ".qtrade-"

// resolve returns a path as an absolute one, through any link.
func resolve(path string) (string, error) {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	return filepath.Abs(path)
}

// writeError puts the path that the user gave in place of a hidden one. It returns nil for nil.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	} else if failed, ok := errors.AsType[*os.LinkError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// replaceFile renames a draft to its destination, with the permissions of any file that was there.
func replaceFile(draft, target string) error {
	if earlier, err := os.Stat(target); err == nil {
		_ = os.Chmod(draft, earlier.Mode().Perm()) // some file systems have no permissions to keep
	}
	return os.Rename(draft, target)
}

// syncEvery is how often a long file is sent on to the disk as it is written, which shortens the wait at its end.
const syncEvery = 16 << 20

// Writer is an open draft of one file. Its errors name the destination.
type Writer struct {
	file *os.File
	path string
	// unsynced counts the bytes written since the last sync began, and syncs has those under way.
	unsynced int
	syncs    errgroup.Group
}

func (w *Writer) Write(text []byte) (int, error) {
	n, err := w.file.Write(text)
	w.unsynced += n
	if w.unsynced >= syncEvery {
		w.unsynced = 0
		w.syncs.Go(w.startSync)
	}
	return n, writeError(w.path, err)
}

// Close has the file on the disk before it returns.
func (w *Writer) Close() error {
	return writeError(w.path, errors.Join(w.syncs.Wait(), w.file.Sync(), w.file.Close()))
}
