package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// maxParquet bounds a Parquet file, which must be mapped or held in memory whole.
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
	return guardMapping(use)
}

// openParquet gives the file a Head of text, so that its layout is found as any other's is.
func (f *File) openParquet() error {
	if err := f.slurp(maxParquet); err != nil {
		return err
	}
	return f.guardParquet(func() error {
		file, err := parquet.OpenFile(bytes.NewReader(f.pending), int64(len(f.pending)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		if err != nil {
			return err
		}
		f.parquet, f.separator, f.Head = &parquetFile{File: file}, ',', []Row{{}}
		for _, column := range file.Root().Columns() {
			if column.Leaf() && !column.Repeated() {
				f.parquet.columns = append(f.parquet.columns, describeColumn(file, column))
				f.Head[0].Cells = append(f.Head[0].Cells, column.Name())
			}
		}
		if n := len(f.parquet.columns); n == 0 || n > MaxColumns {
			return f.Errorf(0, "the file has %d plain columns, not 1 to %d", n, MaxColumns)
		}
		return f.readParquetHead()
	})
}

func (f *File) readParquetHead() error {
	groups := f.parquet.RowGroups()
	first := slices.IndexFunc(groups, func(group parquet.RowGroup) bool { return group.NumRows() > 0 })
	if first < 0 {
		return nil
	}
	rows := int(min(groups[first].NumRows(), headRows))
	for i := range rows {
		f.Head = append(f.Head, Row{Line: i + 1})
	}
	for _, column := range f.parquet.columns {
		err := column.each(groups[first], rows, func(row int, values []parquet.Value) error {
			for i, value := range values {
				f.Head[1+row+i].Cells = append(f.Head[1+row+i].Cells, string(column.appendText(nil, value)))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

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
