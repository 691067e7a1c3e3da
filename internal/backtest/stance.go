package backtest

import (
	"math/bits"

	"qtrade/internal/market"
	"qtrade/internal/portfolio"
)

// Stance counts a technical agent's decisions on one day. Follows went with the price's last move, and Fades against it.
type Stance struct {
	Date      market.Date `csv:"date"`
	Decisions int         `csv:"decisions"`
	Buys      int         `csv:"buys"`
	Sells     int         `csv:"sells"`
	Follows   int         `csv:"follows"`
	Fades     int         `csv:"fades"`
}

// pollster counts one run's decisions by day, a word of them at a time.
type pollster struct {
	role       role
	result     *Result
	rose, fell decider
	// dayEnd is the first decision after the latest stance's day.
	dayEnd int
}

// newPollsters returns one for each run that keeps its stances.
func newPollsters(desks []*desk) (list []*pollster) {
	for _, d := range desks {
		for i := range d.lanes {
			if l := &d.lanes[i]; l.job.Stances {
				list = append(list, &pollster{role: d.roles[i], result: l.job.result, rose: newFollower(l.tape.signs, +1), fell: newFollower(l.tape.signs, -1)})
			}
		}
	}
	return list
}

func (p *pollster) count(s *slab) {
	for done := 0; done < s.decisions; {
		first, skipped := s.start+done, done%portfolio.WordFills
		if first >= p.dayEnd {
			date := s.series.Date(s.first + first)
			p.result.Stances, p.dayEnd = append(p.result.Stances, Stance{Date: date}), s.series.Search(date+1)-s.first
		}
		n, answers := min(portfolio.WordFills-skipped, s.decisions-done, p.dayEnd-first), s.word(done)
		states := s.stretch(first, n)
		rose, _ := p.rose.decide(&states)
		fell, _ := p.fell.decide(&states)
		held := ^answers[p.role.greedy].flat >> skipped & (1<<n - 1)
		short := p.role.short(answers) >> skipped & held
		long, day := held&^short, &p.result.Stances[len(p.result.Stances)-1]
		day.Decisions += n
		day.Buys += bits.OnesCount64(long)
		day.Sells += bits.OnesCount64(short)
		day.Follows += bits.OnesCount64(long&rose | short&fell)
		day.Fades += bits.OnesCount64(long&fell | short&rose)
		done += n
	}
}
