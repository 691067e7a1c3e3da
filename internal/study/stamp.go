package study

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"qtrade/internal/table/source"
)

// Stamp returns a text that changes when an input file, or one of some other files, is changed. It reads none of them.
func (in *Inputs) Stamp(others ...string) (string, error) {
	paths := slices.Concat(in.Data, []string{in.Members, in.Benchmark, in.Splits, in.RankData}, others)
	if paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" }); len(paths) == 0 {
		return "", nil
	}
	inputs, err := source.Find(paths, nil)
	var stamp strings.Builder
	for _, input := range inputs {
		// A member of an archive has the archive's size and time.
		for path := input.Path; path != filepath.Dir(path); path = filepath.Dir(path) {
			if info, err := os.Stat(path); err == nil {
				fmt.Fprintln(&stamp, input.Path, info.Size(), info.ModTime().UnixNano())
				break
			}
		}
	}
	return stamp.String(), err
}
