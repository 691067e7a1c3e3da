package load

import (
	"fmt"
	"reflect"
	"slices"

	"qtrade/internal/table"
	"qtrade/internal/table/timestamp"
)

// panel is the rows of one file that has many symbols. A chunk for each symbol in each file would take more memory
// than their rows do if there is a file for each day, so panels are stacked first, and only then cut into chunks.
type panel struct {
	chunk
	// symbols holds the ID of each row's symbol in the dictionary that the files of a group share.
	symbols []int32
	// rowsPerLine is more than 1 for a wide file that was melted.
	rowsPerLine int
}

// stackedFile is one of the files of a stack.
type stackedFile struct {
	path      string
	firstLine int
	// firstRow counts the rows of the files ahead of it.
	firstRow    int
	rowsPerLine int
}

// maxMelted is the most rows of a wide file for which a panel takes less memory than a chunk for each column.
const maxMelted = 64

// melt makes a panel of the columns of a wide file, or returns nil if they are not all alike.
func melt(columns []chunk, dictionary *table.Dictionary) *panel {
	first := &columns[0]
	width := len(columns)
	rows := len(first.times) * width
	p := &panel{chunk: chunk{span: span{fileInfo: first.fileInfo}}, symbols: make([]int32, rows), rowsPerLine: width}
	p.times = repeatEach(first.times, width)
	p.offsets = repeatEach(first.offsets, width)
	p.numbers = make(numbers, len(first.numbers))
	for role, column := range first.numbers {
		if column != nil {
			p.numbers[role] = make([]float64, rows)
		}
	}
	for k, c := range columns {
		id, err := dictionary.ID(c.symbol)
		if err != nil || c.symbol == "" || !haveSameColumns(c.numbers, first.numbers) {
			return nil
		}
		for row := range c.times {
			p.symbols[row*width+k] = id
		}
		for role, column := range c.numbers {
			for row, value := range column {
				p.numbers[role][row*width+k] = value
			}
		}
	}
	return p
}

func repeatEach[T table.Value](column []T, times int) (repeated []T) {
	repeated = slices.Grow(repeated, len(column)*times)
	for _, value := range column {
		for range times {
			repeated = append(repeated, value)
		}
	}
	return repeated
}

func haveSameColumns(a, b numbers) bool {
	return slices.EqualFunc(a, b, func(x, y []float64) bool { return (x == nil) == (y == nil) })
}

// isLike reports whether two panels differ only in their rows, and in the files that those came from.
func (p *panel) isLike(other *panel) bool {
	mine := *p.fileInfo
	mine.path = other.path
	mine.firstLine = other.firstLine
	return haveSameColumns(p.numbers, other.numbers) && reflect.DeepEqual(mine, *other.fileInfo)
}

// stack is panels that are alike. Its rows are theirs, end to end.
type stack struct {
	panels []*panel
	files  []stackedFile
	rows   int
	// opens is the column that those of its symbols were cut from.
	opens []float64
}

func stackAlike(panels []*panel) (stacks []*stack) {
	for _, p := range panels {
		i := slices.IndexFunc(stacks, func(s *stack) bool {
			return s.rows+len(p.times) <= table.MaxRows && p.isLike(s.panels[0])
		})
		if i < 0 {
			i = len(stacks)
			stacks = append(stacks, new(stack))
		}
		s := stacks[i]
		s.panels = append(s.panels, p)
		s.files = append(s.files, stackedFile{p.path, p.firstLine, s.rows, p.rowsPerLine})
		s.rows += len(p.times)
	}
	return stacks
}

// requireSymbols fails at the first row whose symbol is blank.
func (s *stack) requireSymbols(names []string, counts []int) error {
	blank := slices.Index(names, "")
	if blank < 0 || counts[blank] == 0 {
		return nil
	}
	for _, p := range s.panels {
		for row, id := range p.symbols {
			if int(id) == blank && p.times[row] != timestamp.None {
				return fmt.Errorf("%s: %w", p.place(row), errNoSymbol)
			}
		}
	}
	return nil
}
