package table

import (
	"bytes"

	"qtrade/internal/table/source"
)

// blockSize is how much text a worker takes at once. No line can be longer.
const blockSize = MaxLine

// extent is the size of some text.
type extent struct {
	rows, bytes int
}

// block is whole lines of a file, for one worker.
type block struct {
	text []byte
	// mapped says that the text is part of a mapped file.
	mapped bool
	isLast bool
	// total is about how many bytes all the blocks hold, or 0 if there is no telling.
	total int
	err   error
	// before yields the extent of the blocks ahead of this one, and after takes that with this one added.
	before, after chan extent
}

// take cuts the next block, which is empty at the end of the text.
func (r *textReader) take(s *scanner) block {
	r.taking.Lock()
	defer r.taking.Unlock()
	f := r.file
	b := block{before: r.last, after: make(chan extent, 1)}
	r.last = b.after
	b.err = source.GuardMapping(func() (err error) {
		b.text, err = r.cut(s)
		return err
	})
	if b.err != nil {
		f.release()
	}
	r.taken += len(b.text)
	b.isLast = len(f.pending) == 0 && f.rest == nil
	b.mapped = f.content.Mapped != nil && !b.isLast
	if f.rest == nil {
		b.total = r.taken + len(f.pending)
	} else if progress := f.content.Progress(); progress > 0 {
		b.total = int(float64(r.taken+len(f.pending)) / progress)
	}
	return b
}

func (r *textReader) cut(s *scanner) ([]byte, error) {
	f := r.file
	streamed := f.rest != nil && len(f.pending) < blockSize
	if streamed {
		if err := f.fill(s.buffer()[:blockSize]); err != nil {
			return nil, err
		}
	}
	if f.rest == nil && len(f.pending) <= blockSize {
		text := f.withoutFooter(f.pending, r.plan.Stamp)
		f.pending = nil
		if len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(append(s.buffer()[:0], text...), '\n')
		}
		return text, nil
	}
	text := f.pending[:blockSize]
	// What is held back keeps a footer whole in the last block.
	end := bytes.LastIndexByte(text[:blockSize-maxFooter], '\n') + 1
	if end == 0 {
		end = bytes.LastIndexByte(text, '\n') + 1
	}
	if end == 0 {
		return nil, errLongLine
	}
	if f.quotes {
		end = outsideQuotes(text[:end])
	}
	f.pending = f.pending[end:]
	if streamed {
		r.tail = append(r.tail[:0], f.pending...)
		f.pending = r.tail
	}
	return text[:end], nil
}

// outsideQuotes returns the length of the most lines that leave no quote open, or of all if none do.
func outsideQuotes(lines []byte) int {
	quote := []byte{'"'}
	quotes := bytes.Count(lines, quote)
	for end := len(lines); end > 0; {
		if quotes%2 == 0 {
			return end
		}
		start := bytes.LastIndexByte(lines[:end-1], '\n') + 1
		quotes -= bytes.Count(lines[start:end], quote)
		end = start
	}
	return len(lines)
}
