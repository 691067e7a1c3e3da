package strategy

import (
	"cmp"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/prose"
	"qtrade/internal/settings"
	"qtrade/internal/state"
	"qtrade/internal/vector"
)

var technicalKind = backtest.Kind{
	Name: settings.Technical, New: newTechnical,
	ReadsVolume: true, WholeDays: true, Baselines: agentBaselines,
	Review: reviewVolume, DescribeState: describeSigns,
	Batch: batchTechnical, Weight: technicalWeight,
}

// technical holds what its agent wants of one symbol, and trades only when that changes.
type technical struct {
	agent *symbolAgent
	// sizes has --size-by at each row, or is nil.
	sizes  []float64
	weight float64
	counts []backtest.ActionCounts
}

func newTechnical(m *backtest.Market, r *backtest.Run) (backtest.Strategy, error) {
	saved, err := savedState[agentPlaces](r)
	if err != nil {
		return nil, err
	}
	agent, err := newSymbolAgent(m, r, 0, saved.of(m.Series[0].Symbol))
	if err != nil {
		return nil, err
	}
	if agent.first == agent.end && r.Resume == nil {
		return nil, tooFewBars(m.Series[0].Symbol, r)
	}
	t := &technical{agent: agent}
	if r.Recorder.Decision != nil {
		agent.record = t.record
	}
	if r.SizeBy != "" {
		sizes, err := m.Formula(r, "size-by", r.SizeBy)
		if err != nil {
			return nil, err
		}
		t.sizes = sizes[0]
	}
	return t, nil
}

// size returns the weight of the agent's position at a row.
func (t *technical) size(position float64, row int) float64 {
	if t.sizes == nil {
		return position
	}
	return position * min(sizeOf(t.sizes[row]), t.agent.run.Gross)
}

// shareOfEquity returns what the agent's position at a row comes to.
func (t *technical) shareOfEquity(position float64, row int) float64 {
	return t.agent.run.ShareOfEquity(t.size(position, row), t.agent.series.Close[row])
}

func (t *technical) record(d *backtest.Decision) {
	d.Target = t.shareOfEquity(d.Position, d.At.Row)
	t.agent.run.Recorder.Decision(d)
}

func tooFewBars(who string, r *backtest.Run) error {
	if r.State != "" {
		return backtest.Shortf("%s has too few bars: "+
			"none before the run's last has a value for every formula of --state", who)
	}
	return backtest.Shortf("%s has too few bars: the first decision needs %d, and its fill one more", who, r.Lookback+1)
}

func (t *technical) Decide(past *backtest.View, out *backtest.Targets) error {
	a, limits := t.agent, t.agent.run.Limits()
	for end := min(past.Last+1, a.end); a.next < end; {
		row := a.next
		position := a.decide()
		if weight := limits.Apply(t.size(position, row)); weight != t.weight {
			t.weight = weight
			out.SetAt(row, 0, weight)
		}
		if a.run.ActionCounts {
			t.count(past, position, lastMove(a.series, row))
		}
	}
	return nil
}

func (t *technical) count(past *backtest.View, position float64, lastMove int8) {
	if len(t.counts) == 0 || t.counts[len(t.counts)-1].Date != past.Date() {
		t.counts = append(t.counts, backtest.ActionCounts{Date: past.Date()})
	}
	today := &t.counts[len(t.counts)-1]
	today.Decisions++
	agreement := position * float64(lastMove)
	today.Buys += vector.OneIf(position > 0)
	today.Sells += vector.OneIf(position < 0)
	today.Follows += vector.OneIf(agreement > 0)
	today.Fades += vector.OneIf(agreement < 0)
}

func (t *technical) Finish(result *backtest.Result) error {
	a := t.agent
	result.ActionCounts = t.counts
	if !a.run.Detail {
		return nil
	}
	result.Targets = []backtest.Target{a.target(t.shareOfEquity(a.held, a.schedule.Last))}
	result.Decided = a.series.Date(a.schedule.Last)
	place, err := a.save(result)
	if err != nil || place == nil {
		return err
	}
	return (&agentPlaces{[]agentPlace{*place}}).saveIn(result.Checkpoint)
}

func describeSigns(s *settings.Settings, learner *backtest.Learner, number int) string {
	if s.State != "" {
		return cmp.Or(learner.Parts.Describe(number), "any")
	}
	return state.Signs{Lookback: s.Lookback}.Describe(number)
}

func reviewVolume(m *backtest.Market, s *settings.Settings) error {
	if s.State != "" {
		return nil
	}
	var lacking []string
	for _, s := range m.Series {
		if !slices.ContainsFunc(s.Volume, func(volume float64) bool { return volume != s.Volume[0] }) {
			lacking = append(lacking, s.Symbol)
		}
	}
	const effect = "the agent sees price changes alone, which is 27 states and not 729 at the default lookback"
	if len(lacking) == len(m.Series) {
		m.Warn("no usable volume: %s", effect)
	} else if len(lacking) > 0 {
		m.Warn("no usable volume for %s: %s", prose.List(lacking, backtest.MostNamed), effect)
	}
	return nil
}
