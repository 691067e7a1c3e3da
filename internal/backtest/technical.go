package backtest

import (
	"context"
	"fmt"
	"math"

	"qtrade/internal/portfolio"
	"qtrade/internal/settings"
)

// lane is one technical run among those that are stepped through the bars together.
type lane struct {
	holder
	tallies tallies
	job     job
	trader  *trader
}

// slabWords bounds the decisions that are made before they are filled.
const slabWords = 32

func (m *Market) runTechnical(ctx context.Context, jobs []job) error {
	shared := jobs[0].Run
	t := m.newTape(0, shared)
	if t.decisions == 0 {
		return tooFewBars(t.series.Symbol, shared)
	}
	crew := newCrew(t)
	var desks []*desk
	for _, group := range groupBy(jobs, deskOf) {
		d, err := m.newDesk(crew, group)
		if err != nil {
			return err
		}
		desks = append(desks, d)
	}
	work := newSlab(crew)
	next, pollsters := 0, newPollsters(desks)
	decide := func(end int) {
		work.decide(crew, next, end)
		for _, p := range pollsters {
			p.count(work)
		}
	}
	for day := m.firstDay; day <= m.lastDay; day++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		bar, _ := m.names[0].row(day)
		for end := t.filledBy(bar); next < end; next += work.decisions {
			decide(end)
			if closingFill(&shared.Settings) && t.fillBar(next+work.decisions-1) == bar {
				work.fills--
			}
			for _, d := range desks {
				d.trade(work)
			}
		}
		for _, d := range desks {
			for i := range d.lanes {
				m.endDay(&d.lanes[i], day, bar)
			}
		}
	}
	// The last decisions have no fill, and still count for the record and the model.
	for ; next < t.decisions; next += work.decisions {
		decide(t.decisions)
	}
	for _, d := range desks {
		for i := range d.lanes {
			m.finishLane(&d.lanes[i])
		}
	}
	return nil
}

func tooFewBars(who string, r *Run) error {
	return ShortError{fmt.Errorf("%s has too few bars: the first decision needs %d, and its fill one more", who, r.Lookback+1)}
}

func (m *Market) endDay(l *lane, day, bar int) {
	price, r := l.tape.series.Close[bar], l.job.Run
	held := [2]float64{math.Abs(l.Accounts[0].Shares * price), math.Abs(l.Accounts[1].Shares * price)}
	if r.FlatOvernight {
		l.take(bar, 0, price)
	}
	for account := range l.Accounts {
		t, p := &l.tallies[account], &l.Accounts[account]
		if p.Equity(price) <= broke {
			l.fill(account, bar, 0, price)
		}
		if point := m.point(day); point > 0 {
			t.mark(p.Equity(price), held[account], l.Traded(account), m.benchmark.returns[point])
		}
		if t.ruined {
			*p = portfolio.Position{}
		}
	}
	if net := &l.Accounts[portfolio.Net]; r.BorrowBps > 0 {
		net.Cash -= m.borrow(&l.tallies[portfolio.Net], r, day, -net.Shares*price)
	}
	if r.Recorder.Position != nil {
		l.report(&r.Recorder, bar, m.days[day])
	}
}

func (m *Market) finishLane(l *lane) {
	for account := range l.tallies {
		l.tallies[account].fills = l.fills[account]
	}
	m.settle(l.job, &l.tallies)
	if result := l.job.result; l.job.Detail {
		result.Model = &Model{Strategy: settings.Technical, Learners: []Learner{l.trader.Learner}}
		result.Checkpoint = new(Checkpoint)
		result.Checkpoint.addTrader(l.trader)
		result.targets = []Target{l.trader.target(1)}
	}
}
