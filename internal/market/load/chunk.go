package load

import (
	"sort"
	"strings"

	"qtrade/internal/market"
	"qtrade/internal/market/load/layout"
	"qtrade/internal/parallel"
	"qtrade/internal/table"
)

// fileInfo is what rows need to know of the file that they came from.
type fileInfo struct {
	path      string
	vendor    layout.Vendor
	firstLine int
	// zoned says that its times are instants, not wall-clock times.
	zoned bool
	// wide files have a blank wherever a symbol has no bar.
	wide bool
	// others describes the numbers that follow those with a role.
	others []otherColumn
	// stacked is set for rows that were cut from panels, and are then numbered through all of their files.
	stacked []stackedFile
	// origins is set if those rows were also moved. It gives the number that each had before.
	origins func() []int32
}

// span is some rows of one file.
type span struct {
	*fileInfo
	times []int64
	// offsets is nil if all are 0.
	offsets []int16
	// rows holds the number of each row in its file, or is nil if they count up from first.
	rows  []int32
	first int
	// equalRows lists the bars, of this span and any that it was cut from, whose high and low were found equal.
	equalRows []int32
}

func (s *span) place(i int) market.Place {
	row := s.first + i
	if s.rows != nil {
		row = int(s.rows[i])
	}
	if s.origins != nil {
		row = int(s.origins()[row])
	}
	if s.stacked == nil {
		return market.Place{File: s.path, Line: s.firstLine + row}
	}
	file := &s.stacked[sort.Search(len(s.stacked), func(k int) bool { return s.stacked[k].firstRow > row })-1]
	return market.Place{File: file.path, Line: file.firstLine + (row-file.firstRow)/file.rowsPerLine}
}

func (l *loader) newSpan(file *table.File, found *layout.Layout, frame *table.Frame) span {
	l.read(file, found.Name, len(frame.Time)-frame.Holes)
	for _, bad := range frame.BadRows {
		place := market.Place{File: file.Path, Line: frame.FirstLine + bad.Row}
		// Rows are listed only for a checker, for whom no fault is an error, or once their symbols are given up on.
		_ = l.fault(Fault{BadValue, ownerOf(bad, found, frame), place, bad.Err.Error()})
	}
	return span{
		fileInfo: &fileInfo{
			path: file.Path, vendor: found.Vendor, firstLine: frame.FirstLine,
			zoned: frame.Zoned, wide: len(found.Tickers) > 1,
		},
		times: frame.Time, offsets: frame.Offset, equalRows: frame.EqualRows,
	}
}

// ownerOf returns the symbol of a row that cannot be read, or nothing if that is not known.
func ownerOf(bad table.BadRow, found *layout.Layout, frame *table.Frame) string {
	if found.Columns[layout.Symbol] != table.Absent && bad.Labelled {
		symbols := frame.Labels[len(frame.Labels)-1]
		return symbols.Names[symbols.IDs[bad.Row]]
	}
	if tickers := tickersOf(found); found.Columns[layout.Symbol] == table.Absent && len(tickers) == 1 {
		return strings.Clone(tickers[0].Symbol)
	}
	return ""
}

// chunk is the bars of one symbol in one file, or in one stack of panels, as they were written.
type chunk struct {
	symbol string
	span
	numbers numbers
}

// slice returns the rows from lo up to hi as a symbol's chunk, sharing their memory.
func (p *chunk) slice(symbol string, lo, hi int) chunk {
	part := chunk{symbol: symbol, numbers: make(numbers, len(p.numbers))}
	part.span = span{p.fileInfo, cut(p.times, lo, hi), cut(p.offsets, lo, hi), cut(p.rows, lo, hi), lo, p.equalRows}
	for role, column := range p.numbers {
		part.numbers[role] = cut(column, lo, hi)
	}
	return part
}

// rowsPerWorker is the fewest rows that are worth another worker.
const rowsPerWorker = 1 << 16

// inParts gives each of some workers one run of rows. It is for work that is too quick to need interrupting.
func inParts(workers, rows int, work func(lo, hi int)) {
	inNumberedParts(workers, rows, func(_, lo, hi int) { work(lo, hi) })
}

func partsOf(workers, rows int) int { return max(min(workers, 1+rows/rowsPerWorker), 1) }

func inNumberedParts(workers, rows int, work func(part, lo, hi int)) {
	parts := partsOf(workers, rows)
	parallel.Parts(parts, func(part int) { work(part, part*rows/parts, (part+1)*rows/parts) })
}

// cut slices a column that may be absent.
func cut[T table.Value](column []T, lo, hi int) []T {
	if column == nil {
		return nil
	}
	return column[lo:hi:hi]
}

// gather returns some rows of a column that may be absent, in a new slice.
func gather[T table.Value](column []T, rows []int32) []T {
	if column == nil {
		return nil
	}
	gathered := table.Make[T](len(rows))
	for i, row := range rows {
		gathered[i] = column[row]
	}
	return gathered
}
