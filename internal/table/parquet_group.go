package table

import (
	"math"

	"github.com/parquet-go/parquet-go"
)

// Group is the rows, from Lo up to Hi, of a row group of a Parquet file.
type Group struct {
	Lo, Hi int
	stored parquet.RowGroup
}

// Groups lists the row groups, or is nil for a file of text.
func (f *File) Groups() (groups []Group) {
	if f.parquet == nil {
		return nil
	}
	rows := 0
	for _, group := range f.parquet.RowGroups() {
		groups = append(groups, Group{rows, rows + int(group.NumRows()), group})
		rows += int(group.NumRows())
	}
	return groups
}

// Bounds returns the least and the greatest of a group's floats in a column, as the file's writer noted them.
// Both are NaN if it did not.
func (f *File) Bounds(g Group, column int) (least, most float64) {
	least, most = math.NaN(), math.NaN()
	// Damaged bounds are as good as none.
	_ = f.guardParquet(func() error {
		c := &f.parquet.columns[column]
		chunk, ok := g.stored.ColumnChunks()[c.index].(*parquet.FileColumnChunk)
		if !ok || c.kind != parquet.Double && c.kind != parquet.Float {
			return nil
		}
		if low, high, noted := chunk.Bounds(); noted {
			least, most = floatOf(&low), floatOf(&high)
		}
		return nil
	})
	return least, most
}

// ReadGroup reads a group's numbers in a column that a plan left out, once Read has read the rest.
func (f *File) ReadGroup(plan *Plan, g Group, column int, out []float64) error {
	r := &parquetReader{file: f, plan: plan}
	return f.guardParquet(func() error { return r.readNumbers(g, column, 0, out) })
}
