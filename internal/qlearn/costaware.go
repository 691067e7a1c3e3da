package qlearn

const (
	// youngVisits damps the say of a state with few visits in the pooled evidence.
	youngVisits = 16
	// pooledVisits is the weight of the pooled variance in each state's own.
	pooledVisits = 8
	// A state whose mean lies beyond standoutScore standard errors is shrunk less than the rest.
	standoutScore = 4
	// The carry's step size is carryPace/(visits + carryDelay): above 1/visits, because early targets are stale.
	carryPace  = 5
	carryDelay = 40
)

// stateMeans forecasts each state's mean move, shrunk towards the drift by empirical Bayes.
type stateMeans struct {
	States []stateMean `json:"states"`
	// Spread is the estimated variance of the states' true means about the drift.
	Spread float64 `json:"spread"`
}

type stateMean struct {
	Visits int `json:"visits,omitzero"`
	// Count, Sum and Squares are taken over the moves still remembered.
	Count    float64 `json:"count,omitzero"`
	Sum      float64 `json:"sum,omitzero"`
	Squares  float64 `json:"squares,omitzero"`
	Forecast float64 `json:"forecast,omitzero"`
	Carry    float64 `json:"carry,omitzero"`
}

func (s *stateMean) fade(keep float64) {
	s.Count, s.Sum, s.Squares = keep*s.Count, keep*s.Sum, keep*s.Squares
}

// learn returns the forecast that stood before the move.
func (m *stateMeans) learn(t *trust, c *Config, state int, move, saving float64) float64 {
	s := &m.States[state]
	before := s.Forecast
	// A move times the mean of its state's earlier moves has the spread as its expectation, whatever the noise.
	weight := 1 / (s.Count + youngVisits)
	t.Skill.add((move-t.Drift)*(s.Sum-s.Count*t.Drift)*weight, s.Count*weight)

	step := carryPace / (s.Count + carryDelay)
	if c.Alpha > 0 {
		step = c.Alpha
		s.fade(1 - c.Alpha)
	}
	s.Carry += step * (saving - s.Carry)
	s.Visits++
	s.Count++
	s.Sum += move
	s.Squares += move * move

	share := 1 / s.Count
	excess := s.Sum*share - t.Drift
	doubt := (s.Squares + pooledVisits*t.Variance) * share / (s.Count + pooledVisits)
	prior := m.Spread + max(0, excess*excess-standoutScore*standoutScore*doubt)
	s.Forecast = excess * ratioOrZero(prior, prior+doubt)
	return before
}

func (m *stateMeans) review(t *trust, keep float64) {
	m.Spread = max(0, t.Skill.slope())
	if keep == 1 {
		return
	}
	for i := range m.States {
		s := &m.States[i]
		s.fade(keep)
		s.Forecast *= keep
		s.Carry *= keep
	}
}
