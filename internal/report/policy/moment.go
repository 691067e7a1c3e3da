package policy

import (
	"strings"
	"time"

	"qtrade/internal/settings"
)

// Moment is a time as a user gives it. A date alone stands for the whole day.
type Moment struct {
	text string
	// start and end are instants if the time has an offset, and otherwise wall-clock times read as UTC.
	start, end time.Time
	zoned      bool
}

// ParseMoment reads a date, with or without a time and an offset.
func ParseMoment(text string) (Moment, error) {
	iso := strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	if day, err := time.Parse(time.DateOnly, iso); err == nil {
		return Moment{text, day, day.Add(24 * time.Hour), false}, nil
	}
	for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05"} {
		for _, zone := range []string{"", "Z07:00"} {
			if start, err := time.Parse(layout+zone, iso); err == nil {
				return Moment{text, start, start.Add(time.Nanosecond), zone != ""}, nil
			}
		}
	}
	return Moment{}, settings.Usagef("--at: %q is not a time such as 2020-03-09 or 2020-03-09T15:30", text)
}

// read returns the time of a saved run's timestamp, to be compared with the moment's.
func (m Moment) read(stamp string) time.Time {
	if len(stamp) <= len(time.DateOnly) {
		stamp += "T00:00:00Z"
	} else if !strings.ContainsAny(stamp[len(time.DateOnly):], "Z+-") {
		stamp += "Z"
	}
	t, _ := time.Parse(time.RFC3339Nano, stamp) // a damaged stamp comes before everything, and so is passed over
	if _, offset := t.Zone(); !m.zoned {
		return t.Add(time.Duration(offset) * time.Second)
	}
	return t
}

func (m Moment) reaches(stamp string) bool { return m.read(stamp).Before(m.end) }
