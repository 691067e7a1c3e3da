package load

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"unsafe"

	"qtrade/internal/market"
	"qtrade/internal/market/load/layout"
	"qtrade/internal/parallel"
	"qtrade/internal/table"
	"qtrade/internal/table/source"
	"qtrade/internal/table/stamp"
)

// snapshots is the books of one file.
type snapshots struct {
	span
	symbol string
	// named says that the symbol comes from the data, not from a file's name.
	named  bool
	depth  int
	levels []market.Level
}

// asLevels views rows of bid price, bid size, ask price and ask size as levels.
func asLevels(values []float64) []market.Level {
	return unsafe.Slice((*market.Level)(unsafe.Pointer(unsafe.SliceData(values))), len(values)/4)
}

// Book reads the snapshots, or replays the updates, of one instrument from files, folders, globs or "-".
func Book(ctx context.Context, paths []string, o Options) (*market.Book, Origin, error) {
	l, inputs, err := start(paths, o)
	if err != nil {
		return nil, Origin{}, err
	}
	if len(l.Symbols) > 1 {
		return nil, Origin{}, fmt.Errorf("a book is of one symbol, not %d", len(l.Symbols))
	}
	files, err := l.readBooks(ctx, inputs)
	if err != nil {
		return nil, Origin{}, err
	}
	d, err := l.joinBooks(files)
	if err == nil {
		err = d.finish(ctx)
	}
	if err != nil {
		return nil, Origin{}, err
	}
	return d.book, l.origin(), nil
}

