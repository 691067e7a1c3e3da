// Package source turns paths into text: it lists folders, globs and archives, and maps or decompresses files.
package source

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Stdin is the Path of standard input.
const Stdin = "stdin"

// Input is a file, a member of an archive, or standard input.
type Input struct {
	Path string
	// Once marks an input that cannot be opened a second time.
	Once   bool
	member *zip.File
	stream io.Reader
}

// Twice returns an input to look into and one to read afterwards from its start, even if this can be opened only once.
func (in Input) Twice() (look, read Input, err error) {
	if !in.Once {
		return in, in, nil
	}
	if in.stream == nil {
		if in.stream, err = os.Open(in.Path); err != nil {
			return in, in, pathError(in.Path, err)
		}
	}
	seen := new(bytes.Buffer)
	look, read = in, in
	look.stream, read.stream = io.TeeReader(in.stream, seen), io.MultiReader(seen, in.stream)
	return look, read, nil
}

// Find lists the inputs that files, folders, globs and "-" stand for, once each and in order of path.
func Find(paths []string, stdin io.Reader) ([]Input, error) {
	var inputs []Input
	seen := map[string]bool{}
	for _, pattern := range paths {
		files, err := filesAt(pattern)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			whole, err := filepath.Abs(file)
			if err != nil {
				return nil, err
			}
			if seen[whole] {
				continue
			}
			seen[whole] = true
			found, err := inputsIn(file, stdin)
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, found...)
		}
	}
	if len(inputs) == 0 {
		return nil, errors.New("no data file was named")
	}
	slices.SortFunc(inputs, func(a, b Input) int { return strings.Compare(a.Path, b.Path) })
	return inputs, nil
}

func filesAt(pattern string) ([]string, error) {
	if pattern == "-" {
		return []string{pattern}, nil
	}
	matches := []string{pattern}
	if _, err := os.Stat(pattern); err != nil {
		if matches, _ = filepath.Glob(pattern); len(matches) == 0 {
			return nil, pathError(pattern, err)
		}
	}
	var files []string
	for _, match := range matches {
		if info, err := os.Stat(match); err != nil || !info.IsDir() {
			if match == pattern || !isClutter(filepath.Base(match)) {
				files = append(files, match)
			}
			continue
		}
		err := fs.WalkDir(os.DirFS(match), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return pathError(filepath.Join(match, name), err)
			case entry.IsDir() && name != "." && isClutter(entry.Name()):
				return fs.SkipDir
			case !entry.IsDir() && IsData(entry.Name()):
				files = append(files, filepath.Join(match, name))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: no data files here (.csv, .tsv, .txt or .parquet, plain or in .gz, .zst or .zip)", pattern)
	}
	return files, nil
}

func inputsIn(file string, stdin io.Reader) ([]Input, error) {
	if file == "-" {
		return inputsOnStdin(stdin)
	}
	info, err := os.Stat(file)
	if err != nil {
		return nil, pathError(file, err)
	}
	if strings.EqualFold(filepath.Ext(file), ".zip") {
		return members(file, reopened(file), info.Size())
	}
	return []Input{{Path: file, Once: !info.Mode().IsRegular()}}, nil
}

func inputsOnStdin(stdin io.Reader) ([]Input, error) {
	if stdin == nil {
		return nil, errors.New("standard input is not available here")
	}
	buffered := bufio.NewReader(stdin)
	if start, _ := buffered.Peek(len(zipMagic)); string(start) != zipMagic {
		return []Input{{Path: Stdin, Once: true, stream: buffered}}, nil
	}
	archive, err := io.ReadAll(buffered)
	if err != nil {
		return nil, pathError(Stdin, err)
	}
	return members(Stdin, bytes.NewReader(archive), int64(len(archive)))
}

// members lists an archive's data files. An only one goes by the archive's name.
func members(name string, file io.ReaderAt, size int64) ([]Input, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, pathError(name, err)
	}
	names := map[string]bool{}
	for _, member := range archive.File {
		names[member.Name] = true
	}
	var inputs []Input
	for _, member := range archive.File {
		// A text file beside a CSV file of the same name describes it.
		stem, isText := strings.CutSuffix(member.Name, ".txt")
		if IsData(path.Base(member.Name)) && !member.FileInfo().IsDir() && (!isText || !names[stem+".csv"]) {
			inputs = append(inputs, Input{Path: name + "/" + member.Name, member: member})
		}
	}
	switch len(inputs) {
	case 0:
		return nil, fmt.Errorf("%s: the archive holds no data files", name)
	case 1:
		inputs[0].Path = name
	}
	return inputs, nil
}

// reopened reads a file without holding it open, so that any number of archives can be listed.
type reopened string

func (name reopened) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(string(name))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(p, offset)
}

// Stem returns a file's name less its folder and the extensions of data files: BRK.B.csv.gz gives BRK.B.
func Stem(file string) string {
	name := filepath.Base(file)
	for {
		extension := filepath.Ext(name)
		known := []string{".csv", ".tsv", ".txt", ".dat", ".parquet", ".pq", ".gz", ".gzip", ".zst", ".zstd", ".zip"}
		if extension == name || !slices.Contains(known, strings.ToLower(extension)) {
			return name
		}
		name = strings.TrimSuffix(name, extension)
	}
}

// IsData reports whether a file of this name is read with its folder.
func IsData(name string) bool { return Stem(name) != name && !isClutter(name) }

func isClutter(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__macosx" || name == "symbology.csv" ||
		strings.Contains(name, "readme") || strings.HasPrefix(name, "license")
}

// pathError names the path once, whether or not err does.
func pathError(name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Beside returns the data file whose path is stem with any extensions, or the zero Input.
func Beside(stem string) Input {
	entries, _ := os.ReadDir(filepath.Dir(stem)) // a folder that cannot be listed has none
	for _, entry := range entries {
		if IsData(entry.Name()) && Stem(entry.Name()) == filepath.Base(stem) {
			if inputs, err := inputsIn(filepath.Join(filepath.Dir(stem), entry.Name()), nil); err == nil {
				return inputs[0]
			}
		}
	}
	return Input{}
}
