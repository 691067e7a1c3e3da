package sweepfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lock keeps other processes from writing a file, until unlock is called or this process dies.
// It locks a file of its own, because on Windows a lock would keep readers out as well.
func lock(path string) (unlock func(), err error) {
	held := flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	locked, err := held.TryLock()
	switch {
	case errors.Is(err, errors.ErrUnsupported): // as on a cluster's file system that was mounted without locks
	case err != nil:
		return nil, fmt.Errorf("cannot write %s: %w", path, err)
	case !locked || !stillNamed(held):
		return nil, errors.Join(fmt.Errorf("another sweep is writing %s", path), held.Unlock())
	}
	return func() {
		removed := os.Remove(held.Path()) == nil
		if _ = held.Unlock(); !removed {
			_ = os.Remove(held.Path()) // Windows removes no file that is open
		}
	}, nil
}

// stillNamed reports whether a lock's file is still there: its last holder may have been removing it.
func stillNamed(held *flock.Flock) bool {
	opened, openedErr := held.Stat()
	named, namedErr := os.Stat(held.Path())
	return openedErr == nil && namedErr == nil && os.SameFile(opened, named)
}
