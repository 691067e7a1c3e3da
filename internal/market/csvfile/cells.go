package csvfile

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"time"

	"qtrade/internal/market"
)

// appendNumber appends the shortest decimal that reads back as x, with an exponent only where x is vast or tiny.
func appendNumber(text []byte, x float64) []byte {
	// Most prices and sizes have few places. With 15 digits or fewer, only one decimal rounds to x.
	const places, scale = 6, 1_000_000
	if x > 0 && x < 1e9 {
		if units := int64(x*scale + 0.5); float64(units)/scale == x {
			text = strconv.AppendInt(text, units/scale, 10)
			return appendFraction(text, uint32(units%scale), places)
		}
	}
	if size := math.Abs(x); size != 0 && (size < 1e-12 || size >= 1e18) {
		return strconv.AppendFloat(text, x, 'e', -1, 64)
	}
	return strconv.AppendFloat(text, x, 'f', -1, 64)
}

// appendFraction appends a point and so many places, less the zeros at the end, or nothing for 0.
func appendFraction(text []byte, fraction uint32, places int) []byte {
	if fraction == 0 {
		return text
	}
	for ; fraction%10 == 0; places-- {
		fraction /= 10
	}
	point := len(text)
	text = append(text, ".000000000"...)[:point+1+places]
	for i := point + places; fraction > 0; i, fraction = i-1, fraction/10 {
		text[i] += byte(fraction % 10)
	}
	return text
}

// Stamper writes what Clock.AppendStamp does. Within a day, it changes only the time in the stamp before.
type Stamper struct {
	// stamp holds length bytes, for a whole second of the day that starts at the instant midnight.
	stamp            [32]byte
	length           int
	midnight, offset int64
	// It serves the instants of one clock from one up to another, between which that keeps its offset.
	clock       *market.Clock
	from, until int64
}

// Append appends the stamp of row i.
func (s *Stamper) Append(text []byte, clock *market.Clock, i int) []byte {
	instant := clock.Time[i]
	if clock != s.clock || instant < s.from || instant >= s.until {
		s.moveTo(clock, i)
	}
	start := len(text)
	text = slices.Grow(text, len(s.stamp))[:start+len(s.stamp)]
	*(*[len(s.stamp)]byte)(text[start:]) = s.stamp
	if clock.DatesOnly {
		return text[:start+s.length]
	}
	sinceMidnight := uint64(instant - s.midnight)
	seconds := uint32(sinceMidnight / uint64(time.Second))
	binary.LittleEndian.PutUint64(text[start+len("2006-01-02T"):], timeOfDay(seconds))
	if nanoseconds := uint32(sinceMidnight - uint64(seconds)*uint64(time.Second)); nanoseconds != 0 {
		text = appendFraction(text[:start+len(time.DateTime)], nanoseconds, 9)
		return append(text, s.stamp[len(time.DateTime):s.length]...)
	}
	return text[:start+s.length]
}

// moveTo makes the stamp serve row i.
func (s *Stamper) moveTo(clock *market.Clock, i int) {
	instant, wall := clock.Time[i], clock.Wall(i)
	midnight := instant - (wall - market.DateOf(wall).Start())
	isSame := s.clock != nil && midnight == s.midnight && wall-instant == s.offset &&
		clock.DatesOnly == s.clock.DatesOnly && (len(clock.Offsets) == 0) == (len(s.clock.Offsets) == 0)
	s.clock = clock
	s.midnight = midnight
	s.offset = wall - instant
	s.from = instant
	s.until = min(midnight+market.Day, clock.NextOffset(instant))
	if !isSame {
		s.setStamp(clock, i, uint32((instant-midnight)%int64(time.Second)))
	}
}

// setStamp keeps the stamp of row i, less its fraction of a second.
func (s *Stamper) setStamp(clock *market.Clock, i int, nanoseconds uint32) {
	whole := clock.AppendStamp(make([]byte, 0, 64), i)
	if !clock.DatesOnly {
		fraction := appendFraction(make([]byte, 0, 10), nanoseconds, 9)
		whole = slices.Delete(whole, len(time.DateTime), len(time.DateTime)+len(fraction))
	}
	s.length = copy(s.stamp[:], whole)
}

// timeOfDay returns the eight bytes of a time such as 15:04:05, with the first lowest.
func timeOfDay(seconds uint32) uint64 {
	minutes, hours := seconds/60, seconds/3600
	// The three numbers lie where their first digits go, and are parted into tens and ones together.
	parts := uint64(hours) | uint64(minutes-60*hours)<<24 | uint64(seconds-60*minutes)<<48
	tens := parts * 103 >> 10 & 0x000f00000f00000f
	const zeros = 0x30303a30303a3030 // 00:00:00
	return zeros | tens | (parts-10*tens)<<8
}
