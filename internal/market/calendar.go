package market

import (
	"slices"
	"time"
)

// PeriodsPerYear infers the returns in a year from the dates that traded: 12 or 52 for monthly or weekly
// bars, else 252, 312 or 365 where five, six or seven days of the week trade in most weeks.
func PeriodsPerYear(dates []Date) float64 {
	if len(dates) < 2 {
		return 252
	}
	gaps := make([]Date, len(dates)-1)
	for i := range gaps {
		gaps[i] = dates[i+1] - dates[i]
	}
	slices.Sort(gaps)
	switch typical := gaps[(len(gaps)-1)/2]; {
	case typical >= 25:
		return 12
	case typical >= 5:
		return 52
	}
	var traded, passed [7]int
	for _, date := range dates {
		traded[date.Weekday()]++
	}
	for date := dates[0]; date <= dates[len(dates)-1]; date++ {
		passed[date.Weekday()]++
	}
	open := 0
	for day := time.Sunday; day <= time.Saturday; day++ {
		// A weekday that a short sample never reaches is taken to trade.
		if 2*traded[day] > passed[day] || passed[day] == 0 && day != time.Saturday && day != time.Sunday {
			open++
		}
	}
	switch open {
	case 7:
		return 365
	case 6:
		return 312
	}
	return 252
}

// IsCommonHoliday reports whether a date is New Year's Day, Good Friday or Christmas Day, on which
// nearly every Western exchange is shut.
func IsCommonHoliday(d Date) bool {
	year, month, day := d.Time().Date()
	return month == time.January && day == 1 || month == time.December && day == 25 || d == easter(year)-2
}

// easter is Gauss's rule for the Gregorian calendar, in Lichtenberg's form.
func easter(year int) Date {
	century, cycle := year/100, year%19
	moon := (19*cycle + 15 + (3*century+3)/4 - (8*century+13)/25) % 30
	fullMoon := NewDate(year, time.March, 21+moon-(moon+cycle/11)/29)
	return fullMoon + 7 - Date(fullMoon.Weekday())
}
