package load

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"qtrade/internal/market/load/layout"
	"qtrade/internal/table"
	"qtrade/internal/vector"
)

// cutBySymbol returns a chunk for each symbol of a stack that is wanted. It moves the rows unless they are
// of one file, and each symbol's are together.
func (l *loader) cutBySymbol(ctx context.Context, s *stack, names []string, workers int) ([]chunk, error) {
	byPart, runs := s.countRows(len(names), workers)
	counts := make([]int, len(names))
	present := 0
	for id := range counts {
		for _, part := range byPart {
			counts[id] += int(part[id])
		}
		present += min(counts[id], 1)
	}
	if err := s.requireSymbols(names, counts); err != nil {
		return nil, err
	}
	whole := s.panels[0].chunk
	shared := *whole.fileInfo
	shared.stacked = s.files
	starts := make([]int, len(names))
	if runs > present || len(s.panels) > 1 {
		for id := 1; id < len(starts); id++ {
			starts[id] = starts[id-1] + counts[id-1]
		}
		s.findDestinations(starts, byPart, workers)
		shared.origins = s.origins()
		whole = s.sortBySymbol(workers)
	} else {
		ids := s.panels[0].symbols
		for row := 0; row < len(ids); row += counts[ids[row]] {
			starts[ids[row]] = row
		}
	}
	whole.fileInfo = &shared
	s.opens = whole.numbers[layout.Open]
	var chunks []chunk
	for id, symbol := range names {
		if counts[id] > 0 && l.keeps(symbol) {
			chunks = append(chunks, whole.slice(symbol, starts[id], starts[id]+counts[id]))
		}
	}
	return chunks, ctx.Err()
}

// inParts gives each worker one run of the stack's rows, as the rows from lo up to hi of one panel after another.
func (s *stack) inParts(workers int, work func(part int, p *panel, lo, hi int)) {
	inNumberedParts(workers, s.rows, func(part, from, to int) {
		for i, p := range s.panels {
			lo := max(from-s.files[i].firstRow, 0)
			hi := min(to-s.files[i].firstRow, len(p.symbols))
			if lo < hi {
				work(part, p, lo, hi)
			}
		}
	})
}

// countRows counts the rows of each symbol in each part, and the runs of one symbol in all.
func (s *stack) countRows(symbols, workers int) (byPart [][]int32, runs int) {
	byPart = make([][]int32, partsOf(workers, s.rows))
	for part := range byPart {
		byPart[part] = make([]int32, symbols)
	}
	var allRuns atomic.Int64
	s.inParts(workers, func(part int, p *panel, lo, hi int) {
		counts := byPart[part]
		last := int32(-1)
		runs := 0
		if lo > 0 {
			last = p.symbols[lo-1]
		}
		for _, id := range p.symbols[lo:hi] {
			runs += vector.OneIf(id != last)
			last = id
			counts[id]++
		}
		allRuns.Add(int64(runs))
	})
	return byPart, int(allRuns.Load())
}

// findDestinations replaces each row's symbol with the place to which a counting sort takes the row.
// It uses up the counts.
func (s *stack) findDestinations(starts []int, byPart [][]int32, workers int) {
	for id, start := range starts {
		for _, counts := range byPart {
			count := int(counts[id])
			counts[id] = int32(start)
			start += count
		}
	}
	s.inParts(workers, func(part int, p *panel, lo, hi int) {
		next, ids := byPart[part], p.symbols[lo:hi]
		for row, id := range ids {
			ids[row] = next[id]
			next[id]++
		}
	})
}

// origins returns a function that gives the row of the stack that goes to each place. Only a message needs it.
func (s *stack) origins() func() []int32 {
	return sync.OnceValue(func() []int32 {
		origins := table.Make[int32](s.rows)
		for i, p := range s.panels {
			for row, place := range p.symbols {
				origins[place] = int32(s.files[i].firstRow + row)
			}
		}
		return origins
	})
}

// sortBySymbol takes the rows to their destinations, and uses up the panels' columns.
func (s *stack) sortBySymbol(workers int) (sorted chunk) {
	newColumn := func() []float64 {
		column := make([]float64, s.rows)
		inParts(workers, s.rows, func(lo, hi int) { table.Prefault(column[lo:hi]) })
		return column
	}
	first, spare := s.panels[0], newColumn()
	sorted.numbers = make(numbers, len(first.numbers))
	for role, column := range first.numbers {
		if column == nil {
			continue
		}
		sorted.numbers[role] = spare
		scatter(workers, s, spare, func(p *panel) *[]float64 { return &p.numbers[role] })
		// A file's column can take the next one, which costs less than new memory does.
		spare = column
		if len(s.panels) > 1 {
			spare = newColumn()
		}
	}
	times := first.times
	sorted.times = table.Reuse[int64](spare)
	scatter(workers, s, sorted.times, func(p *panel) *[]int64 { return &p.times })
	if len(s.panels) == 1 {
		table.Recycle(table.Reuse[float64](times))
	}
	if slices.ContainsFunc(s.panels, func(p *panel) bool { return p.offsets != nil }) {
		sorted.offsets = table.Make[int16](s.rows)
		scatter(workers, s, sorted.offsets, func(p *panel) *[]int16 { return &p.offsets })
	}
	for _, p := range s.panels {
		for _, row := range p.equalRows {
			sorted.equalRows = append(sorted.equalRows, p.symbols[row])
		}
	}
	slices.Sort(sorted.equalRows)
	return sorted
}

// scatter moves a column of every panel to its rows' destinations. The workers write far apart.
func scatter[T table.Value](workers int, s *stack, into []T, columnOf func(*panel) *[]T) {
	s.inParts(workers, func(_ int, p *panel, lo, hi int) {
		values := cut(*columnOf(p), lo, hi)
		for row, place := range p.symbols[lo:][:len(values)] {
			into[place] = values[row]
		}
		if len(s.panels) > 1 {
			table.Discard(values)
		}
	})
	for _, p := range s.panels {
		*columnOf(p) = nil
	}
}
