package strategy

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"qtrade/internal/backtest"
	"qtrade/internal/market"
	"qtrade/internal/qlearn"
	"qtrade/internal/settings"
	"qtrade/internal/state"
)

var meanRevKind = backtest.Kind{
	Name: settings.MeanRev,
	New: func(m *backtest.Market, r *backtest.Run) (backtest.Strategy, error) {
		ranking, err := newRanking(m, r, r.Agent.Kind().ReadsFeatures)
		if err != nil {
			return nil, err
		}
		return newMeanRev(m, r, ranking)
	},
	DailyBars: true, WholeDays: true, Baselines: agentBaselines,
	Review: reviewMeanRev, Uses: meanRevUses, DescribeState: describeExtreme,
	Batch: batchMeanRev, Weight: meanRevWeight,
}

// meanRev picks the losers and winners at each period's end, and holds what its agent wants of them until the next.
type meanRev struct {
	market *backtest.Market
	run    *backtest.Run
	agent  *crossSectionAgent
	*ranking
	// actions has an entry for each pick of each period.
	actions [][]qlearn.Action
	// These count the periods that have been decided, ordered and learned from.
	decided, ordered, learned int
	policies                  []backtest.DatedPolicy

	weights []float64
	held    []backtest.Order
}

func newMeanRev(m *backtest.Market, r *backtest.Run, ranking *ranking) (*meanRev, error) {
	periods := ranking.periods
	agent, err := newCrossSectionAgent(m, r, ranking.coder)
	if err != nil {
		return nil, err
	}
	s := &meanRev{market: m, run: r, agent: agent, ranking: ranking, actions: make([][]qlearn.Action, len(periods))}
	for i := range periods {
		unknown := func(action qlearn.Action) bool { return int(action) >= len(agent.Positions()) }
		if slices.ContainsFunc(periods[i].forced, unknown) {
			return nil, backtest.ErrDamagedCheckpoint
		}
	}
	return s, nil
}

func (s *meanRev) Decide(past *backtest.View, out *backtest.Targets) error {
	for ; s.decided < len(s.periods) && s.periods[s.decided].day <= past.Day; s.decided++ {
		s.learnUntil(s.periods[s.decided].day)
		s.decide(s.decided)
	}
	// A period is ordered on the day of its fill, which shows the picks that have no bar and must be dropped.
	for ; s.ordered < s.decided && s.periods[s.ordered].fillDay <= past.Day; s.ordered++ {
		p := &s.periods[s.ordered]
		out.ClearAt(p.day)
		isFlat := func(held backtest.Order) bool { return held.Weight == 0 }
		out.SetEachAt(p.day, slices.DeleteFunc(s.portfolio(s.ordered, true), isFlat))
	}
	return nil
}

// learnUntil learns the rewards that are known by a day's close.
func (s *meanRev) learnUntil(day int) {
	for ; s.learned < s.decided && s.periods[s.learned].knownDay <= day; s.learned++ {
		s.agent.learn(&s.periods[s.learned], s.actions[s.learned])
	}
}

func (s *meanRev) decide(number int) {
	p := &s.periods[number]
	s.actions[number] = p.forced
	if p.forced == nil {
		s.actions[number] = make([]qlearn.Action, len(p.picks))
		policy, decisions := s.agent.choose(p, s.actions[number])
		if (s.run.Tables || s.run.Detail) && len(p.picks) > 0 {
			s.policies = append(s.policies, backtest.DatedPolicy{Date: s.market.Days[p.day], Policy: policy})
		}
		s.record(number, decisions)
	}
	s.agent.hold(p, s.actions[number])
}

func (s *meanRev) record(number int, decisions []backtest.Decision) {
	if len(decisions) == 0 {
		return
	}
	for i, weight := range s.weigh(number, false) {
		decisions[i].Target = s.run.Limits().Apply(weight)
		s.run.Recorder.Decision(&decisions[i])
	}
}

func (s *meanRev) Finish(result *backtest.Result) error {
	result.Policies = s.policies
	if !s.run.Detail {
		return nil
	}
	m := s.market
	s.learnUntil(m.LastDay)
	if last := len(s.periods) - 1; last >= 0 {
		result.Targets = s.targets(last)
		result.Decided = m.Days[s.periods[last].day]
	}
	learner, err := s.agent.Save()
	if err != nil {
		return err
	}
	result.Model.Learners = []backtest.Learner{learner}
	return s.saveIn(result.Checkpoint)
}

