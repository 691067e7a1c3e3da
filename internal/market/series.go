package market

import (
	"fmt"
	"math"
	"slices"
)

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
	// NoRange stands in for a High and a Low that were not read. It lists the times of the daily bars
	// that have the two equal, among those that moved by 4% or more.
	NoRange []int64 `json:"no_range,omitempty"`
	// Price is the close as the file wrote it, and nil where that is Close.
	Price []float64 `json:"price,omitempty"`
	// DollarVolume is the money traded in each bar. It is nil where volume is absent, or counts ticks or contracts.
	DollarVolume []float64 `json:"-"`
	// VolumeIsCount says that DollarVolume is nil because the volume is of ticks or contracts.
	VolumeIsCount bool `json:"-"`
	// VolumeIsShares says that it is nil because it is Volume times Close, and was not wanted as a column.
	VolumeIsShares bool `json:"-"`
	// Bid and Ask are the quotes at each close, adjusted like it, and NaN where the file has none.
	Bid []float64 `json:"-"`
	Ask []float64 `json:"-"`
	// Columns holds the file's other columns that were asked for by name.
	Columns []Column `json:"-"`
	// StatesDelisting says that the last close already holds the return of a delisting, as CRSP's does.
	StatesDelisting bool `json:"-"`
	// Fillers counts the rows that WithoutFillers has left out.
	Fillers int `json:"-"`
	// SevenDayWeek says that the symbol's market trades on Saturdays and Sundays too.
	SevenDayWeek bool `json:"seven_day_week,omitempty"`
	// Jumps are the overnight gaps that may be splits and that nothing has settled.
	Jumps []Jump `json:"-"`
	// Places holds the line that each bar came from, if that was asked for.
	Places []Place `json:"-"`
}

// Column is a named value for each bar: NaN where the file has none.
type Column struct {
	Name   string
	Values []float64
	// Labels is set for a column of text, whose Values then index it.
	Labels []string
	// Joined says that the column is from another file, whose first row was known at the bar with the time From.
	Joined bool
	From   int64
}

// Since returns the time of the first bar about which the column's file says anything.
func (c *Column) Since() int64 {
	if c.Joined {
		return c.From
	}
	return math.MinInt64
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
	part := *s
	part.Clock = s.slice(lo, hi)
	part.Places = cut(s.Places, lo, hi)
	part.Columns = slices.Clone(s.Columns)
	for _, column := range part.Numbers() {
		*column = cut(*column, lo, hi)
	}
	return &part
}

// Numbers lists every column of numbers, absent ones included, for work that treats them all alike.
func (s *Series) Numbers() []*[]float64 {
	columns := []*[]float64{&s.Open, &s.High, &s.Low, &s.Close, &s.Volume, &s.Price, &s.DollarVolume, &s.Bid, &s.Ask}
	for i := range s.Columns {
		columns = append(columns, &s.Columns[i].Values)
	}
	return columns
}

// Column returns the column of that name, or nil.
func (s *Series) Column(name string) *Column {
	if i := slices.IndexFunc(s.Columns, func(c Column) bool { return c.Name == name }); i >= 0 {
		return &s.Columns[i]
	}
	return nil
}

// HasNoRange reports whether a bar is known to have traded at one price only.
func (s *Series) HasNoRange(row int) bool {
	if s.High != nil && s.Low != nil {
		return s.High[row] == s.Low[row]
	}
	_, listed := slices.BinarySearch(s.NoRange, s.Time[row])
	return listed
}

// Prices returns the closes as the file wrote them.
func (s *Series) Prices() []float64 {
	if s.Price != nil {
		return s.Price
	}
	return s.Close
}

// cut slices a column that may be absent.
func cut[T float64 | Place](column []T, lo, hi int) []T {
	if column == nil {
		return nil
	}
	return column[lo:hi]
}
