package shuffle

import (
	"slices"

	"qtrade/internal/market"
)

// The kinds of bar, which are shuffled apart. Every daily bar opens its day.
const (
	opening = iota
	later
	kinds
)

// schedule is the moved bars of symbols that have the same ones, and so take the same order.
type schedule struct {
	symbols []int
	// bars lists those of each kind, counted from the first moved bar. slots gives the place of each among the
	// moments that any symbol has; it is not needed where there is one schedule.
	bars, slots [kinds][]int32
}

// clock returns the times of the moved bars, after that of the bar before them.
func (s *symbol) clock() *market.Clock { return &s.real.Slice(s.lo-1, s.hi).Clock }

func groupByClock(symbols []symbol) (schedules []schedule) {
	type outline struct{ bars, sum int64 }
	alike := map[outline][]int{}
	for i := range symbols {
		if symbols[i].lo == symbols[i].hi {
			continue
		}
		clock := symbols[i].clock()
		key := outline{bars: int64(clock.Len())}
		for _, t := range clock.Time {
			key.sum += t
		}
		found := slices.IndexFunc(alike[key], func(s int) bool {
			other := symbols[schedules[s].symbols[0]].clock()
			return slices.Equal(clock.Time, other.Time) && slices.Equal(clock.Offsets, other.Offsets)
		})
		if found < 0 {
			found = len(alike[key])
			alike[key] = append(alike[key], len(schedules))
			schedules = append(schedules, schedule{bars: splitByKind(clock)})
		}
		s := &schedules[alike[key][found]]
		s.symbols = append(s.symbols, i)
	}
	return schedules
}

func splitByKind(clock *market.Clock) (bars [kinds][]int32) {
	_, ends := clock.Days()
	bars[later] = make([]int32, 0, clock.Len()-len(ends))
	bar := 0
	for day, end := range ends {
		if day > 0 {
			bars[opening] = append(bars[opening], int32(bar))
			bar++
		}
		for ; bar < end; bar++ {
			bars[later] = append(bars[later], int32(bar))
		}
	}
	return bars
}

// assignSlots numbers the moments of each kind, and returns how many there are.
func assignSlots(schedules []schedule, symbols []symbol) (counts [kinds]int) {
	for kind := range counts {
		if len(schedules) == 1 {
			counts[kind] = len(schedules[0].bars[kind])
			continue
		}
		moments := make([][]int64, len(schedules))
		for i, s := range schedules {
			moments[i] = momentsOf(symbols[s.symbols[0]].clock(), kind, s.bars[kind])
		}
		all := union(moments)
		counts[kind] = len(all)
		for i := range schedules {
			slots, slot := make([]int32, len(moments[i])), 0
			for k, moment := range moments[i] {
				for all[slot] < moment {
					slot++
				}
				slots[k] = int32(slot)
			}
			schedules[i].slots[kind] = slots
		}
	}
	return counts
}

// momentsOf tells bars apart across symbols. Symbols open at different minutes, so an opening bar goes by its date.
func momentsOf(clock *market.Clock, kind int, bars []int32) []int64 {
	moments := make([]int64, len(bars))
	for i, bar := range bars {
		if kind == opening {
			moments[i] = int64(clock.Date(int(bar) + 1))
		} else {
			moments[i] = clock.Time[bar+1]
		}
	}
	return moments
}

// union merges ascending lists into one with no repeats.
func union(lists [][]int64) []int64 {
	switch len(lists) {
	case 0:
		return nil
	case 1:
		return lists[0]
	}
	a, b := union(lists[:len(lists)/2]), union(lists[len(lists)/2:])
	all := make([]int64, 0, max(len(a), len(b)))
	for len(a) > 0 && len(b) > 0 {
		least := min(a[0], b[0])
		all = append(all, least)
		if a[0] == least {
			a = a[1:]
		}
		if b[0] == least {
			b = b[1:]
		}
	}
	return append(append(all, a...), b...)
}
