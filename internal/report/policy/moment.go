package policy

import (
	"strings"
	"time"

	"qtrade/internal/settings"
)

// Moment is a time as a user gives it. It stands for all of its last unit, such as a whole day or minute.
type Moment struct {
	text string
	// start and end are instants if the time has an offset, and otherwise wall-clock times read as UTC.
	start, end time.Time
	zoned      bool
}

// ParseMoment reads a date, with or without a time and an offset.
func ParseMoment(text string) (Moment, error) {
	iso := strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, form := range []struct {
		layout string
		unit   time.Duration
	}{{time.DateOnly, 24 * time.Hour}, {"2006-01-02T15:04", time.Minute}, {"2006-01-02T15:04:05", time.Second}} {
		for _, zone := range []string{"", "Z07:00"} {
			if start, err := time.Parse(form.layout+zone, iso); err == nil {
				if strings.Contains(iso, ".") {
					form.unit = time.Nanosecond
				}
				return Moment{text, start, start.Add(form.unit), zone != ""}, nil
			}
		}
	}
	return Moment{}, settings.Usagef("--at: %q is not a time such as 2020-03-09 or 2020-03-09T15:30", text)
}

// read returns the time of a saved run's timestamp, to be compared with the moment's.
func (m Moment) read(stamp string) time.Time {
	if t, err := time.Parse(time.RFC3339Nano, stamp); err == nil {
		if _, offset := t.Zone(); !m.zoned {
			return t.Add(time.Duration(offset) * time.Second)
		}
		return t
	}
	if len(stamp) == len(time.DateOnly) {
		stamp += "T00:00:00"
	}
	t, _ := time.Parse(time.RFC3339Nano, stamp+"Z") // a damaged stamp comes before everything, and so is passed over
	return t
}

func (m Moment) reaches(stamp string) bool { return m.read(stamp).Before(m.end) }
