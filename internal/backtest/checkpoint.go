package backtest

import (
	"errors"
	"slices"
	"sort"
	"strings"

	"qtrade/internal/market"
	"qtrade/internal/portfolio"
	"qtrade/internal/qlearn"
	"qtrade/internal/state"
)

// Checkpoint is what, besides its model, a run needs to go on with new bars as if it had never stopped:
// the decisions whose rewards were not yet known, and the last few bars.
type Checkpoint struct {
	// Tail and Traders are ordered by symbol.
	Tail    []*market.Series `json:"tail"`
	Traders []TraderPlace    `json:"traders,omitempty"`
	Periods []PendingPeriod  `json:"periods,omitempty"`
}

// TraderPlace is where one symbol's agent stopped.
type TraderPlace struct {
	Symbol string `json:"symbol"`
	// Time is that of its last bar, at which it has not decided.
	Time      int64            `json:"time"`
	Decisions int              `json:"decisions"`
	Pending   []qlearn.Action  `json:"pending"`
	Side      int              `json:"side"`
	Memory    *state.BarMemory `json:"memory,omitempty"`
	Paper     *PaperAccount    `json:"paper,omitempty"`
}

// PaperAccount is a supervised agent's trading on paper.
type PaperAccount struct {
	portfolio.Position
	Side   int    `json:"side"`
	Record Record `json:"record"`
}

// PendingPeriod is a decision of meanrev that has not been learned from.
type PendingPeriod struct {
	Date    market.Date              `json:"date"`
	Actions map[string]qlearn.Action `json:"actions"`
}

func (c *Checkpoint) trader(symbol string) *TraderPlace {
	if c == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(c.Traders, symbol, func(t TraderPlace, symbol string) int { return strings.Compare(t.Symbol, symbol) })
	if !found {
		return nil
	}
	return &c.Traders[i]
}

// firstBar returns the bar of the first pending decision in a series that holds the tail.
func (t *TraderPlace) firstBar(series *market.Series) int {
	last, _ := slices.BinarySearch(series.Time, t.Time)
	return last - len(t.Pending)
}

// addTrader keeps a trader's place, unless it never had a state.
func (c *Checkpoint) addTrader(a *trader) *TraderPlace {
	t := a.tape
	if t.last < 0 {
		return nil
	}
	c.Tail = append(c.Tail, t.series.Slice(max(t.last-a.pending()-t.signs.Lookback, 0), t.last+1))
	if t.first > t.last {
		return nil
	}
	place := TraderPlace{Symbol: t.series.Symbol, Time: t.series.Time[t.last], Decisions: a.offset + t.decisions, Side: a.held}
	for d := t.decisions - a.pending(); d < t.decisions; d++ {
		place.Pending = append(place.Pending, a.actions[d%pendingRing])
	}
	if a.features != nil {
		place.Memory = &a.memory
	}
	c.Traders = append(c.Traders, place)
	return &c.Traders[len(c.Traders)-1]
}

func (m *Market) meanRevCheckpoint(r *Run, pending []period, actions [][]qlearn.Action) *Checkpoint {
	c := new(Checkpoint)
	from := m.lastDay
	for i, p := range pending {
		from = min(from, p.day)
		c.Periods = append(c.Periods, PendingPeriod{m.days[p.day], map[string]qlearn.Action{}})
		for k := range p.picks {
			c.Periods[i].Actions[m.Series[p.picks[k].name].Symbol] = actions[i][k]
		}
	}
	// A pick's features reach back two periods.
	ends := m.periodEnds(r.Rebalance, true)
	from = ends[max(sort.SearchInts(ends, from)-2, 0)]
	for _, s := range m.Series {
		if lo, hi := s.Span(m.days[from], m.days[m.lastDay]); lo < hi {
			c.Tail = append(c.Tail, s.Slice(lo, hi))
		}
	}
	return c
}

// recall fills in the actions of a period that was decided before the checkpoint, and reports whether it was.
func (c *Checkpoint) recall(m *Market, p *period, actions []qlearn.Action) bool {
	if c == nil {
		return false
	}
	i := slices.IndexFunc(c.Periods, func(pending PendingPeriod) bool { return pending.Date == m.days[p.day] })
	for k := 0; i >= 0 && k < len(p.picks); k++ {
		actions[k] = c.Periods[i].Actions[m.Series[p.picks[k].name].Symbol]
	}
	return i >= 0
}

var errDamagedCheckpoint = errors.New("the saved run's checkpoint is damaged")

// check refuses a checkpoint that a run could not have written.
func (c *Checkpoint) check(r *Run) error {
	whole := len(c.Tail) > 0
	for i, s := range c.Tail {
		whole = whole && s != nil && s.Len() > 0 && len(s.Close) == s.Len() && slices.Min(s.Close) > 0 && slices.IsSorted(s.Time) &&
			(s.Open == nil || len(s.Open) == s.Len()) && (s.Volume == nil || len(s.Volume) == s.Len()) &&
			(i == 0 || c.Tail[i-1].Symbol < s.Symbol)
	}
	known := func(action qlearn.Action) bool { return action <= qlearn.Hold }
	for _, t := range c.Traders {
		if !whole {
			break
		}
		i, found := findSymbol(c.Tail, t.Symbol)
		whole = found && t.firstBar(c.Tail[i]) >= r.Lookback && len(t.Pending) <= min(r.Lag(), t.Decisions) && -1 <= t.Side && t.Side <= 1 &&
			(t.Paper == nil || noBand <= t.Paper.Record.Band && t.Paper.Record.Band < bands)
		for _, action := range t.Pending {
			whole = whole && known(action)
		}
	}
	for _, p := range c.Periods {
		for _, action := range p.Actions {
			whole = whole && known(action)
		}
	}
	if !whole {
		return errDamagedCheckpoint
	}
	return nil
}
