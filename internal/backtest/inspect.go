package backtest

import (
	"qtrade/internal/qlearn"
	"qtrade/internal/settings"
	"qtrade/internal/state"
)

// Values returns Q by action in one state, from a flat position, and the action that is then chosen.
// known is false for a learner that reads features, and for a state that it does not have.
func (l *Learner) Values(s *settings.Settings, number int) (q [3]float64, best qlearn.Action, known bool) {
	switch {
	case number < 0:
	case l.Table != nil && number < len(l.Table.Q):
		return actionValues(l.Table, number), l.Table.Best(number), true
	case l.Planner == nil || len(l.Features) > 0 || number >= l.Planner.Config.States:
	case s.Strategy != settings.MeanRev:
		seen := &qlearn.Observation{State: number, Cost: s.Cost()}
		return byAction(l.Planner.Values(seen, 0)), qlearn.ActionOf(l.Planner.Choose(seen, 0)), true
	case number < len(state.ExtremeNames):
		agent, one := picker{Learner: *l, Run: &Run{Settings: *s}, held: []int8{0}}, &period{picks: []pick{{state: int32(number)}}}
		return agent.values(one, 0), agent.greedy(one, 0), true
	}
	return q, best, false
}
