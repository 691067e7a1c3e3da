package backtest

import (
	"cmp"
	"context"

	"qtrade/internal/parallel"
	"qtrade/internal/settings"
)

// trader is a strategy, with what it sees and the engine that takes its orders.
type trader struct {
	strategy Strategy
	view     View
	targets  Targets
	engine   *Engine
}

// Trade does some runs, each with its own strategy. They share nothing, but go through the days side by side,
// so that a day's prices are fetched from memory once.
func (m *Market) Trade(ctx context.Context, jobs []Job, strategies []Strategy) error {
	curves := m.NewEngines(jobs)
	traders := make([]*trader, len(jobs))
	for i, engine := range curves.Engines {
		traders[i] = m.newTrader(engine, strategies[i])
	}
	trade := m.tradeInStep
	if len(jobs) == 1 && m.Workers != 1 && len(m.Series) > 1 && !m.Kind.SubAccounts && !jobs[0].WantsDetails() {
		trade = m.tradeBehind
	}
	if err := trade(ctx, traders, curves); err != nil {
		return err
	}
	for _, t := range traders {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := t.finish(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// daysTogether is how many days pass between looks at a context or a channel, which take longer than a day of one bar.
const daysTogether = 16

func (m *Market) tradeInStep(ctx context.Context, traders []*trader, curves *Curves) error {
	var today dayOrders
	for day := m.FirstDay; day <= m.LastDay; day++ {
		for _, t := range traders {
			if err := t.decideDay(day, &today); err != nil {
				return err
			}
			t.engine.tradeDay(day, &today)
		}
		curves.AddPoint(day)
		if day%daysTogether == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// tradeBehind is tradeInStep for one run, whose engine follows its strategy on another core.
// It can, because no decision depends on an account.
func (m *Market) tradeBehind(ctx context.Context, traders []*trader, curves *Curves) error {
	var (
		t       = traders[0]
		next    = m.FirstDay
		today   dayOrders
		failure error
	)
	decided := parallel.NewAhead(daysTogether, func(orders *dayOrders) bool {
		if next > m.LastDay || next%daysTogether == 0 && ctx.Err() != nil {
			return false
		}
		failure = t.decideDay(next, &today)
		next++
		// Memory that the other core has read is slow to write a little at a time.
		orders.orders = append(orders.orders[:0], today.orders...)
		return failure == nil
	})
	for day := m.FirstDay; ; day++ {
		orders := decided.Next()
		if orders == nil {
			break
		}
		t.engine.tradeDay(day, orders)
		curves.AddPoint(day)
	}
	decided.Stop()
	return cmp.Or(failure, ctx.Err())
}

func (m *Market) newTrader(e *Engine, strategy Strategy) *trader {
	first := m.Schedule(m.Timeline, &e.Settings).First
	t := &trader{strategy: strategy, engine: e, view: View{market: m, run: e.Run, Last: first - 1}}
	t.targets = Targets{view: &t.view, limits: e.Limits()}
	if !m.Kind.SubAccounts {
		t.targets.weightLimits = e.Limits()
	}
	if !e.Strategy.Is(settings.Learns) && (e.Detail || e.Recorder.Decision != nil) {
		standing := make([]Target, len(m.Series))
		t.targets.log = &orderLog{record: e.Recorder.Decision, standing: standing, result: e.Result}
	}
	return t
}

// decideDay asks the strategy for a day's decisions. They can come before its fills, on which none depends.
func (t *trader) decideDay(day int, today *dayOrders) error {
	today.orders = today.orders[:0]
	today.allocations = today.allocations[:0]
	t.targets.today = today
	m, view := t.view.market, &t.view
	first, last := view.Last+1, m.Timeline.LastStep(day)
	view.Day = day
	if m.Kind.WholeDays {
		view.First, view.Last = first, last
		return t.targets.ask(t.strategy)
	}
	if day == m.LastDay && !view.run.DecideLast {
		last--
	}
	for step := first; step <= last; step++ {
		view.First, view.Last = step, step
		if err := t.targets.ask(t.strategy); err != nil {
			return err
		}
	}
	return nil
}

func (t *trader) finish() error {
	m, e := t.view.market, t.engine
	e.Finish()
	if t.targets.log != nil {
		t.targets.log.finish()
	}
	if e.Detail {
		e.Result.Model = &Model{Strategy: e.Strategy, Learners: []Learner{}}
		e.Result.Checkpoint = m.newCheckpoint(e.Run)
	}
	if finisher, ok := t.strategy.(Finisher); ok {
		if err := finisher.Finish(e.Result); err != nil {
			return err
		}
	}
	if e.Detail {
		return m.keepForFormulas(e.Result.Checkpoint, e.Run)
	}
	return nil
}
