// Package parquetfile writes bars and books as Parquet, in the canonical columns. The loader reads them back unchanged.
package parquetfile

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go"

	"qtrade/internal/market"
	"qtrade/internal/market/load/layout"
	"qtrade/internal/table"
)

// Row groups are what readers share among their workers.
const groupRows = 1 << 17

// WriteBarsParquet writes timestamp, symbol, open, high, low, close and volume, a symbol at a time.
// A column that a series lacks is null.
func WriteBarsParquet(out io.Writer, series []*market.Series) error {
	var s schema
	clocks := make([]*market.Clock, len(series))
	for i, bars := range series {
		clocks[i] = &bars.Clock
	}
	s.addTime(clocks)
	s.add("symbol", parquet.Encoded(parquet.String(), &parquet.RLEDictionary))
	for _, name := range []string{"open", "high", "low", "close", "volume"} {
		s.add(name, parquet.Optional(parquet.Leaf(parquet.DoubleType)))
	}
	w := s.writer(out)
	for _, bars := range series {
		symbol := parquet.ByteArrayValue([]byte(bars.Symbol))
		for i := range bars.Time {
			w.start(&bars.Clock, i)
			w.put(symbol, 0)
			for _, column := range [...][]float64{bars.Open, bars.High, bars.Low, bars.Close, bars.Volume} {
				if column == nil {
					w.put(parquet.NullValue(), 0)
				} else {
					w.put(parquet.DoubleValue(column[i]), 1)
				}
			}
			if err := w.end(&bars.Clock, i); err != nil {
				return err
			}
		}
	}
	return w.Close()
}

// WriteBookParquet writes timestamp and then bid_price_i, bid_size_i, ask_price_i and ask_size_i for each level.
func WriteBookParquet(out io.Writer, book *market.Book) error {
	var s schema
	s.addTime([]*market.Clock{&book.Clock})
	for i := range 4 * book.Depth {
		s.add(fmt.Sprintf("%s_%d", layout.LevelParts[i%4], i/4+1), parquet.Leaf(parquet.DoubleType))
	}
	w := s.writer(out)
	for i := range book.Time {
		w.start(&book.Clock, i)
		for _, level := range book.At(i) {
			for _, value := range [...]float64{level.BidPrice, level.BidSize, level.AskPrice, level.AskSize} {
				w.put(parquet.DoubleValue(value), 0)
			}
		}
		if err := w.end(&book.Clock, i); err != nil {
			return err
		}
	}
	return w.Close()
}

// schema is a group whose columns keep the order in which they were added, where parquet.Group sorts them.
type schema struct {
	parquet.Group
	fields []parquet.Field
	// dates says that the timestamps are plain dates, and offsets that some were not written in UTC.
	dates, offsets bool
}

func (s *schema) Fields() []parquet.Field { return s.fields }

func (s *schema) add(name string, node parquet.Node) {
	s.fields = append(s.fields, parquet.Group{name: node}.Fields()[0])
}

func (s *schema) addTime(clocks []*market.Clock) {
	zoned := false
	s.dates = true
	for _, c := range clocks {
		s.dates, zoned = s.dates && c.DatesOnly, zoned || len(c.Offsets) > 0
		s.offsets = s.offsets || slices.ContainsFunc(c.Offsets, func(o market.Offset) bool { return o.Seconds != 0 })
	}
	if s.dates {
		s.add("timestamp", parquet.Date())
	} else {
		s.add("timestamp", parquet.TimestampAdjusted(parquet.Nanosecond, zoned))
	}
}

type rowWriter struct {
	*parquet.Writer
	schema *schema
	row    [1]parquet.Row
}

func (s *schema) writer(out io.Writer) *rowWriter {
	if s.offsets {
		// Parquet keeps instants alone, but a bar's day depends on the offset that it was written with.
		s.add(table.OffsetColumn, parquet.Int(16))
	}
	w := parquet.NewWriter(out, parquet.NewSchema("market", s), parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(groupRows))
	return &rowWriter{Writer: w, schema: s}
}

func (w *rowWriter) put(value parquet.Value, definition int) {
	w.row[0] = append(w.row[0], value.Level(0, definition, len(w.row[0])))
}

func (w *rowWriter) start(c *market.Clock, i int) {
	if w.row[0] = w.row[0][:0]; w.schema.dates {
		w.put(parquet.Int32Value(int32(c.Date(i))), 0)
	} else {
		w.put(parquet.Int64Value(c.Time[i]), 0)
	}
}

func (w *rowWriter) end(c *market.Clock, i int) error {
	if w.schema.offsets {
		w.put(parquet.Int32Value(int32((c.Wall(i)-c.Time[i])/int64(time.Minute))), 0)
	}
	_, err := w.WriteRows(w.row[:])
	return err
}
