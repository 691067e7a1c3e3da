package backtest

import (
	"qtrade/internal/metrics"
	"qtrade/internal/portfolio"
	"qtrade/internal/settings"
)

// desk fills the lanes that pay one rate. Those that are always long or short go through portfolio.Turns.
// Which way a lane is filled depends on that lane alone, so a batch changes no digit of it.
type desk struct {
	deskKey
	lanes   []lane
	roles   []role
	spans   []span
	stakes  []portfolio.Stake
	tracker *metrics.Tracker
	// watched lists the lanes that have more to do at a day's end, and recorded says whether any reports its trades.
	watched  []*lane
	recorded bool

	turns portfolio.Turns
	// words has each lane's sides as Turns takes them, and shorts each decider's.
	words, shorts []uint64
	// turned counts the reversals that each lane has not yet been told of.
	turned []int
	// careful lists the lanes that are filled one decision at a time, and kept how that left their stakes.
	careful []int
	kept    []portfolio.Stake
}

type deskKey struct {
	rate     float64
	twoSided bool
}

func deskOf(j job) deskKey { return deskKey{j.Cost(), j.Agent == settings.Classic} }

// span is some lanes in a row whose roles differ only in counting up through the explorers, as a sweep over epsilon does.
type span struct {
	role
	lanes int32
}

// fewFills is the size of slab below which a table of turns is not worth making.
const fewFills = 8

func (m *Market) newDesk(c *crew, jobs []job) (*desk, error) {
	n := len(jobs)
	d := &desk{
		deskKey: deskOf(jobs[0]), lanes: make([]lane, n), roles: make([]role, n),
		stakes: make([]portfolio.Stake, n), words: make([]uint64, n), turned: make([]int, n),
	}
	capitals := make([]float64, 2*n)
	for curve := range capitals {
		capitals[curve] = jobs[curve/2].Capital
	}
	d.tracker = m.track(capitals...)
	for i, j := range jobs {
		d.stakes[i] = portfolio.NewStake(j.Capital)
		l := &d.lanes[i]
		*l = lane{
			holder:  holder{Stake: &d.stakes[i], tape: c.tape, rates: j.rates(), onTrade: j.Recorder.Trade},
			tallies: tallies{m.newTally(j.Run, d.tracker, 2*i), m.newTally(j.Run, d.tracker, 2*i+1)}, job: j,
		}
		if j.Curves || j.Detail || j.BorrowBps > 0 || j.Recorder.Position != nil {
			d.watched = append(d.watched, l)
		}
		d.recorded = d.recorded || l.onTrade != nil
		var err error
		if d.roles[i], l.trader, err = c.hire(j.Run); err != nil {
			return nil, err
		}
		d.addToSpans(d.roles[i])
	}
	return d, nil
}

func (d *desk) addToSpans(r role) {
	if len(d.spans) > 0 {
		if last := &d.spans[len(d.spans)-1]; r == (role{last.greedy, last.explore + last.lanes, last.random}) {
			last.lanes++
			return
		}
	}
	d.spans = append(d.spans, span{r, 1})
}

// lane returns a lane, brought up to date with what Turns has done to its stake.
func (d *desk) lane(i int) *lane {
	l, turned := &d.lanes[i], d.turned[i]
	l.side, d.turned[i] = l.side*(1-turned&1*2), 0
	for account := range l.fills {
		if l.Accounts[account].Shares != 0 {
			l.fills[account] += turned
		}
	}
	return l
}

func (d *desk) trade(s *slab) {
	if !d.twoSided || s.fills < fewFills {
		for i := range d.lanes {
			d.lane(i).followSlab(s, d.roles[i])
		}
		return
	}
	prices, opening := s.priceRange(s.start, s.decisions), d.lanes[0].side == 0
	d.careful, d.kept = portfolio.NewMargin(prices.low, prices.high, d.rate).Failures(d.careful[:0], d.stakes), d.kept[:0]
	for _, i := range d.careful {
		d.lane(i).followSlab(s, d.roles[i])
		d.kept = append(d.kept, d.stakes[i])
	}
	if opening || d.recorded {
		d.prepare(s)
	}
	d.turn(s, opening)
	for k, i := range d.careful {
		d.stakes[i], d.turned[i] = d.kept[k], 0
	}
}

// prepare does for the other lanes what Turns cannot: it opens a position, and reports single trades.
func (d *desk) prepare(s *slab) {
	careful := d.careful
	for i := range d.lanes {
		if len(careful) > 0 && careful[0] == i {
			careful = careful[1:]
			continue
		}
		l := d.lane(i)
		if l.side == 0 {
			l.follow(s.start, sideAt(d.roles[i].short(s.word(0)), 0, 0))
		}
		if l.onTrade != nil {
			stake, twin := d.stakes[i], l.holder
			twin.Stake = &stake
			twin.followSlab(s, d.roles[i])
		}
	}
}

// turn applies a slab to every stake. Lanes that are opening have already taken the side of its first decision.
func (d *desk) turn(s *slab, opening bool) {
	if d.shorts == nil {
		d.shorts = make([]uint64, s.width)
	}
	// The top bit of each word carries the side held from one to the next.
	shorts := d.shorts
	for k, answer := range s.word(0) {
		if shorts[k] = s.earlier[k] << 63; opening {
			shorts[k] = answer.short << 63
		}
	}
	for done := 0; done < s.fills; done += portfolio.WordFills {
		count := min(portfolio.WordFills, s.fills-done)
		spare := uint(64-count) % 64
		for k, answer := range s.word(done) {
			shorts[k] = uint64(int64(answer.short<<spare)>>((spare-1)%64)) | shorts[k]>>63
		}
		cast(d.words, d.spans, shorts)
		d.turns.Apply(d.stakes, d.words, d.turned, s.prices[s.fillBar(s.start+done):][:count], d.rate)
	}
}

// cast gives each lane its word. Apart from the loops around it, it keeps its few values in registers.
//
//go:noinline
func cast(words []uint64, spans []span, shorts []uint64) {
	for _, s := range spans {
		greedy, random, explorers := shorts[s.greedy], shorts[s.random], shorts[s.explore:s.explore+s.lanes]
		these := words[:len(explorers)]
		for i, explore := range explorers {
			these[i] = choose(greedy, explore, random)
		}
		words = words[len(explorers):]
	}
}