func (s *meanRev) targets(number int) (targets []backtest.Target) {
	m, p := s.market, &s.periods[number]
	// A pick keeps its own action even if the sizing gives it no weight.
	actions := map[int32]qlearn.Action{}
	for i, k := range p.picks {
		actions[k.symbol] = qlearn.ActionOf(s.agent.Positions()[s.actions[number][i]])
	}
	for _, held := range s.portfolio(number, false) {
		series := m.Series[held.Symbol]
		row, _ := m.Row(int(held.Symbol), p.day)
		target := backtest.Target{
			At: backtest.Moment{Clock: &m.Timeline.Clock, Row: p.day}, Symbol: series.Symbol,
			Action: qlearn.ActionOf(held.Weight), Weight: s.run.Limits().Apply(held.Weight), Close: series.Close[row],
		}
		if s.run.HoldFor == 1 {
			target.Action = actions[held.Symbol]
		}
		targets = append(targets, target)
	}
	return targets
}

// meanRevTiming is what runs must agree on to share their periods.
type meanRevTiming struct {
	fill           settings.Fill
	delay, holdFor int
	sizeBy         string
	sizesByBeta    bool
	quantile       float64
	rebalance      settings.Rebalance
	// ranks has --rank-by in place of the state.
	ranks, state stateKey
	decideLast   bool
	resume       *backtest.Checkpoint
}

func meanRevTimingOf(job backtest.Job) meanRevTiming {
	ranks := stateKey{state: job.RankBy, universe: job.Universe, set: job.Set}
	return meanRevTiming{
		fill: job.Fill, delay: job.Delay, holdFor: job.HoldFor,
		sizeBy: job.SizeBy, sizesByBeta: job.Sizing == settings.BetaSizing,
		quantile: job.Quantile, rebalance: job.Rebalance, ranks: ranks, state: stateKeyOf(job.Run),
		decideLast: job.DecideLast, resume: job.Resume,
	}
}

// batchMeanRev ranks the symbols once for all the runs that would rank them alike.
func batchMeanRev(ctx context.Context, m *backtest.Market, jobs []backtest.Job) error {
	for _, group := range backtest.GroupBy(jobs, meanRevTimingOf) {
		readsFeatures := func(job backtest.Job) bool { return job.Agent.Kind().ReadsFeatures }
		ranking, err := newRanking(m, group[0].Run, slices.ContainsFunc(group, readsFeatures))
		if err != nil {
			return err
		}
		for together := range slices.Chunk(group, meanRevsTogether) {
			if err := tradeMeanRevs(ctx, m, together, ranking); err != nil {
				return err
			}
		}
	}
	return nil
}

// meanRevsTogether is few enough runs for their holdings to stay in the processor's cache.
const meanRevsTogether = 8

func tradeMeanRevs(ctx context.Context, m *backtest.Market, jobs []backtest.Job, ranking *ranking) (err error) {
	strategies := make([]backtest.Strategy, len(jobs))
	for i, job := range jobs {
		if strategies[i], err = newMeanRev(m, job.Run, ranking); err != nil {
			return err
		}
	}
	return m.Trade(ctx, jobs, strategies)
}

func meanRevWeight(r *backtest.Run) int {
	if r.Agent.Kind().ReadsFeatures {
		return backtest.BatchSize / 4
	}
	return 4
}

func describeExtreme(_ *settings.Settings, learner *backtest.Learner, number int) string {
	name := state.ExtremeNames[number%len(state.ExtremeNames)]
	if learner.Parts == nil {
		return name
	}
	return name + "; " + learner.Parts.Describe(number/len(state.ExtremeNames))
}

func reviewMeanRev(m *backtest.Market, s *settings.Settings) error {
	if len(m.Series) < 2 {
		return fmt.Errorf("meanrev ranks symbols against each other, and the data has only %s", m.Series[0].Symbol)
	}
	if s.RankBy == "" {
		return nil
	}
	return reviewRanks(m, s)
}

// meanRevUses reports whether a move falls between the look-back and the exit of a decision
// at which the symbol is a member.
func meanRevUses(m *backtest.Market, s *settings.Settings) func(string, market.Date) bool {
	ends := m.PeriodEnds(s.Rebalance, true)
	firstRead := m.FirstRowsRead(s)
	return func(symbol string, date market.Date) bool {
		members := m.Members.Of(symbol)
		if number, _ := m.Find(symbol); s.RankBy+s.State+s.Universe != "" && date <= m.Days[m.FirstDay] &&
			firstRead[number] < m.Series[number].Search(date) && members.Contain(m.Days[m.FirstDay]) {
			return true
		}
		for i := max(sort.SearchInts(ends, m.FirstDay), 1); i < len(ends); i++ {
			exit := min(ends[min(i+s.HoldFor, len(ends)-1)]+s.Lag(), m.LastDay)
			if m.Days[ends[i-1]] < date && date <= m.Days[exit] && members.Contain(m.Days[ends[i]]) {
				return true
			}
		}
		return m.Days[m.FirstDay] < date && date <= m.Days[m.LastDay] && members.Contain(date)
	}
}
