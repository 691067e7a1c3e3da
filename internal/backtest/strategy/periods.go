package strategy

import (
	"math"
	"sort"

	"qtrade/internal/backtest"
	"qtrade/internal/qlearn"
	"qtrade/internal/rng"
	"qtrade/internal/state"
)

// period is one decision of meanrev: the symbols picked at a day's close, and what they went on to earn.
// It depends on the data and the timing alone, so runs share it.
type period struct {
	// fillDay may be past the run's end. knownDay, the fill that ends its holding, is when the reward can be learned.
	day, fillDay, knownDay int
	// picks is ordered by symbol.
	picks []pick
	// midReturn is halfway between the mean returns of the losers and of the winners.
	midReturn float64
	// features has an entry for each pick, if any run reads them.
	features [][]float64
	// sizes has one under --size-by, and betas under --sizing beta.
	sizes, betas []float64
	// forced has the actions of a period that an earlier run decided.
	forced []qlearn.Action
}

type pick struct {
	symbol int32
	// state is loser or winner, and detail the state of the formulas of --state.
	state, detail int32
	// draw numbers the symbol's random draws, which so do not depend on the other symbols.
	draw uint64
	// filled says that the symbol can be traded at the fill. forwardReturn runs from there to knownDay, or is NaN.
	filled        bool
	forwardReturn float64
}

// number returns the pick's state as the learner has it.
func (k *pick) number() int { return int(k.detail)*len(state.ExtremeNames) + int(k.state) }

func newPick(m *backtest.Market, symbol int, extreme int32) pick {
	return pick{symbol: int32(symbol), state: extreme, draw: uint64(rng.Key(0).Named(m.Series[symbol].Symbol))}
}

// pickFeatures are what an agent that reads features sees of a pick: its state as -1 or +1, and its score
// and the return before, each in standard deviations of that day's eligible symbols.
var pickFeatures = []string{"winner", "score", "earlier_return"}

// ranking is all the periods of a run, and what a later run needs to go on picking.
type ranking struct {
	periods []period
	// coder is nil without --state.
	coder *pickCoder
	ranks *rankValues
}

// newRanking returns the periods that an earlier run left pending, and then those of the run.
func newRanking(m *backtest.Market, r *backtest.Run, withFeatures bool) (*ranking, error) {
	saved, err := savedState[meanRevPlace](r)
	if err != nil {
		return nil, err
	}
	coder, err := newPickCoder(m, r, saved.Coders)
	if err != nil {
		return nil, err
	}
	periods, err := saved.pendingPeriods(m, coder)
	if err != nil {
		return nil, err
	}
	ends := m.PeriodEnds(r.Rebalance, r.DecideLast)
	ranks, err := newRankValues(m, r, saved.Ranks)
	if err != nil {
		return nil, err
	}
	sizer, err := newSizer(m, r)
	if err != nil {
		return nil, err
	}
	// A period before the run is picked only for the coder to learn from.
	first := 0
	if coder == nil || r.Resume != nil {
		first = sort.SearchInts(ends, m.FirstDay)
	}
	if r.RankBy == "" {
		first = min(max(first, 1), len(ends))
	}
	picked, err := pickPeriods(m, r, ranks, ends, first, withFeatures && coder == nil)
	if err != nil {
		return nil, err
	}
	for _, p := range picked {
		if coder != nil {
			coder.code(&p)
		}
		if p.day >= m.FirstDay {
			sizer.measure(&p)
			periods = append(periods, p)
		}
	}
	if len(periods) == 0 && r.Resume == nil {
		return nil, backtest.Shortf("the run, from %v to %v, is too short for a %s decision, "+
			"which needs a whole period before it and a bar after it",
			m.Days[m.FirstDay], m.Days[m.LastDay], r.Rebalance)
	}
	schedule := m.Schedule(m.Timeline, &r.Settings)
	for i := range periods {
		p := &periods[i]
		p.fillDay = p.day + schedule.Lag
		p.knownDay = math.MaxInt
		if i+r.HoldFor < len(periods) {
			p.knownDay = periods[i+r.HoldFor].day + schedule.Lag
		}
		p.findReturns(m, schedule)
		p.findMidReturn()
	}
	return &ranking{periods, coder, ranks}, nil
}

func (p *period) findReturns(m *backtest.Market, schedule *backtest.Schedule) {
	for i := range p.picks {
		k := &p.picks[i]
		k.forwardReturn = math.NaN()
		if p.fillDay > schedule.Last {
			continue
		}
		// An order waits for a market that is closed, and is dropped for a symbol that is halted.
		day := p.fillDay
		for day < min(p.knownDay, schedule.Last) && m.IsMarketClosed(int(k.symbol), day) {
			day++
		}
		entry, present := schedule.Price(int(k.symbol), day)
		k.filled = day > p.fillDay || present || m.IsMarketClosed(int(k.symbol), day)
		if present && day < p.knownDay && p.knownDay <= schedule.Last {
			exit, _ := schedule.Price(int(k.symbol), p.knownDay)
			k.forwardReturn = exit/entry - 1
		}
	}
}

func (p *period) findMidReturn() {
	var means [len(state.ExtremeNames)]mean
	for _, k := range p.picks {
		if !math.IsNaN(k.forwardReturn) {
			means[k.state].add(k.forwardReturn)
		}
	}
	p.midReturn = (means[state.Loser].value() + means[state.Winner].value()) / 2
}
