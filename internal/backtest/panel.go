package backtest

import (
	"slices"

	"qtrade/internal/market"
)

// panel lines symbols up on the trading days: the dates with a bar for at least half of the symbols
// whose data spans them. That rule also keeps its size within twice the number of rows.
type panel struct {
	days  []market.Date
	clock market.Clock
	names []listing
	// strays counts the rows on other dates.
	strays int
}

// listing places one symbol's rows on the trading days from first to last.
type listing struct {
	first, last int
	// rows holds each day's last row or, for a day with no bar, the complement of the latest such row.
	// It is nil if the rows simply count up from 0.
	rows    []int32
	members market.Spells
}

// row returns the symbol's latest row on a trading day at or after its first, and whether it is of that day.
func (l *listing) row(day int) (row int, present bool) {
	row = min(day, l.last) - l.first
	if l.rows != nil {
		if row = int(l.rows[row]); row < 0 {
			return ^row, false
		}
	}
	return row, day <= l.last
}

// bar returns the symbol's last row of any day, if it has one.
func (l *listing) bar(day int) (row int, present bool) {
	if day < l.first || day > l.last {
		return 0, false
	}
	return l.row(day)
}

// eachDay visits the dates of a series with the last row of each.
func eachDay(s *market.Series, visit func(date market.Date, last int)) {
	if s.DatesOnly && len(s.Offsets) == 0 {
		for row, wall := range s.Time {
			visit(market.DateOf(wall), row)
		}
		return
	}
	dates, last := s.Days()
	for i, date := range dates {
		visit(date, last[i])
	}
}

func newPanel(series []*market.Series, members market.Members) *panel {
	earliest, latest := market.Latest, market.Earliest
	for _, s := range series {
		earliest, latest = min(earliest, s.Date(0)), max(latest, s.Date(s.Len()-1))
	}
	// Symbols with the same stamps, as most of an index has, are counted and placed once.
	twin, copies := make([]int, len(series)), make([]int32, len(series))
	for i, s := range series {
		if twin[i] = i; i > 0 && slices.Equal(s.Time, series[i-1].Time) && slices.Equal(s.Offsets, series[i-1].Offsets) {
			twin[i] = twin[i-1]
		}
		copies[twin[i]]++
	}
	bars, spanChange := make([]int32, latest-earliest+1), make([]int32, latest-earliest+2)
	for i, s := range series {
		if n := copies[i]; n > 0 {
			eachDay(s, func(date market.Date, _ int) { bars[date-earliest] += n })
			spanChange[s.Date(0)-earliest] += n
			spanChange[s.Date(s.Len()-1)-earliest+1] -= n
		}
	}
	p := &panel{clock: market.Clock{DatesOnly: true}, names: make([]listing, len(series))}
	dayOf := make([]int32, len(bars))
	var spanning int32
	for i, count := range bars {
		spanning += spanChange[i]
		if dayOf[i] = -1; count > 0 && 2*count >= spanning {
			dayOf[i], p.days = int32(len(p.days)), append(p.days, earliest+market.Date(i))
			p.clock.Time = append(p.clock.Time, p.days[dayOf[i]].Start())
		}
	}
	for i, s := range series {
		if copies[i] > 0 {
			strays := p.names[i].place(s, dayOf, earliest)
			p.strays += strays * int(copies[i])
		}
		p.names[i] = p.names[twin[i]]
		p.names[i].members = members.Of(s.Symbol)
	}
	return p
}

func (l *listing) place(s *market.Series, dayOf []int32, earliest market.Date) (strays int) {
	l.first, l.last = len(dayOf), -1
	previous, plain := -1, true
	eachDay(s, func(date market.Date, row int) {
		day := int(dayOf[date-earliest])
		if day < 0 {
			strays, previous = strays+row-previous, row
			return
		}
		l.first = min(l.first, day)
		if plain && (row != day-l.first || l.last >= 0 && day != l.last+1) {
			plain = false
			for early := range max(l.last+1-l.first, 0) {
				l.rows = append(l.rows, int32(early))
			}
		}
		if !plain {
			for held := len(l.rows) - 1; len(l.rows) < day-l.first; {
				l.rows = append(l.rows, ^l.rows[held])
			}
			l.rows = append(l.rows, int32(row))
		}
		l.last, previous = day, row
	})
	return strays
}

// roster steps through the days, keeping the names whose data spans each, so that a sparse panel costs no more than its rows.
type roster struct {
	names   []listing
	waiting []int32
	active  []int32
}

func (p *panel) roster() *roster {
	r := &roster{names: p.names, waiting: make([]int32, len(p.names))}
	for i := range r.waiting {
		r.waiting[i] = int32(i)
	}
	slices.SortStableFunc(r.waiting, func(a, b int32) int { return p.names[a].first - p.names[b].first })
	return r
}

// between returns the names whose data reaches into some days. Days must be asked for in order.
func (r *roster) between(from, day int) []int32 {
	for ; len(r.waiting) > 0 && r.names[r.waiting[0]].first <= day; r.waiting = r.waiting[1:] {
		r.active = append(r.active, r.waiting[0])
	}
	r.active = slices.DeleteFunc(r.active, func(name int32) bool { return r.names[name].last < max(from, 0) })
	return r.active
}
