package backtest

import (
	"qtrade/internal/portfolio"
	"qtrade/internal/settings"
)

// slab is some decisions of one day, made by every decider and not yet filled.
type slab struct {
	*tape
	start, decisions, fills int
	// answers has width entries for each portfolio.WordFills decisions.
	answers []sides
	width   int
	// earlier has each decider's answer to the decision before the slab, in its lowest bit.
	earlier []uint64
}

func newSlab(c *crew) *slab {
	width := len(c.deciders)
	return &slab{tape: c.tape, width: width, answers: make([]sides, slabWords*width), earlier: make([]uint64, width)}
}

func (s *slab) decide(c *crew, start, end int) {
	if last := s.decisions - 1; last >= 0 {
		for k, answer := range s.word(last) {
			s.earlier[k] = answer.short >> (last % portfolio.WordFills)
		}
	}
	s.start, s.decisions = start, min(end-start, slabWords*portfolio.WordFills)
	s.fills = s.decisions
	for done := 0; done < s.decisions; done += portfolio.WordFills {
		c.decide(start+done, min(portfolio.WordFills, s.decisions-done), s.word(done))
	}
}

// word returns the answers that hold the slab's ith decision.
func (s *slab) word(i int) []sides { return s.answers[i/portfolio.WordFills*s.width:][:s.width] }

// desk fills the lanes that pay one rate. Those that are always long or short go through portfolio.Turns.
// Which way a lane is filled depends on that lane alone, so a batch changes no digit of it.
type desk struct {
	deskKey
	lanes  []lane
	roles  []role
	stakes []portfolio.Stake
	// words has each lane's sides as portfolio.Turns takes them, and shorts each decider's.
	words, shorts []uint64
	changes       []int
	turns         *portfolio.Turns
	careful       []carefulLane
}

type deskKey struct {
	rate     float64
	twoSided bool
}

func deskOf(j job) deskKey { return deskKey{j.Cost(), j.Agent == settings.Classic} }

// carefulLane is a lane that was filled one decision at a time, and how that left it.
type carefulLane struct {
	index int
	stake portfolio.Stake
}

// fewFills is the size of slab below which a table of turns is not worth making.
const fewFills = 8

func (m *Market) newDesk(c *crew, jobs []job) (*desk, error) {
	d := &desk{
		deskKey: deskOf(jobs[0]), lanes: make([]lane, len(jobs)), roles: make([]role, len(jobs)),
		stakes: make([]portfolio.Stake, len(jobs)), words: make([]uint64, len(jobs)), changes: make([]int, len(jobs)),
	}
	for i, j := range jobs {
		d.stakes[i] = portfolio.NewStake(j.Capital)
		l := &d.lanes[i]
		*l = lane{holder: holder{Stake: &d.stakes[i], tape: c.tape, rates: j.rates(), onTrade: j.Recorder.Trade}, tallies: m.newTallies(j.Run), job: j}
		var err error
		if d.roles[i], l.trader, err = c.hire(j.Run); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *desk) trade(s *slab) {
	if !d.twoSided || s.fills < fewFills {
		for i := range d.lanes {
			d.lanes[i].followSlab(s, d.roles[i])
		}
		return
	}
	prices := s.priceRange(s.start, s.decisions)
	d.careful = d.careful[:0]
	opening := d.lanes[0].side == 0
	for i := range d.lanes {
		l := &d.lanes[i]
		if !l.Survives(prices.low, prices.high, d.rate) {
			l.followSlab(s, d.roles[i])
			d.careful = append(d.careful, carefulLane{i, d.stakes[i]})
			continue
		}
		if opening {
			l.follow(s.start, sideAt(d.roles[i].short(s.word(0)), 0, 0))
		}
		if l.onTrade != nil {
			// Turns does not see single trades, so a copy makes them for the record.
			stake, twin := d.stakes[i], l.holder
			twin.Stake = &stake
			twin.followSlab(s, d.roles[i])
		}
	}
	d.turn(s, opening)
	careful := d.careful
	for i := range d.lanes {
		if len(careful) > 0 && careful[0].index == i {
			d.stakes[i], careful = careful[0].stake, careful[1:]
			continue
		}
		l := &d.lanes[i]
		l.side = sideAt(d.words[i], 0, 63)
		for account := range l.fills {
			if l.Accounts[account].Shares != 0 {
				l.fills[account] += d.changes[i]
			}
		}
	}
}

// turn applies a slab to every stake. Lanes that are opening have already taken the side of its first decision.
func (d *desk) turn(s *slab, opening bool) {
	if d.turns == nil {
		d.turns, d.shorts = new(portfolio.Turns), make([]uint64, s.width)
	}
	clear(d.changes)
	// The top bit of each word carries the side held from one to the next.
	for k, answer := range s.word(0) {
		if d.shorts[k] = s.earlier[k] << 63; opening {
			d.shorts[k] = answer.short << 63
		}
	}
	for done := 0; done < s.fills; done += portfolio.WordFills {
		count := min(portfolio.WordFills, s.fills-done)
		spare := uint(64-count) % 64
		for k, answer := range s.word(done) {
			d.shorts[k] = uint64(int64(answer.short<<spare)>>((spare-1)%64)) | d.shorts[k]>>63
		}
		cast(d.words, d.roles, d.shorts)
		d.turns.Apply(d.stakes, d.words, d.changes, s.prices[s.fillBar(s.start+done):][:count], d.rate)
	}
}

// cast gives each role its word. Apart from the loops around it, it keeps its few values in registers.
//
//go:noinline
func cast(words []uint64, roles []role, shorts []uint64) {
	words = words[:len(roles)]
	for i := range roles {
		r := &roles[i]
		words[i] = choose(shorts[r.greedy], shorts[r.explore], shorts[r.random])
	}
}

func (h *holder) followSlab(s *slab, r role) {
	for done := 0; done < s.fills; done += portfolio.WordFills {
		answers := s.word(done)
		first, count := s.start+done, min(portfolio.WordFills, s.fills-done)
		h.followWord(first, count, sides{r.short(answers), answers[r.greedy].flat}, s.priceRange(first, count))
	}
	if s.fills < s.decisions {
		h.guard(s.fillBar(s.start + s.fills))
	}
}