func (l *loader) readBooks(ctx context.Context, inputs []source.Input) ([]*snapshots, error) {
	books, messages, err := pairLobster(inputs)
	if err != nil {
		return nil, err
	}
	files := make([]*snapshots, len(books))
	err = parallel.Each(ctx, l.Workers, len(books), func(i int) (err error) {
		files[i], err = l.readBook(ctx, books[i], messages[i], max(1, min(l.Workers, 4*l.Workers/len(books))))
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(l.Symbols) == 1 {
		// A symbol picks among files if it is in their names, and otherwise names them.
		picks := slices.ContainsFunc(files, func(f *snapshots) bool { return f.symbol == l.Symbols[0] })
		files = slices.DeleteFunc(files, func(f *snapshots) bool { return (picks || f.named) && !l.keeps(f.symbol) })
		if len(files) == 0 {
			return nil, l.noSuchSymbol(l.Symbols[0])
		}
	}
	for _, f := range files {
		if f.named && files[0].named && f.symbol != files[0].symbol {
			return nil, fmt.Errorf("%s is a book of %q and %s of %q; choose one with --symbol", files[0].path, files[0].symbol, f.path, f.symbol)
		}
	}
	return files, nil
}

func (l *loader) readBook(ctx context.Context, in, messages source.Input, workers int) (*snapshots, error) {
	file, found, err := l.open(in)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	plan := &found.Plan
	if found.Kind == layout.Updates {
		planUpdates(found)
	} else if len(found.Levels) == 0 {
		return nil, found.Missing("order book (bid_price_1, bid_size_1, ask_price_1, ask_size_1)", "")
	} else {
		// A price that was mended wrongly would be out of order, and its snapshot left out.
		levels := found.Levels[:min(len(found.Levels), 4*cmp.Or(l.Depth, layout.MaxDepth))]
		plan.Numbers = []table.Numbers{{Columns: levels, Tolerate: table.StraySpace}}
	}
	labelled := found.Columns[layout.Symbol] != table.Absent
	if labelled {
		plan.Labels = append(plan.Labels, found.Columns[layout.Symbol])
	}
	frame, err := file.Read(ctx, plan, workers)
	if err != nil {
		return nil, err
	}
	l.warn(warnMended, "", frame.Mended)
	s := &snapshots{span: l.newSpan(file, found, frame), symbol: found.Symbol, named: labelled || found.Kind == layout.Untimed}
	if labelled {
		err = l.keepOneSymbol(s, frame.Labels[len(frame.Labels)-1])
	} else if found.Kind == layout.Untimed {
		err = l.readTimes(ctx, s, messages, workers)
	}
	if err != nil {
		return nil, err
	}
	l.carryIntoZone(&s.span)
	if found.Kind == layout.Updates {
		return s, l.replay(ctx, s, frame)
	}
	decodePrices(frame.Numbers[0], 2, found)
	s.depth, s.levels = len(plan.Numbers[0].Columns)/4, asLevels(frame.Numbers[0])
	return s, nil
}

// keepOneSymbol strikes out the rows of all symbols but the one asked for, or the only one.
func (l *loader) keepOneSymbol(s *snapshots, labels table.Labels) error {
	switch {
	case len(labels.Names) == 0:
		return nil
	case len(labels.Names) == 1:
		s.symbol = labels.Names[0]
		return nil
	case len(l.Symbols) == 0:
		return fmt.Errorf("%s: the file has books of %s; choose one with --symbol", s.path, layout.List(slices.Sorted(slices.Values(labels.Names)), 6))
	}
	wanted := slices.Index(labels.Names, l.Symbols[0])
	if s.symbol = slices.Min(labels.Names); wanted >= 0 {
		s.symbol = l.Symbols[0]
	}
	for row, id := range labels.IDs {
		if int(id) != wanted {
			s.times[row] = stamp.None
		}
	}
	return nil
}

// bookDraft is a book on its way to being in order and sound.
type bookDraft struct {
	*loader
	timeline
	book *market.Book
}

// joinBooks puts files end to end in order of time, at the depth of the shallowest.
func (l *loader) joinBooks(files []*snapshots) (d *bookDraft, err error) {
	slices.SortStableFunc(files, func(a, b *snapshots) int { return cmp.Compare(firstTime(a.times), firstTime(b.times)) })
	book := &market.Book{Symbol: files[0].symbol, Depth: files[0].depth, Levels: files[0].levels}
	spans := make([]span, len(files))
	for i, f := range files {
		spans[i], book.Depth = f.span, min(book.Depth, f.depth)
	}
	if len(l.Symbols) == 1 {
		book.Symbol = l.Symbols[0]
	}
	d = &bookDraft{loader: l, book: book}
	if d.timeline, err = joinSpans(spans); err != nil || len(files) == 1 {
		return d, err
	}
	book.Levels = asLevels(table.Make[float64](4 * book.Depth * len(d.times)))[:0]
	for _, f := range files {
		for at := 0; at < len(f.levels); at += f.depth {
			book.Levels = append(book.Levels, f.levels[at:at+book.Depth]...)
		}
		f.levels = nil
	}
	return d, nil
}

func firstTime(times []int64) int64 {
	for _, t := range times {
		if t != stamp.None {
			return t
		}
	}
	return stamp.None
}

func (d *bookDraft) finish(ctx context.Context) error {
	if err := d.dropUnsound(ctx); err != nil {
		return err
	}
	d.take(d.order())
	d.dropOverlap()
	sound := len(d.times)
	d.take(d.withinHours(&d.timeline))
	if d.Resample > 0 {
		d.take(d.where(func(i int) bool {
			return i+1 == len(d.times) || stepEnd(d.times[i], d.Resample) < d.times[i+1]
		}))
		for i, t := range d.times {
			d.times[i] = stepEnd(t, d.Resample)
		}
	}
	d.book.Clock = d.clock(d.zone)
	switch {
	case d.Lines:
		d.book.Places = d.places()
	case sound == 0:
		return fmt.Errorf("%s: no snapshot has a bid below an ask (%d one-sided, %d crossed)", d.spans[0].path, d.book.OneSided, d.book.Crossed)
	case len(d.times) == 0:
		return fmt.Errorf("%s: no snapshot is within --hours %s; for times in UTC, give the market's --tz", d.spans[0].path, d.Hours)
	}
	return nil
}

// take keeps some snapshots, in the order given. Nil keeps all.
func (d *bookDraft) take(rows []int32) {
	if rows == nil {
		return
	}
	d.timeline.take(rows)
	// Leaving rows out needs no second copy of a book, which may be most of memory.
	kept := d.book.Levels[:0]
	if !slices.IsSorted(rows) {
		kept = asLevels(table.Make[float64](4 * d.book.Depth * len(rows)))[:0]
	}
	for _, row := range rows {
		kept = append(kept, d.book.At(int(row))...)
	}
	d.book.Levels = kept
}

// dropOverlap leaves out a snapshot that an earlier file also has. Within one file, repeats are events.
func (d *bookDraft) dropOverlap() {
	if len(d.spans) == 1 {
		return
	}
	repeats, start := 0, 0
	d.take(d.where(func(i int) bool {
		if d.times[i] != d.times[start] {
			start = i
		}
		own, _ := d.source(i)
		for j := start; j < i; j++ {
			if other, _ := d.source(j); other == own {
				break
			} else if slices.Equal(d.book.At(i), d.book.At(j)) {
				repeats++
				_ = d.fault(Fault{Duplicate, d.book.Symbol, d.place(i), fmt.Sprintf("the row repeats %s", d.place(j))}) // never an error
				return false
			}
		}
		return true
	}))
	d.warn(warnDuplicate, "", repeats)
}
