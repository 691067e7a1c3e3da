package table

import (
	"bytes"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/parquet-go/parquet-go"

	"qtrade/internal/parallel"
	"qtrade/internal/table/source"
	"qtrade/internal/table/timestamp"
)

// parquetReader is one pass over a Parquet file. Each job reads one column of one row group.
type parquetReader struct {
	file         *File
	plan         *Plan
	frame        *Frame
	dictionaries []*Dictionary
	// offsets is nil unless the file says where its times were written.
	offsets []int16
	// lock guards parsers.
	lock    sync.Mutex
	parsers []*timestamp.Parser
}

func (f *File) readParquet(ctx context.Context, plan *Plan, workers int) (*Frame, error) {
	groups, rows := f.Groups(), 0
	for _, g := range groups {
		if count := g.stored.NumRows(); count < 0 || count > MaxRows-int64(rows) {
			return nil, f.Errorf(0, "%w", errManyRows)
		}
		rows = g.Hi
	}
	if err := source.CheckExpansion(int64(rows)*int64(len(plan.Names)), f.parquet.Size()); err != nil {
		return nil, f.Errorf(0, "%w", err)
	}
	r := &parquetReader{file: f, plan: plan, frame: newFrame(plan, 1), dictionaries: plan.dictionaries()}
	r.frame.resize(plan, rows, 0)
	jobs := r.jobs()
	err := parallel.Each(ctx, workers, len(groups)*len(jobs), func(i int) error {
		return f.guardParquet(func() error { return jobs[i%len(jobs)](groups[i/len(jobs)]) })
	})
	if err != nil {
		return nil, err
	}
	if _, err := f.settle(r.frame, r.dictionaries, r.parsers); err != nil {
		return nil, err
	}
	if plan.Stamp != Absent && r.column(plan.Stamp).unit != 0 {
		r.frame.Zoned = r.column(plan.Stamp).zoned
		r.frame.Offset = r.offsets
	}
	return r.frame, nil
}

func (r *parquetReader) column(column int) *parquetColumn { return &r.file.parquet.columns[column] }

func (r *parquetReader) chunk(g Group, column int) parquet.ColumnChunk {
	return g.stored.ColumnChunks()[r.column(column).index]
}

func (r *parquetReader) jobs() []func(Group) error {
	jobs := []func(Group) error{r.readTimes}
	if r.plan.Stamp != Absent {
		times := r.column(r.plan.Stamp)
		if times.zone != nil || times.zoned && slices.Contains(r.plan.Names, OffsetColumn) {
			r.offsets = make([]int16, len(r.frame.Time))
		}
	}
	for k, numbers := range r.plan.Numbers {
		jobs = append(jobs, func(g Group) error { return r.readNumberColumns(g, numbers, r.frame.Numbers[k]) })
	}
	for k, column := range r.plan.Labels {
		jobs = append(jobs, func(g Group) error {
			return r.readLabels(g, column, r.dictionaries[k], r.frame.Labels[k].IDs[g.Lo:g.Hi])
		})
	}
	return jobs
}

// readValues hands on a column's values a batch at a time, with the number of the first within the row group.
func (r *parquetReader) readValues(g Group, column int, use func(row int, values []parquet.Value) error) error {
	return r.column(column).each(g.stored, g.Hi-g.Lo, use)
}

// readText reads a column by way of its text, as if it were in a CSV file.
func (r *parquetReader) readText(g Group, column int, use func(row int, cell []byte) error) error {
	var cell []byte
	return r.readValues(g, column, func(row int, values []parquet.Value) error {
		for i, value := range values {
			cell = r.column(column).appendText(cell[:0], value)
			if err := use(row+i, bytes.TrimSpace(cell)); err != nil {
				return &Error{r.file.Path, g.line(row + i), cellError(r.plan.Names[column], cell, err)}
			}
		}
		return nil
	})
}

func (g Group) line(row int) int { return g.Lo + row + 1 }

func (r *parquetReader) readLabels(g Group, column int, dictionary *Dictionary, ids []int32) error {
	l := dictionary.borrow()
	defer l.release()
	if !r.file.byValue && r.column(column).labelPages(l).read(r.chunk(g, column), ids) {
		return nil
	}
	return r.readText(g, column, func(row int, cell []byte) (err error) {
		ids[row], err = l.find(cell)
		return err
	})
}

