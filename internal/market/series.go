package market

import "fmt"

// Series is one symbol's bars, oldest first, with no repeated time. Prices are adjusted, finite and positive.
type Series struct {
	Symbol string `json:"symbol"`
	Clock
	// A column that the data lacks, or that was not asked for, is nil. Close is always there.
	Open   []float64 `json:"open,omitempty"`
	High   []float64 `json:"-"`
	Low    []float64 `json:"-"`
	Close  []float64 `json:"close"`
	Volume []float64 `json:"volume,omitempty"`
	// Extra is one more column, asked for by name. It is NaN where the file has no value.
	Extra []float64 `json:"-"`
	// Jumps are the overnight gaps that may be splits and that nothing has settled.
	Jumps []Jump `json:"-"`
	// Places holds the line that each bar came from, if that was asked for.
	Places []Place `json:"-"`
}

// Jump is an overnight gap in unadjusted prices that is large enough to be a split.
type Jump struct {
	Date Date
	// Before is the last close ahead of the gap and After the first price past it.
	Before, After float64
	Place         Place
}

// Place is a line of an input file.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Slice returns the bars from lo up to hi, sharing their memory.
func (s *Series) Slice(lo, hi int) *Series {
	return &Series{
		Symbol: s.Symbol, Clock: s.slice(lo, hi), Jumps: s.Jumps,
		Open: cut(s.Open, lo, hi), High: cut(s.High, lo, hi), Low: cut(s.Low, lo, hi), Close: cut(s.Close, lo, hi),
		Volume: cut(s.Volume, lo, hi), Extra: cut(s.Extra, lo, hi), Places: cut(s.Places, lo, hi),
	}
}

// cut slices a column that may be absent.
func cut[T float64 | Place](column []T, lo, hi int) []T {
	if column == nil {
		return nil
	}
	return column[lo:hi]
}
