package market

import (
	"math"
	"slices"
	"sort"
	"time"

	"qtrade/internal/vector"
)

// Offset says that from the instant From on, the wall clock is Seconds ahead of UTC.
type Offset struct {
	From    int64 `json:"from"`
	Seconds int32 `json:"seconds"`
}

// Clock is a column of timestamps, oldest first, and the wall clock they are read on.
type Clock struct {
	// Time is in nanoseconds from 1970 UTC. A stamp with no offset is stored as if it were UTC.
	Time []int64 `json:"time"`
	// Offsets is ordered by From, and the first also covers all earlier times.
	// It is empty where Time is already the wall clock.
	Offsets []Offset `json:"offsets,omitempty"`
	// DatesOnly marks daily or longer bars, which are stamped at midnight and printed as dates.
	DatesOnly bool `json:"dates_only,omitempty"`
	// DayEnd is the time of day at which a trading day ends, where that is not midnight.
	// Rows from then on belong to the next date.
	DayEnd time.Duration `json:"day_end,omitempty"`
}

// Len returns the number of rows.
func (c *Clock) Len() int { return len(c.Time) }

// HasSameRows reports whether another clock has the same times, and gives them the same dates.
func (c *Clock) HasSameRows(other *Clock) bool {
	return vector.Equal(c.Time, other.Time) && slices.Equal(c.Offsets, other.Offsets) && c.DayEnd == other.DayEnd
}

// Wall returns the wall-clock time of row i, as nanoseconds from midnight of 1970-01-01.
func (c *Clock) Wall(i int) int64 {
	return c.Time[i] + int64(c.offset(c.Time[i]))*int64(time.Second)
}

// Date returns the trading day that row i belongs to.
func (c *Clock) Date(i int) Date {
	if c.DayEnd > 0 {
		return DateOf(c.Wall(i)-int64(c.DayEnd)) + 1
	}
	return DateOf(c.Wall(i))
}

// Stamp returns row i's time in ISO 8601.
func (c *Clock) Stamp(i int) string { return string(c.AppendStamp(nil, i)) }

// AppendStamp appends row i's time in ISO 8601: with an offset only where the data had one.
func (c *Clock) AppendStamp(text []byte, i int) []byte {
	wall := time.Unix(0, c.Wall(i)).UTC()
	if c.DatesOnly {
		return wall.AppendFormat(text, time.DateOnly)
	}
	text = wall.AppendFormat(text, time.RFC3339Nano)
	if len(c.Offsets) == 0 {
		return text[:len(text)-1]
	}
	if seconds := c.offset(c.Time[i]); seconds != 0 {
		return wall.In(time.FixedZone("", int(seconds))).AppendFormat(text[:len(text)-1], "-07:00")
	}
	return text
}

// Search returns the first row dated on or after d, or Len if there is none.
func (c *Clock) Search(d Date) int {
	return sort.Search(c.Len(), func(i int) bool { return c.Date(i) >= d })
}

// Span returns the half-open range of rows dated from one date to another, both included.
func (c *Clock) Span(from, to Date) (lo, hi int) {
	if last := c.Len() - 1; last >= 0 && from <= c.Date(0) && c.Date(last) <= to {
		return 0, c.Len()
	}
	hi = sort.Search(c.Len(), func(i int) bool { return c.Date(i) > to })
	return min(c.Search(from), hi), hi
}

// Days lists the dates that have rows, and the last row of each.
func (c *Clock) Days() (dates []Date, last []int) {
	for start, usual := 0, 1; start < c.Len(); {
		date := c.Date(start)
		later := func(i int) bool { return i >= c.Len() || c.Date(i) > date }
		// Most days are as long as the one before. Otherwise, galloping costs a few looks.
		const daysAhead = 16
		vector.Prefetch(c.Time, start+daysAhead*usual)
		end := start + usual
		if !later(end) || usual > 1 && later(end-1) {
			step := 1
			for end = start + 1; !later(end + step - 1); step *= 2 {
				end += step
			}
			end += sort.Search(step-1, func(k int) bool { return later(end + k) })
		}
		dates = append(dates, date)
		last = append(last, end-1)
		usual = end - start
		start = end
	}
	return dates, last
}

func (c *Clock) slice(lo, hi int) Clock {
	part := *c
	part.Time = c.Time[lo:hi]
	return part
}

func (c *Clock) offset(instant int64) int32 {
	if len(c.Offsets) == 0 {
		return 0
	}
	return c.Offsets[max(c.offsetsBy(instant)-1, 0)].Seconds
}

// offsetsBy counts the offsets that have begun by an instant.
func (c *Clock) offsetsBy(instant int64) int {
	return sort.Search(len(c.Offsets), func(i int) bool { return c.Offsets[i].From > instant })
}

// NextOffset returns when the first offset after an instant begins, or the greatest of times if none does.
func (c *Clock) NextOffset(instant int64) int64 {
	if next := c.offsetsBy(instant); next < len(c.Offsets) {
		return c.Offsets[next].From
	}
	return math.MaxInt64
}
