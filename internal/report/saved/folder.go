package saved

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// folder is written beside its destination, and takes that place only once it is whole.
type folder struct {
	target, staging, draft string
	replace                bool
}

func newFolder(target string, replace bool) (f *folder, err error) {
	f = &folder{replace: replace}
	if f.target, err = filepath.Abs(target); err != nil {
		return nil, err
	}
	if linked, err := filepath.EvalSymlinks(f.target); err == nil {
		f.target = linked
	}
	if _, err := f.occupants(); err != nil {
		return nil, err
	}
	parent := filepath.Dir(f.target)
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return nil, err
	}
	if f.staging, err = os.MkdirTemp(parent, "."+filepath.Base(f.target)+".part-"); err != nil {
		return nil, err
	}
	// A temporary folder is private, and one made inside it has the user's usual permissions.
	f.draft = filepath.Join(f.staging, "new")
	return f, os.Mkdir(f.draft, 0o777)
}

// occupants lists what is at the destination, or refuses it.
func (f *folder) occupants() ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(f.target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("--out needs a folder: %w", err)
	case len(entries) == 0:
	case !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ManifestFile }):
		return nil, fmt.Errorf("%s holds files that are not a saved run: give --out a new or empty folder", f.target)
	case !f.replace:
		return nil, fmt.Errorf("%s holds an earlier run: choose another --out, or replace it with --force", f.target)
	}
	return entries, nil
}

// commit puts the draft in place. Files that the user added to an earlier run are kept.
func (f *folder) commit() error {
	entries, err := f.occupants()
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		_ = os.Remove(f.target) // if it is there and stays, the rename says why
		return os.Rename(f.draft, f.target)
	}
	earlier := f.staging + ".earlier"
	if err := os.Rename(f.target, earlier); err != nil {
		return err
	}
	if err := os.Rename(f.draft, f.target); err != nil {
		return errors.Join(err, os.Rename(earlier, f.target))
	}
	for _, entry := range entries {
		if name := entry.Name(); !slices.Contains(files, name) {
			if err := os.Rename(filepath.Join(earlier, name), filepath.Join(f.target, name)); err != nil {
				return err
			}
		}
	}
	return os.RemoveAll(earlier)
}

func (f *folder) discard() { _ = os.RemoveAll(f.staging) }

// write makes one file of the draft, and has it on the disk before returning.
func (f *folder) write(name string, fill func(*os.File) error) error {
	file, err := os.Create(filepath.Join(f.draft, name))
	if err != nil {
		return err
	}
	if err = fill(file); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}
