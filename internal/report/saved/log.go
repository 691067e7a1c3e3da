package saved

import (
	"cmp"
	"io"
	"slices"
)

// log is a CSV file that may have a row for every bar. Rows are gathered in blocks, which are turned into
// text off the run's own goroutine: by reflection, that would take far longer than the run.
type log[Row any] struct {
	rowFormat[Row]
	// recent holds the latest rows. A block was last read by another core, so writing to it row by row would stall
	// the run at every one.
	recent      [recentRows]Row
	recentCount int
	filling     *block[Row]
	// A block goes from free to filling to queued, and back once it is written. There are no others, which bounds
	// the memory in use.
	free, queued chan *block[Row]
	done         chan error
}

// rowFormat says how a row is written.
type rowFormat[Row any] struct {
	header string
	// numbers appends the row's floats, and write then lays out all of its fields.
	numbers func([]float64, *Row) []float64
	write   func(*line, *Row)
}

// block is some rows and their text.
type block[Row any] struct {
	rows    []Row
	numbers []float64
	line
	formatted chan struct{}
}

const (
	// blockRows keeps a block's rows and text in a processor's cache.
	blockRows = 2048
	// spelledRows keeps their numerals in the nearest cache.
	spelledRows = 32
	// recentRows divides blockRows.
	recentRows = 128
)

func newLog[Row any](f *folder, name string, workers int, format rowFormat[Row]) *log[Row] {
	blocks := min(workers, 16) + 4
	l := &log[Row]{
		rowFormat: format, free: make(chan *block[Row], blocks), queued: make(chan *block[Row], blocks),
		done: make(chan error, 1),
	}
	for range blocks {
		l.free <- &block[Row]{formatted: make(chan struct{}, 1)}
	}
	l.filling = <-l.free
	go func() {
		err := f.write(name, func(file io.Writer) error {
			_, err := io.WriteString(file, format.header+"\n")
			return cmp.Or(err, l.drain(file))
		})
		_ = l.drain(io.Discard) // after a failure, this lets the run finish without blocking
		l.done <- err
	}()
	return l
}

// drain writes the blocks in order, until the log is closed or a write fails.
func (l *log[Row]) drain(file io.Writer) error {
	for b := range l.queued {
		<-b.formatted
		_, err := file.Write(b.text())
		b.rows = b.rows[:0]
		b.length = 0
		l.free <- b
		if err != nil {
			return err
		}
	}
	return nil
}

// add returns the next row, to be filled in. A row that has just been made is slow to copy whole,
// since the processor cannot pass several stores on to one load.
func (l *log[Row]) add() *Row {
	if l.recentCount == recentRows {
		l.flush()
	}
	l.recentCount++
	return &l.recent[l.recentCount-1]
}

func (l *log[Row]) flush() {
	l.filling.rows = append(l.filling.rows, l.recent[:l.recentCount]...)
	l.recentCount = 0
	if len(l.filling.rows) == blockRows {
		l.queue(l.filling)
		l.filling = <-l.free
	}
}

func (l *log[Row]) queue(b *block[Row]) {
	l.queued <- b
	go func() {
		l.format(b)
		b.formatted <- struct{}{}
	}()
}

func (f *rowFormat[Row]) format(b *block[Row]) {
	for rows := range slices.Chunk(b.rows, spelledRows) {
		b.numbers = b.numbers[:0]
		for i := range rows {
			b.numbers = f.numbers(b.numbers, &rows[i])
		}
		b.prepare(b.numbers)
		for i := range rows {
			b.reserve(0)
			f.write(&b.line, &rows[i])
			b.end()
		}
	}
}

// close writes the last rows. done then tells how the file ended.
func (l *log[Row]) close() {
	l.flush()
	l.queue(l.filling)
	close(l.queued)
}