// readNumberColumns fills a row group's part of a slice that holds some columns row by row.
func (r *parquetReader) readNumberColumns(g Group, numbers Numbers, all []float64) error {
	step := len(numbers.Columns)
	out := all[g.Lo*step : g.Hi*step]
	if step == 1 {
		return r.readNumbers(g, numbers.Columns[0], numbers.Tolerate, out)
	}
	Prefault(out)
	values := make([]float64, g.Hi-g.Lo)
	for j, column := range numbers.Columns {
		if err := r.readNumbers(g, column, numbers.Tolerate, values); err != nil {
			return err
		}
		for row, value := range values {
			out[row*step+j] = value
		}
	}
	return nil
}

func (r *parquetReader) readNumbers(g Group, column int, tolerate Tolerance, out []float64) error {
	if !r.file.byValue && r.column(column).numberPages().read(r.chunk(g, column), out) {
		return nil
	}
	if kind := r.column(column).kind; kind != parquet.Double && kind != parquet.Float {
		return r.readText(g, column, func(row int, cell []byte) error {
			value, ok := r.plan.Mark.Parse(cell)
			switch {
			case ok:
				out[row] = value
			case tolerate.takesAsMissing(cell):
				out[row] = math.NaN()
			default:
				return errNumber
			}
			return nil
		})
	}
	return r.readValues(g, column, func(row int, values []parquet.Value) error {
		for i := range values {
			switch value := floatOf(&values[i]); {
			case !math.IsInf(value, 0):
				out[row+i] = value
			case tolerate == AnyText:
				out[row+i] = math.NaN()
			default:
				return r.file.Errorf(g.line(row+i), "%s is infinite", r.plan.Names[column])
			}
		}
		return nil
	})
}

func (r *parquetReader) readTimes(g Group) (err error) {
	times := r.frame.Time[g.Lo:g.Hi]
	switch {
	case r.plan.Stamp == Absent:
		fillWith(times, r.plan.Date)
	case r.column(r.plan.Stamp).unit != 0:
		err = r.readStoredTimes(g, times)
	default:
		err = r.readSpelledTimes(g, times)
	}
	if err == nil && r.plan.Clock != Absent {
		err = r.readText(g, r.plan.Clock, func(row int, cell []byte) error {
			clock, ok := timestamp.TimeOfDay(cell)
			if !ok {
				return errClock
			}
			times[row] += clock
			return nil
		})
	}
	if err != nil || r.offsets == nil {
		return err
	}
	if column := slices.Index(r.plan.Names, OffsetColumn); column >= 0 {
		return r.readOffsets(g, column)
	}
	fillOffsets(r.offsets[g.Lo:g.Hi], times, r.column(r.plan.Stamp).zone)
	return nil
}

func (r *parquetReader) readStoredTimes(g Group, times []int64) error {
	column := r.column(r.plan.Stamp)
	if !r.file.byValue && column.timePages().read(r.chunk(g, r.plan.Stamp), times) {
		return nil
	}
	return r.readValues(g, r.plan.Stamp, func(row int, values []parquet.Value) (err error) {
		for i, value := range values {
			times[row+i], err = column.time(value)
			if err != nil {
				return r.file.Errorf(g.line(row+i), "%s %w", r.plan.Names[r.plan.Stamp], err)
			}
		}
		return nil
	})
}

func (r *parquetReader) readSpelledTimes(g Group, times []int64) error {
	parser := &timestamp.Parser{Format: r.plan.Format}
	r.lock.Lock()
	r.parsers = append(r.parsers, parser)
	r.lock.Unlock()
	return r.readText(g, r.plan.Stamp, func(row int, cell []byte) (err error) {
		times[row], err = parser.Parse(g.Lo+row, cell)
		return err
	})
}

func (r *parquetReader) readOffsets(g Group, column int) error {
	const maxMinutes = 18 * 60
	return r.readValues(g, column, func(row int, values []parquet.Value) error {
		for i, value := range values {
			minutes := value.Int32()
			if minutes < -maxMinutes || minutes > maxMinutes {
				return r.file.Errorf(g.line(row+i), "%s %d is not an offset from UTC", OffsetColumn, minutes)
			}
			r.offsets[g.Lo+row+i] = int16(minutes)
		}
		return nil
	})
}

// fillOffsets gives each instant its minutes ahead of UTC in a zone, which is asked again only when they change.
func fillOffsets(offsets []int16, times []int64, zone *time.Location) {
	var from, until int64
	var minutes int16
	for i, t := range times {
		if t < from || t >= until {
			at := time.Unix(0, t).In(zone)
			_, seconds := at.Zone()
			minutes = int16(seconds / 60)
			start, end := at.ZoneBounds()
			from = math.MinInt64
			if !start.IsZero() {
				from = start.UnixNano()
			}
			until = math.MaxInt64
			if !end.IsZero() {
				until = end.UnixNano()
			}
		}
		offsets[i] = minutes
	}
}
