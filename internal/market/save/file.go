package save

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// staging is a hidden folder beside a destination, in which that is made.
type staging struct{ dir, target string }

func newStaging(path string) (s staging, err error) {
	if s.target, err = filepath.Abs(path); err != nil {
		return s, err
	}
	if linked, err := filepath.EvalSymlinks(s.target); err == nil {
		s.target = linked
	}
	parent := filepath.Dir(s.target)
	if info, err := os.Stat(s.target); err == nil && info.IsDir() {
		// The folder may be all that the user can write to, or a file system of its own.
		parent = s.target
	} else if err := os.MkdirAll(parent, 0o777); err != nil {
		return s, err
	}
	s.dir, err = os.MkdirTemp(parent, ".qtrade-part-")
	return s, err
}

// draft is inside the private folder, so that it has the user's usual permissions.
func (s staging) draft() string { return filepath.Join(s.dir, "new") }

func (s staging) discard() { _ = os.RemoveAll(s.dir) }

// File is a file that takes its place at Commit. Discard must be called, and does nothing after that.
type File struct {
	*os.File
	path    string
	replace bool
	// staging is zero for a device or a pipe, which is written in place.
	staging staging
}

// Create refuses a path that is taken, unless replace is set.
func Create(path string, replace bool) (f *File, err error) {
	f = &File{path: path, replace: replace}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		f.File, err = os.OpenFile(path, os.O_WRONLY, 0)
		return f, err
	}
	if err := f.refuseTaken(); err != nil {
		return nil, err
	}
	if f.staging, err = newStaging(path); err != nil {
		return nil, err
	}
	if f.File, err = os.Create(f.staging.draft()); err != nil {
		f.staging.discard()
	}
	return f, err
}

func (f *File) refuseTaken() error {
	if _, err := os.Lstat(f.path); err == nil && !f.replace {
		return fmt.Errorf("%s exists: choose another name, or replace it with --force", f.path)
	}
	return nil
}

// Commit puts the file in place, once it is on the disk.
func (f *File) Commit() error {
	if f.staging.dir == "" {
		return f.Close()
	}
	if err := cmp.Or(f.Sync(), f.Close(), f.refuseTaken()); err != nil {
		return err
	}
	return os.Rename(f.staging.draft(), f.staging.target)
}

// Discard removes what is left of the draft.
func (f *File) Discard() {
	_ = f.Close() // it may be closed already
	f.staging.discard()
}
