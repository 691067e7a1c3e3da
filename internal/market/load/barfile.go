package load

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"qtrade/internal/market/load/layout"
	"qtrade/internal/table"
	"qtrade/internal/table/source"
	"qtrade/internal/table/timestamp"
)

// barReader reads the files of one group.
type barReader struct {
	*loader
	// alone says that there is no other file, so that Symbols may name this one.
	alone bool
	// melts says that a short wide file is to become a panel, since there may be many like it.
	melts bool
	// workers is how many to use on one file.
	workers int
	symbols table.Dictionary
}

// tickersOf returns the sets of columns to read: one, unless the file is wide.
func tickersOf(found *layout.Layout) []layout.Ticker {
	if len(found.Tickers) > 0 {
		return found.Tickers
	}
	return []layout.Ticker{{Symbol: found.Symbol, Columns: found.Columns}}
}

// readFile returns a file's bars: as a chunk for each symbol or, where symbols share its columns, as a panel.
func (r *barReader) readFile(ctx context.Context, in source.Input) ([]chunk, *panel, error) {
	file, found, err := r.openOrSkip(in)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	tickers, opens, err := r.plan(file, found)
	if err != nil || len(tickers) == 0 {
		return nil, nil, err
	}
	others := r.planOthers(in, found)
	frame, err := file.Read(ctx, &found.Plan, r.workers)
	if err != nil {
		return nil, nil, err
	}
	r.excuseUnusedRows(found, frame)
	if err := r.giveUpOnBadRows(file, found, frame); err != nil {
		return nil, nil, err
	}
	whole := r.newSpan(file, found, frame)
	whole.others = others
	r.carryIntoZone(&whole)
	chunks := make([]chunk, len(tickers))
	for i, ticker := range tickers {
		chunks[i] = chunk{symbol: strings.Clone(ticker.Symbol), span: whole}
		chunks[i].numbers = r.takeNumbers(frame, found, &ticker.Columns, others)
	}
	if opens != table.Absent {
		chunks[0].numbers[layout.Open], err = r.opensIfGap(ctx, file, found, opens, &chunks[0])
		return chunks, nil, err
	}
	if found.Plan.Shared != nil {
		return r.partBySymbol(chunks[0], frame)
	}
	if r.melts && len(chunks) > 1 && len(whole.times) <= maxMelted {
		if melted := melt(chunks, &r.symbols); melted != nil {
			return nil, melted, nil
		}
	}
	return chunks, nil, nil
}

// plan asks for the columns of each ticker that is wanted, and returns those tickers.
// opens is the column that it leaves for opensIfGap, or table.Absent.
func (r *barReader) plan(file *table.File, found *layout.Layout) (tickers []layout.Ticker, opens int, err error) {
	if found.Kind != layout.Bars {
		return nil, table.Absent, file.Errorf(0, "this is an order book, but bars are needed here")
	}
	if r.alone && len(r.Symbols) == 1 {
		found.Symbol = r.Symbols[0]
	}
	found.Plan.ListBadRows = found.Plan.ListBadRows || r.leavesRowsUnused()
	opens = r.putOffOpens(file, found)
	tickers = tickersOf(found)
	if column := found.Columns[layout.Symbol]; column != table.Absent {
		found.Plan.Labels = []int{column}
		found.Plan.Shared = &r.symbols
		found.Plan.ListBadRows = found.Plan.ListBadRows || r.GoOn
	} else {
		tickers = slices.DeleteFunc(tickers, func(t layout.Ticker) bool { return !r.keeps(t.Symbol) })
	}
	withRange := r.planNoRange(file, found)
	for i := range tickers {
		r.planColumns(found, &tickers[i].Columns, withRange)
	}
	return tickers, opens, nil
}

// giveUpOnBadRows leaves out, under GoOn, the symbols that have a row that cannot be read.
// Any other such row is an error, except for a checker.
func (r *barReader) giveUpOnBadRows(file *table.File, found *layout.Layout, frame *table.Frame) error {
	if r.Lines && !r.GoOn {
		return nil
	}
	done := map[string]bool{}
	for _, bad := range frame.BadRows {
		fault := file.Errorf(frame.FirstLine+bad.Row, "%w", bad.Err)
		switch owner := ownerOf(bad, found, frame); {
		case owner == "" || !r.GoOn:
			return fault
		case !done[owner]:
			done[owner] = true
			r.giveUp(fault, owner)
		}
	}
	return nil
}

// partBySymbol makes a chunk of a file whose symbol column has one value, and a panel of any other.
func (r *barReader) partBySymbol(whole chunk, frame *table.Frame) ([]chunk, *panel, error) {
	labels := frame.Labels[0]
	first := slices.IndexFunc(whole.times, func(t int64) bool { return t != timestamp.None })
	if first < 0 {
		return nil, nil, nil
	}
	id := labels.IDs[first]
	// A line that holds no data goes with the symbol above it, so that it breaks no run.
	for row, above := 0, id; frame.Holes > 0 && row < len(labels.IDs); row++ {
		if whole.times[row] == timestamp.None {
			labels.IDs[row] = above
		}
		above = labels.IDs[row]
	}
	if slices.ContainsFunc(labels.IDs, func(other int32) bool { return other != id }) {
		return nil, &panel{chunk: whole, symbols: labels.IDs, rowsPerLine: 1}, nil
	}
	whole.symbol = labels.Names[id]
	switch {
	case whole.symbol == "":
		return nil, nil, fmt.Errorf("%s: %w", whole.place(first), errNoSymbol)
	case r.keeps(whole.symbol):
		return []chunk{whole}, nil, nil
	}
	return nil, nil, nil
}
