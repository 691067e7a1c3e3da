package strategy

import (
	"encoding/json"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/settings"
	"qtrade/internal/vector"
)

var multiAgentKind = backtest.Kind{
	Name:        settings.MultiAgent,
	New:         func(m *backtest.Market, r *backtest.Run) (backtest.Strategy, error) { return newMultiAgent(m, r) },
	ReadsVolume: true, WholeDays: true, SubAccounts: true, Baselines: []backtest.Baseline{backtest.AllOn},
	Review: reviewVolume, DescribeState: describeSigns,
	Batch: batchMultiAgent, Weight: multiAgentWeight,
}

// multiAgent has an agent for each symbol, which always trades on paper. At each day's end a supervisor
// looks at their records, and shares the equity equally among those that it switches on.
type multiAgent struct {
	market     *backtest.Market
	run        *backtest.Run
	saved      *agentPlaces
	supervisor *Supervisor
	agents     []supervised
	// weights is those of every agent's path.
	weights []float64
	// reviews has an entry for each day of the run, once the agents have traded on paper.
	reviews []dayReview
	// on lists the agents that are on today, and onLately those that are or were.
	on, onLately []int32
	roster       *backtest.Roster
	universe     backtest.Universe
	switches     []backtest.Switch
}

// supervised is one symbol's agent, as the supervisor has it.
type supervised struct {
	on bool
	paperRun
	// followed is the first row whose decision has not been passed on or passed over.
	followed int
	// shares notes each change in its share of the equity, as an order from that row on, for the record of decisions.
	shares []backtest.Order
}

func newMultiAgent(m *backtest.Market, r *backtest.Run) (*multiAgent, error) {
	s := &multiAgent{market: m, run: r, agents: make([]supervised, len(m.Series)), roster: m.Roster()}
	s.weights = append([]float64{0}, r.AgentPositions()...)
	var err error
	if s.supervisor, err = NewSupervisor(r.Model); err != nil {
		return nil, err
	}
	if s.universe, err = m.Universe(r); err != nil {
		return nil, err
	}
	if s.saved, err = savedState[agentPlaces](r); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *multiAgent) Decide(past *backtest.View, out *backtest.Targets) error {
	m, day := s.market, past.Day
	if day == m.FirstDay {
		if err := s.tradeOnPaper(); err != nil {
			return err
		}
	}
	// A symbol stays on the list one day past its data, to be switched off.
	listed := s.roster.Between(day-1, day)
	if day > lastSupervisedDay(m, s.run) {
		for _, symbol := range listed {
			row, _ := m.Row(int(symbol), day)
			s.agents[symbol].follow(int(symbol), row+1, out)
		}
		return nil
	}
	wanted := s.review(day)
	concerned := s.concerned(day, listed, &wanted)
	s.on = s.on[:0]
	for _, symbol := range concerned {
		on := wanted[s.agents[symbol].standing(day)-ineligible]
		s.supervise(day, int(symbol), on, out)
		if on {
			s.on = append(s.on, symbol)
		}
	}
	share := s.run.Limits().Apply(1 / float64(len(s.on)))
	for _, symbol := range s.on {
		out.Allocate(int(symbol), share)
	}
	for i := 0; i < len(listed) && s.run.Recorder.Decision != nil; i++ {
		s.noteShare(day, int(listed[i]), share)
	}
	return nil
}

// concerned lists the agents that are on, or are to be. It has no branch on that, which could not be predicted.
func (s *multiAgent) concerned(day int, listed []int32, wanted *[bands - ineligible]bool) []int32 {
	if day > s.market.FirstDay && !slices.Contains(wanted[:], true) {
		return append(s.onLately[:0], s.on...)
	}
	list, n := resize(&s.onLately, len(listed)), 0
	for _, symbol := range listed {
		a := &s.agents[symbol]
		list[n] = symbol
		n += vector.OneIf(wanted[a.standing(day)-ineligible]) | vector.OneIf(a.on)
	}
	return list[:n]
}

// lastSupervisedDay leaves out the run's last day, unless that is over and is to be decided on.
func lastSupervisedDay(m *backtest.Market, r *backtest.Run) int {
	if r.DecideLast && !r.MidDay {
		return m.LastDay
	}
	return m.LastDay - 1
}

