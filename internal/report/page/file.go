package page

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// CheckPath refuses a path at which Write would fail, so that no run is wasted.
func CheckPath(path string) error {
	target, err := vacant(path)
	if err != nil {
		return err
	}
	probe, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target))
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // its path is the probe's, which the user never gave
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// vacant returns the file that a path leads to, unless something other than a page is there.
func vacant(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return path, nil
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a file: give a name such as report.html", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(len(signature))))
	if err != nil {
		return "", err
	}
	if len(start) > 0 && string(start) != signature {
		return "", fmt.Errorf("%s exists and is not a qtrade page: choose another name, or remove it", path)
	}
	return filepath.EvalSymlinks(path)
}

// Write saves the page. It replaces only an earlier page or an empty file.
func (p *Page) Write(path string) error {
	text, err := p.HTML()
	if err != nil {
		return err
	}
	target, err := vacant(path)
	if err != nil {
		return err
	}
	return maybe.WriteFile(target, text, 0o666)
}
