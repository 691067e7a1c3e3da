package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/parquet-go/parquet-go"

	"qtrade/internal/parallel"
	"qtrade/internal/table/source"
)

// maxParquet bounds a Parquet file that is piped, compressed or hashed, and so must be mapped or held in memory whole.
const maxParquet = min(64<<30, math.MaxInt)

// parquetFile is a Parquet file's flat columns. Its row n is called line n.
type parquetFile struct {
	*parquet.File
	columns []parquetColumn
}

// guardParquet turns the library's failures on a damaged file, which include panics, into one kind of error.
func (f *File) guardParquet(use func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if _, placed := errors.AsType[*Error](err); err != nil && !placed {
			err = f.Errorf(0, "the Parquet file is damaged or cut off: %w", err)
		}
	}()
	return source.GuardMapping(use)
}

// openParquet gives the file a Head of text, so that its layout is found as any other's is.
func (f *File) openParquet() error {
	if err := f.slurp(maxParquet); err != nil {
		return err
	}
	return f.guardParquet(func() error {
		stored := f.content.Pieces
		if stored == nil {
			stored = io.NewSectionReader(bytes.NewReader(f.pending), 0, int64(len(f.pending)))
		}
		options := []parquet.FileOption{parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)}
		file, err := parquet.OpenFile(stored, stored.Size(), options...)
		if err != nil {
			return err
		}
		notes := readNotes(file)
		f.parquet = &parquetFile{File: file}
		f.separator = ','
		for _, column := range file.Root().Columns() {
			if column.Leaf() && !column.Repeated() {
				f.parquet.columns = append(f.parquet.columns, describeColumn(column, &notes))
			}
		}
		if n := len(f.parquet.columns); n == 0 || n > MaxColumns {
			return f.Errorf(0, "the file has %d plain columns, not 1 to %d", n, MaxColumns)
		}
		f.Head = f.parquet.header(notes.levels)
		return f.readParquetHead()
	})
}

// header returns the rows that name the columns. A pandas frame with two levels of names and one index
// is laid out as pandas writes it to CSV: the index first, under the names of the levels.
func (p *parquetFile) header(levels []string) []Row {
	var names, uppers, lowers []string
	index := Absent
	for i, column := range p.columns {
		names = append(names, column.name)
		if upper, lower, ok := splitLevels(column.name); ok {
			uppers = append(uppers, upper)
			lowers = append(lowers, lower)
		} else {
			index = i
		}
	}
	if len(levels) != 2 || len(uppers) != len(names)-1 {
		return []Row{{Cells: names}}
	}
	p.columns = slices.Concat(p.columns[index:index+1], p.columns[:index], p.columns[index+1:])
	return []Row{{Cells: slices.Insert(uppers, 0, levels[0])}, {Cells: slices.Insert(lowers, 0, levels[1])}}
}

func (f *File) readParquetHead() error {
	for _, group := range f.parquet.RowGroups() {
		if group.NumRows() > 0 {
			rows, err := f.parquetText(group, int(min(group.NumRows(), headRows)), 1)
			f.Head = append(f.Head, rows...)
			return err
		}
	}
	return nil
}

// parquetRows returns every row as text.
func (f *File) parquetRows() (all []Row, err error) {
	// A cell held as text takes about this many bytes.
	const cellBytes = 32
	left := int64(MaxRecordBytes / cellBytes / len(f.parquet.columns))
	for _, group := range f.parquet.RowGroups() {
		left -= max(group.NumRows(), 0)
		if left < 0 {
			return nil, f.tooLarge(MaxRecordBytes)
		}
		rows, err := f.parquetText(group, int(max(group.NumRows(), 0)), len(all)+1)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return all, nil
}

// parquetText returns the first rows of a row group as text.
func (f *File) parquetText(group parquet.RowGroup, count, firstLine int) ([]Row, error) {
	rows := make([]Row, count)
	for i := range rows {
		rows[i] = Row{Line: firstLine + i, Cells: make([]string, len(f.parquet.columns))}
	}
	// A whole page of each column is decompressed for this, so a large file is worth several workers.
	columns := f.parquet.columns
	workers := min(runtime.GOMAXPROCS(0), 1+int(f.parquet.Size()>>20))
	err := parallel.Each(context.Background(), workers, len(columns), func(k int) error {
		return f.guardParquet(func() error {
			return columns[k].each(group, count, func(row int, values []parquet.Value) error {
				for i, value := range values {
					rows[row+i].Cells[k] = string(bytes.TrimSpace(columns[k].appendText(nil, value)))
				}
				return nil
			})
		})
	})
	return rows, err
}

// IsIndex reports whether a column is known to have been the index of a pandas frame.
func (f *File) IsIndex(column int) bool { return f.parquet != nil && f.parquet.columns[column].isIndex }

// each hands on the first rows of a column's values in a row group, a batch at a time.
func (c *parquetColumn) each(group parquet.RowGroup, rows int, use func(row int, values []parquet.Value) error) error {
	reader := parquet.NewColumnChunkValueReader(group.ColumnChunks()[c.index])
	defer reader.Close()
	batch := make([]parquet.Value, min(rows, 512))
	for row := 0; row < rows; {
		n, err := reader.ReadValues(batch[:min(len(batch), rows-row)])
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if n == 0 {
			return io.ErrUnexpectedEOF
		}
		if err := use(row, batch[:n]); err != nil {
			return err
		}
		row += n
	}
	return nil
}
