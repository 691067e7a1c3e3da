package source

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/edsrzf/mmap-go"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on compressed input. Market data shrinks 3 to 50 times.
const (
	MaxExpanded = 256 << 30
	// MaxRatio applies once ratioGrace bytes have come out.
	MaxRatio   = 250
	ratioGrace = 64 << 20
)

const (
	zipMagic     = "PK\x03\x04"
	gzipMagic    = "\x1f\x8b"
	zstdMagic    = "\x28\xb5\x2f\xfd"
	parquetMagic = "PAR1"
	// Smaller files are quicker to read than to map.
	minMapped = 1 << 20
	peekSize  = 4096
)

// Content is an open input, decompressed and in UTF-8. Either Mapped is all of it or Stream yields it.
type Content struct {
	Mapped  []byte
	Stream  io.Reader
	Parquet bool
	stored  meter
	closers []func()
}

// meter counts, and may hash, an input's bytes as they are stored.
type meter struct {
	from   io.Reader
	bytes  int64
	hasher *xxh3.Hasher
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.from.Read(p)
	m.add(p[:n])
	return n, err
}

func (m *meter) add(p []byte) {
	m.bytes += int64(len(p))
	if m.hasher != nil {
		_, _ = m.hasher.Write(p) // a hash cannot fail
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
	var file *os.File
	switch {
	case in.stream != nil:
		c.stored.from = in.stream
	case in.member != nil:
		if err := CheckExpansion(int64(min(in.member.UncompressedSize64, MaxExpanded+1)), int64(in.member.CompressedSize64)); err != nil {
			return err
		}
		member, err := in.member.Open()
		if err != nil {
			return err
		}
		c.stored.from, c.closers = member, append(c.closers, func() { member.Close() })
	default:
		var err error
		if file, err = os.Open(in.Path); err != nil {
			return err
		}
		c.stored.from, c.closers = file, append(c.closers, func() { file.Close() })
	}
	stored := c.buffer(&c.stored)
	text, err := c.decompress(stored)
	if err != nil {
		return err
	}
	if c.Stream, err = c.decode(text); err != nil || c.Stream != io.Reader(stored) || file == nil {
		return err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() >= minMapped {
		// A file system that cannot map leaves the stream to do.
		if mapped, err := mmap.Map(file, mmap.RDONLY, 0); err == nil {
			c.stored.add(mapped[min(c.stored.bytes, int64(len(mapped))):])
			c.Mapped, c.Stream, c.closers = mapped, nil, append(c.closers, func() { _ = mapped.Unmap() })
		}
	}
	return nil
}

// Buffers and decompressors cost more to make than a small file costs to read.
var buffers, gunzippers sync.Pool

func (c *Content) buffer(from io.Reader) *bufio.Reader {
	buffered, ok := buffers.Get().(*bufio.Reader)
	if !ok {
		buffered = bufio.NewReaderSize(nil, 64<<10)
	}
	buffered.Reset(from)
	c.closers = append(c.closers, func() { buffers.Put(buffered) })
	return buffered
}

func (c *Content) decompress(stored *bufio.Reader) (*bufio.Reader, error) {
	start, _ := stored.Peek(len(zstdMagic))
	switch {
	case bytes.HasPrefix(start, []byte(gzipMagic)):
		reader, ok := gunzippers.Get().(*gzip.Reader)
		if !ok {
			reader = new(gzip.Reader)
		}
		if err := reader.Reset(stored); err != nil {
			return nil, err
		}
		c.closers = append(c.closers, func() { gunzippers.Put(reader) })
		return c.buffer(&expansion{from: reader, stored: &c.stored}), nil
	// A frame to be skipped may come first.
	case string(start) == zstdMagic || bytes.HasSuffix(start, []byte("\x2a\x4d\x18")):
		reader, err := zstd.NewReader(stored, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		c.closers = append(c.closers, reader.Close)
		return c.buffer(&expansion{from: reader, stored: &c.stored}), nil
	}
	return stored, nil
}

func (c *Content) decode(text *bufio.Reader) (io.Reader, error) {
	peeked, err := text.Peek(peekSize)
	if err != nil && err != io.EOF {
		return nil, err
	}
	switch start := string(peeked); {
	case strings.HasPrefix(start, parquetMagic):
		c.Parquet = true
	case strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff"):
		return transform.NewReader(text, unicode.BOMOverride(transform.Nop)), nil
	case strings.HasPrefix(start, zipMagic):
		return nil, errors.New("this is a workbook or an archive; save a workbook as CSV, and name an archive .zip")
	case strings.Contains(start, "\x00"):
		return nil, errors.New("this is not UTF-8 text, Parquet, gzip, zstd or zip")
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

// expansion stops a decompressor at the limits.
type expansion struct {
	from   io.Reader
	stored *meter
	bytes  int64
}

// CheckExpansion fails if compressed input has grown past the limits.
func CheckExpansion(expanded, stored int64) error {
	if expanded > MaxExpanded || expanded > ratioGrace && expanded/MaxRatio > stored {
		return errors.New("it expands past the limit for compressed input (250 times its size, or 256 GiB); decompress it first if it is real data")
	}
	return nil
}

func (e *expansion) Read(p []byte) (int, error) {
	n, err := e.from.Read(p)
	e.bytes += int64(n)
	return n, cmp.Or(CheckExpansion(e.bytes, e.stored.bytes), err)
}

// Explain rewords the error of a stream that ends too soon.
func Explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the compressed data is cut off")
	}
	return err
}

// Stored returns the size of the input as stored and its hash, if one was asked for, once it has all been read.
func (c *Content) Stored() (size int64, hash string) {
	if c.stored.hasher != nil {
		hash = fmt.Sprintf("xxh3-128:%x", c.stored.hasher.Sum128().Bytes())
	}
	return c.stored.bytes, hash
}

// Close releases the input. Mapped must not be used afterwards.
func (c *Content) Close() {
	for _, release := range c.closers {
		release()
	}
	c.closers = nil
}
