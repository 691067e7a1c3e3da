package table

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"qtrade/internal/table/source"
	"qtrade/internal/table/timestamp"
)

var (
	errLongLine  = errors.New("the line is longer than the limit of 1 MiB")
	errManyRows  = errors.New("the file has more than the limit of 2 billion rows")
	errOpenQuote = errors.New("a quote is never closed")
)

// textReader is one pass over a file of text. Workers take blocks of whole lines in turn, count the lines to
// learn which rows are theirs, and parse straight into the frame.
type textReader struct {
	file         *File
	plan         *Plan
	frame        *Frame
	dictionaries []*Dictionary

	// taking guards the file's text, taken, tail and last.
	taking sync.Mutex
	// taken counts the bytes of the blocks so far.
	taken int
	// tail keeps the text that a block of a stream left over.
	tail []byte
	// last yields the extent of the text up to the end of the block last taken.
	last chan extent
	// growing is held shared while parsing into the frame, and alone to move it.
	growing sync.RWMutex
	failed  atomic.Bool
}

// Read reads the columns that a plan asks for. Of several faults it reports the first in the file.
func (f *File) Read(ctx context.Context, plan *Plan, workers int) (*Frame, error) {
	if plan.First >= len(f.Head) {
		return nil, f.Errorf(0, "%w", ErrNoRows)
	}
	if f.parquet != nil {
		return f.readParquet(ctx, plan, workers)
	}
	first := f.Head[plan.First]
	f.pending = f.pending[first.start:]
	r := &textReader{
		file: f, plan: plan, frame: newFrame(plan, first.Line), dictionaries: plan.dictionaries(),
		last: make(chan extent, 1),
	}
	r.last <- extent{}
	var (
		scanners []*scanner
		group    sync.WaitGroup
	)
	// Each worker starts the next only if there is text left for it.
	var work func()
	work = func() {
		s := newScanner(r)
		defer s.release()
		scanners = append(scanners, s)
		mayStart := len(scanners) < workers
		for ctx.Err() == nil && !r.failed.Load() {
			b := r.take(s)
			if mayStart && !b.isLast {
				mayStart = false
				group.Go(work)
			}
			r.parse(s, b)
			if b.isLast {
				return
			}
		}
	}
	work()
	group.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return r.finish(scanners)
}

func (r *textReader) parse(s *scanner, b block) {
	lines := 0
	if b.err == nil {
		b.err = source.GuardMapping(func() error {
			lines = bytes.Count(b.text, newline)
			return nil
		})
	}
	before := <-b.before
	after := extent{before.rows + lines, before.bytes + len(b.text)}
	if b.err == nil {
		b.err = r.makeRoom(before.rows, after, b.total)
	}
	if b.err != nil {
		after = before
	}
	b.after <- after
	if b.err == nil {
		r.growing.RLock()
		r.frame.prefault(r.plan, before.rows, after.rows)
		b.err = source.GuardMapping(func() error {
			s.scan(b.text, before.rows)
			return nil
		})
		r.growing.RUnlock()
	}
	if b.err != nil {
		s.fail(before.rows, b.err)
	}
	if s.fault != nil {
		r.failed.Store(true)
	}
	if b.mapped {
		dropPages(b.text)
	}
}

// makeRoom grows the frame to hold the text so far. Workers call it in the order of their blocks.
func (r *textReader) makeRoom(filled int, text extent, totalBytes int) error {
	width := len(r.plan.Names)
	switch {
	case text.rows <= len(r.frame.Time):
		return nil
	case text.rows > MaxRows:
		return errManyRows
	case text.rows*(width+4) > 3*text.bytes+16<<20:
		return errors.New("from here on the lines are nearly all blank or cut off")
	}
	r.growing.Lock()
	defer r.growing.Unlock()
	r.frame.resize(r.plan, r.rowsToHold(text, totalBytes), filled)
	return nil
}

// rowsToHold guesses generously at the rows of the whole file: those that are never filled take no memory,
// but moving the frame takes time.
func (r *textReader) rowsToHold(text extent, totalBytes int) int {
	const (
		margin = 1.25
		// growth is the step where the size of the text is not known, or is only judged from its start.
		growth = 4
	)
	if totalBytes == 0 {
		return growth * text.rows
	}
	if totalBytes == text.bytes {
		return text.rows
	}
	toCome := int(margin * float64(totalBytes-text.bytes) / float64(text.bytes) * float64(text.rows))
	rows := text.rows + max(min(toCome, totalBytes/len(r.plan.Names)), text.rows/8) + 16
	// How well the start of a stream compresses may say little of the rest, so a large guess is neared in steps.
	for r.file.content.Mapped == nil && rows > growth*growth*growth*text.rows {
		rows /= growth * growth
	}
	return rows
}

func (r *textReader) finish(scanners []*scanner) (*Frame, error) {
	var (
		faults  []*Error
		parsers []*timestamp.Parser
		frame   = r.frame
	)
	for _, s := range scanners {
		if s.fault != nil {
			faults = append(faults, s.fault)
		}
		parsers = append(parsers, &s.stamps)
		frame.BadRows = append(frame.BadRows, s.badRows...)
		frame.EqualRows = append(frame.EqualRows, s.equalRows...)
		frame.Holes += s.holes
		frame.Mended += s.mended
	}
	slices.Sort(frame.EqualRows)
	slices.SortStableFunc(frame.BadRows, byRow)
	tooMany := len(frame.BadRows) > MaxBadRows
	if faults == nil {
		frame.resize(r.plan, (<-r.last).rows, 0)
		frame.countBadRows()
	}
	if bad := frame.BadRows; len(bad) > 0 && (faults != nil || tooMany || frame.Holes == len(frame.Time)) {
		faults = append(faults, &Error{r.file.Path, frame.FirstLine + bad[0].Row, bad[0].Err})
	}
	if faults != nil {
		return nil, slices.MinFunc(faults, func(a, b *Error) int { return a.Line - b.Line })
	}
	return r.file.settle(frame, r.dictionaries, parsers)
}

// settle finishes the columns that depend on all of the rows.
func (f *File) settle(frame *Frame, dictionaries []*Dictionary, parsers []*timestamp.Parser) (*Frame, error) {
	for i := range frame.Labels {
		frame.Labels[i].Names = dictionaries[i].Names()
	}
	column, err := timestamp.Settle(frame.Time, parsers...)
	if err != nil {
		return nil, f.Errorf(frame.FirstLine+err.Row, "%w", err)
	}
	frame.Column = column
	frame.dropBadRows()
	return frame, nil
}
