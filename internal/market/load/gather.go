package load

import (
	"context"

	"qtrade/internal/parallel"
	"qtrade/internal/table"
)

// regroup moves the rows of each symbol together. Next holds where each symbol's rows start.
// Each column moves into the memory of the one before, since new memory costs more than the move.
func (p *piece) regroup(ctx context.Context, ids []int32, next []int, workers int) error {
	var spare []float64
	err := parallel.Each(ctx, workers, 2, func(job int) error {
		if job == 1 {
			spare = table.Make[float64](len(ids))
			return nil
		}
		rows := table.Make[int32](len(ids))
		for row, id := range ids {
			rows[next[id]] = int32(row)
			next[id]++
		}
		p.rows = rows
		return nil
	})
	for role, column := range p.numbers {
		if column != nil && err == nil {
			err = gatherInParts(ctx, workers, spare, column, p.rows)
			p.numbers[role], spare = spare, column
		}
	}
	if err != nil {
		return err
	}
	times := p.times
	p.times, p.offsets = table.Reuse(spare), gather(p.offsets, p.rows)
	return gatherInParts(ctx, workers, p.times, times, p.rows)
}

func gatherInParts[T table.Value](ctx context.Context, workers int, into, column []T, rows []int32) error {
	parts := min(workers, 1+len(rows)>>16)
	return parallel.Each(ctx, parts, parts, func(part int) error {
		lo, hi := part*len(rows)/parts, (part+1)*len(rows)/parts
		gatherInto(into[lo:hi], column, rows[lo:hi])
		return nil
	})
}

func gatherInto[T table.Value](into, column []T, rows []int32) {
	for i, row := range rows {
		into[i] = column[row]
	}
}

// gather returns some rows of a column that may be absent, in a new slice.
func gather[T table.Value](column []T, rows []int32) []T {
	if column == nil {
		return nil
	}
	gathered := table.Make[T](len(rows))
	gatherInto(gathered, column, rows)
	return gathered
}
