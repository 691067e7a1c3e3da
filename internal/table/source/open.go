package source

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/edsrzf/mmap-go"
	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// Smaller files are quicker to read than to map.
	minMapped = 1 << 20
	peekSize  = 4096
)

// Content is an open input, decompressed and in UTF-8. Either Mapped is all of it or Stream yields it.
// A Parquet file that need not be hashed has Pieces instead, since only some of its columns will be read.
type Content struct {
	Mapped  []byte
	Stream  io.Reader
	Pieces  *io.SectionReader
	Parquet bool

	stored meter
	// buffered reads ahead of whatever takes the stored bytes.
	buffered *bufio.Reader
	// size is the number of stored bytes, or 0 if that is not known ahead.
	size    int64
	closers []func()
}

// meter counts, and may hash, an input's bytes as they are stored.
type meter struct {
	from    io.Reader
	bytes   int64
	hasher  *xxh3.Hasher
	hashing sync.WaitGroup
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.from.Read(p)
	m.bytes += int64(n)
	if m.hasher != nil {
		_, _ = m.hasher.Write(p[:n]) // a hash cannot fail
	}
	return n, err
}

// takeWhole puts all of the bytes in place of those so far. It hashes them while the caller goes on.
func (m *meter) takeWhole(all []byte) {
	m.bytes = int64(len(all))
	if m.hasher != nil {
		m.hasher.Reset()
		m.hashing.Go(func() {
			// A file that has shrunk fails whoever reads it too.
			_ = GuardMapping(func() error {
				_, err := m.hasher.Write(all)
				return err
			})
		})
	}
}

// Open opens the input. What it is comes from its first bytes, not its name.
func (in Input) Open(hash bool) (*Content, error) {
	c := new(Content)
	if hash {
		c.stored.hasher = xxh3.New()
	}
	if err := c.open(in); err != nil {
		c.Close()
		return nil, pathError(in.Path, Explain(err))
	}
	return c, nil
}

func (c *Content) open(in Input) error {
	switch {
	case in.stream != nil:
		return c.openStream(in.stream)
	case in.sheet != nil:
		rows, err := in.sheet.open()
		if err != nil {
			return err
		}
		return c.openStream(rows)
	case in.member != nil:
		member, err := openMember(in.member)
		if err != nil {
			return err
		}
		c.onClose(func() { member.Close() })
		c.size = int64(in.member.UncompressedSize64)
		return c.openStream(member)
	}
	return c.openFile(in.Path)
}

func (c *Content) openFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	c.onClose(func() { file.Close() })
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		c.size = info.Size()
	}
	if err := c.openStream(file); err != nil {
		return err
	}
	if c.Parquet && c.Stream == io.Reader(c.buffered) && c.size > 0 && c.stored.hasher == nil {
		c.Pieces = io.NewSectionReader(file, 0, c.size)
		c.stored.bytes = c.size
		c.Stream = nil
		return nil
	}
	if isPlain := c.Stream == io.Reader(c.buffered); !isPlain || c.size < minMapped {
		return nil
	}
	// A file system that cannot map leaves the stream to do.
	if mapped, err := mmap.Map(file, mmap.RDONLY, 0); err == nil {
		c.stored.takeWhole(mapped)
		c.onClose(func() {
			c.stored.hashing.Wait()
			_ = mapped.Unmap()
		})
		c.Mapped = mapped
		c.Stream = nil
	}
	return nil
}

func (c *Content) openStream(stored io.Reader) error {
	c.stored.from = stored
	c.buffered = c.buffer(&c.stored)
	text := c.buffered
	decompressed, err := c.decompressor(c.buffered)
	if err != nil {
		return err
	}
	if decompressed != nil {
		text = c.buffer(&expansion{from: decompressed, stored: &c.stored})
	}
	c.Stream, err = c.decode(text)
	return err
}

// buffers cost more to make than a small file costs to read.
var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 64<<10) }}

func (c *Content) buffer(from io.Reader) *bufio.Reader {
	buffered, _ := buffers.Get().(*bufio.Reader)
	buffered.Reset(from)
	c.onClose(func() {
		buffered.Reset(nil)
		buffers.Put(buffered)
	})
	return buffered
}

func (c *Content) decode(text *bufio.Reader) (io.Reader, error) {
	peeked, err := text.Peek(peekSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	start := string(peeked)
	if err := otherFormat(start); err != nil {
		return nil, err
	}
	switch {
	case strings.HasPrefix(start, parquetMagic):
		c.Parquet = true
	case strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff"):
		return transform.NewReader(text, unicode.BOMOverride(transform.Nop)), nil
	case strings.HasPrefix(start, zipMagic):
		return nil, errors.New("this is a workbook or an archive; end its name in .xlsx or .zip")
	case strings.Contains(start, "\x00"):
		return nil, errors.New("this is not UTF-8 text, Parquet, a workbook, gzip, zstd, bzip2, xz or zip")
	case !strings.Contains(start, "\n") && strings.Contains(strings.TrimSuffix(start, "\r"), "\r"):
		return returnsAsNewlines{text}, nil
	}
	return text, nil
}

// returnsAsNewlines reads text whose lines end in a carriage return alone.
type returnsAsNewlines struct{ from io.Reader }

func (r returnsAsNewlines) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	for i, b := range p[:n] {
		if b == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// Progress returns about what share of Stream has been read, or 0 if there is no telling.
func (c *Content) Progress() float64 {
	if c.size == 0 {
		return 0
	}
	return float64(c.stored.bytes-int64(c.buffered.Buffered())) / float64(c.size)
}

// Stored returns the size of the input as stored and its hash, if one was asked for, once it has all been read.
// Those of a sheet are of its cells as text.
func (c *Content) Stored() (size int64, hash string) {
	c.stored.hashing.Wait()
	if c.stored.hasher != nil {
		hash = fmt.Sprintf("xxh3-128:%x", c.stored.hasher.Sum128().Bytes())
	}
	return c.stored.bytes, hash
}

func (c *Content) onClose(release func()) { c.closers = append(c.closers, release) }

// Close releases the input. Mapped must not be used afterwards.
func (c *Content) Close() {
	for _, release := range c.closers {
		release()
	}
	c.closers = nil
}
