package backtest

import (
	"math"
	"slices"

	"qtrade/internal/portfolio"
)

// sleeve is one agent of a team: its decisions, its account on paper, and its part of the real one.
type sleeve struct {
	trader      *trader
	sides       []sides
	paper, real holder
	stakes      [2]portfolio.Stake
	record      Record
	resumed     bool
	// on is the supervisor's latest word, and trading whether the fills have caught up with it.
	on, trading bool
	orders      []order
	// next is the first decision not yet filled, and bar the latest bar, which is today's if present.
	next, bar int
	present   bool
}

// order resizes or closes the real position at the fill of a decision.
type order struct {
	decision int
	on       bool
}

func (s *sleeve) open(t *tape, r *Run) {
	s.sides = make([]sides, (t.decisions+63)/64)
	s.stakes[0], s.record = portfolio.NewStake(r.Capital), Record{Equity: r.Capital, Band: noBand}
	s.paper = holder{Stake: &s.stakes[0], tape: t, rates: r.rates(), netOnly: true}
	s.real = holder{Stake: &s.stakes[1], tape: t, rates: r.rates(), onTrade: r.Recorder.Trade}
	if saved := r.resume.trader(t.series.Symbol); saved != nil && saved.Paper != nil {
		s.paper.Accounts[portfolio.Net], s.paper.side, s.record = saved.Paper.Position, saved.Paper.Side, saved.Paper.Record
		s.on, s.record.Returns = saved.Paper.On, slices.Clone(s.record.Returns)
		if s.resumed, s.next = true, t.filledBy(t.first+len(saved.Pending)); !r.FlatOvernight {
			s.next = min(s.next, len(saved.Pending)) // a fill at the saved last close is still due
		}
	}
}

func (s *sleeve) price() float64 { return s.paper.tape.series.Close[s.bar] }

// addHeld adds the size of the real position in each account.
func (s *sleeve) addHeld(held *[2]float64) {
	for account := range held {
		held[account] += math.Abs(s.real.Accounts[account].Shares * s.price())
	}
}

// fillBefore carries out the fills up to the day's last bar, but for a decision made at that very close,
// which waits for the supervisor.
func (s *sleeve) fillBefore(r *Run) {
	t, today := s.paper.tape, s.bar
	// A date on which few symbols traded has no mark, and must still end flat.
	for r.FlatOvernight && s.next < t.filledBy(today-1) && t.series.Date(t.fillBar(s.next)) < t.series.Date(today) {
		s.bar = t.series.Search(t.series.Date(t.fillBar(s.next))+1) - 1
		s.fillBefore(r)
		s.closeFlat()
	}
	s.bar = today
	end := min(t.filledBy(today), today-t.first)
	if closingFill(&r.Settings) {
		end = min(end, t.filledBy(today-1))
	}
	s.fill(end)
}

// closeFlat ends the day with no position, and gives up any fill that is due at this close.
func (s *sleeve) closeFlat() {
	s.next = max(s.next, s.paper.tape.filledBy(s.bar))
	s.paper.take(s.bar, 0, s.price())
	s.real.take(s.bar, 0, s.price())
}

func (s *sleeve) fill(end int) {
	for s.next < end {
		word, shift := s.sides[s.next/64], s.next%64
		word = sides{word.short >> shift, word.flat >> shift}
		count := min(end-s.next, 64-shift)
		if count < fewFills || len(s.orders) > 0 {
			s.fillNext(sideAt(word.short, word.flat, 0))
			continue
		}
		prices := s.paper.tape.priceRange(s.next, count)
		if s.paper.followWord(s.next, count, word, prices); s.trading {
			s.real.followWord(s.next, count, word, prices)
		}
		s.next += count
	}
}

// fillNext carries out one decision, with any word of the supervisor's that is due.
func (s *sleeve) fillNext(side int) {
	t := s.paper.tape
	s.paper.follow(s.next, side)
	ordered := false
	for ; len(s.orders) > 0 && s.orders[0].decision <= s.next; ordered = true {
		s.trading = s.orders[0].on
		s.orders = s.orders[:copy(s.orders, s.orders[1:])]
	}
	if !s.trading {
		side = 0
	}
	if bar := t.fillBar(s.next); ordered {
		s.real.take(bar, side, t.prices[bar])
	}
	if s.trading {
		s.real.follow(s.next, side)
	}
	s.next++
}

// switchTo attaches the supervisor's word to the decision made at today's last bar.
func (s *sleeve) switchTo(on bool) {
	if s.present && (on || s.on) {
		s.orders = append(s.orders, order{s.bar - s.paper.tape.first, on})
	}
	s.on = on
}

// strand closes the real position at the last close, on a day with no bar. It reports whether there was one.
func (s *sleeve) strand() bool {
	held := s.real.Accounts[portfolio.Net].Shares != 0
	s.real.take(s.bar, 0, s.price())
	s.trading, s.orders = false, s.orders[:0]
	return held
}