// review teaches the supervisor what followed each band. It returns whether to switch on at each standing,
// counted from ineligible.
func (s *multiAgent) review(day int) (wanted [bands - ineligible]bool) {
	review := &s.reviews[day-s.market.FirstDay]
	if !s.run.Freeze {
		s.supervisor.Learn(&review.rewards)
	}
	chosen := s.supervisor.Choose(&review.agents)
	copy(wanted[-ineligible:], chosen[:])
	for standing := noBand; standing < bands && s.run.Baseline == backtest.AllOn; standing++ {
		wanted[standing-ineligible] = true
	}
	return wanted
}

// supervise passes on an agent's decisions of the day, and switches it on or off from the last of them.
func (s *multiAgent) supervise(day, symbol int, on bool, out *backtest.Targets) {
	m, a := s.market, &s.agents[symbol]
	row, _ := m.Row(symbol, day)
	if on != a.on && (s.run.Tables || s.run.Detail) {
		event := backtest.Event{Date: m.Days[day], Symbol: m.Series[symbol].Symbol}
		s.switches = append(s.switches, backtest.Switch{Event: event, On: on})
	}
	a.follow(symbol, row, out)
	a.followed = max(a.followed, row+1)
	if on {
		out.SetAt(row, symbol, a.path.At(row))
	} else {
		out.SetAt(row, symbol, 0)
	}
	a.on = on
}

// follow orders the agent's changes of position before a row, if it is on.
func (a *supervised) follow(symbol, end int, out *backtest.Targets) {
	for row := a.followed; a.on && row < end; row++ {
		if position := a.path.At(row); position != a.path.At(row-1) {
			out.SetAt(row, symbol, position)
		}
	}
}

func (s *multiAgent) noteShare(day, symbol int, share float64) {
	a := &s.agents[symbol]
	if !a.on {
		share = 0
	}
	if len(a.shares) > 0 && a.shares[len(a.shares)-1].Weight == share {
		return
	}
	row, present := s.market.Row(symbol, day)
	if !present {
		row++
	}
	a.shares = append(a.shares, backtest.Order{Step: int32(row), Weight: share})
}

func (s *multiAgent) Finish(result *backtest.Result) error {
	result.Switches = s.switches
	if s.run.Recorder.Decision != nil {
		if err := s.recordDecisions(); err != nil {
			return err
		}
	}
	if !s.run.Detail {
		return nil
	}
	result.Decided = s.market.Days[s.market.LastDay]
	on := slices.DeleteFunc(slices.Clone(s.agents), func(a supervised) bool { return !a.on })
	share := s.run.Limits().Apply(1 / float64(len(on)))
	for _, a := range on {
		if a.decisions > 0 {
			result.Targets = append(result.Targets, a.agent.target(a.agent.held*share))
		}
	}
	return s.save(result)
}

// recordDecisions has each agent decide again, now that its share of the equity at each bar is known.
func (s *multiAgent) recordDecisions() error {
	for symbol, series := range s.market.Series {
		agent, err := newSymbolAgent(s.market, s.run, symbol, s.saved.of(series.Symbol))
		if err != nil {
			return err
		}
		share, shares := 0.0, s.agents[symbol].shares
		agent.record = func(d *backtest.Decision) {
			for ; len(shares) > 0 && int(shares[0].Step) <= d.At.Row; shares = shares[1:] {
				share = shares[0].Weight
			}
			d.Target *= share
			s.run.Recorder.Decision(d)
		}
		agent.decideAll(func(int, float64) {})
	}
	return nil
}

func (s *multiAgent) save(result *backtest.Result) (err error) {
	var places agentPlaces
	for _, a := range s.agents {
		place, err := a.agent.save(result)
		if err != nil {
			return err
		}
		if place != nil {
			place.Paper = a.place(a.on)
			places.Places = append(places.Places, *place)
		}
	}
	if result.Model.Supervisor, err = json.Marshal(s.supervisor); err != nil {
		return err
	}
	return places.saveIn(result.Checkpoint)
}
