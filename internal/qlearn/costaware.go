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
// Forecasts change only between blocks, so that moves which overlap cannot vouch for each other.
type stateMeans struct {
	States []stateMean `json:"states"`
	// Touched lists the states that the current block has visited.
	Touched []int `json:"touched"`
}

type stateMean struct {
	// Fitted is Visits when Forecast was last worked out.
	Visits int `json:"visits,omitzero"`
	Fitted int `json:"fitted,omitzero"`
	// Count, Sum and Squares are taken over the moves still remembered.
	Count   float64 `json:"count,omitzero"`
	Sum     float64 `json:"sum,omitzero"`
	Squares float64 `json:"squares,omitzero"`
	// Excess is the mean less the drift, and Say the state's weight in the pooled evidence.
	Excess   float64 `json:"excess,omitzero"`
	Say      float64 `json:"say,omitzero"`
	Forecast float64 `json:"forecast,omitzero"`
	Carry    float64 `json:"carry,omitzero"`
}

func newStateMeans(states int) *stateMeans {
	return &stateMeans{States: make([]stateMean, states), Touched: make([]int, 0, min(states, longestBlock))}
}

// learn returns the forecast that stood before the move.
func (m *stateMeans) learn(t *trust, alpha float64, state int, move, saving float64) float64 {
	s := &m.States[state]
	// A move times the mean of its state's earlier moves has the variance of the true means as its expectation.
	t.Skill.add((move-t.Drift)*s.Excess*s.Say, s.Say)
	step := carryPace / (s.Count + carryDelay)
	if alpha > 0 {
		step = alpha
		s.fade(1 - alpha)
	}
	s.Carry += step * (saving - s.Carry)
	if s.Visits == s.Fitted {
		m.Touched = append(m.Touched, state)
	}
	s.Visits++
	s.Count++
	s.Sum += move
	s.Squares += move * move
	return s.Forecast
}

func (m *stateMeans) review(t *trust, keep float64) {
	spread := max(0, t.Skill.slope())
	for _, state := range m.Touched {
		m.States[state].fit(t, spread)
	}
	m.Touched = m.Touched[:0]
	if keep == 1 {
		return
	}
	for i := range m.States {
		s := &m.States[i]
		s.fade(keep)
		s.Say, s.Forecast, s.Carry = keep*s.Say, keep*s.Forecast, keep*s.Carry
	}
}

func (s *stateMean) fade(keep float64) {
	s.Count, s.Sum, s.Squares = keep*s.Count, keep*s.Sum, keep*s.Squares
}

// fit takes the posterior mean, given that the states' true means vary about the drift with variance spread.
func (s *stateMean) fit(t *trust, spread float64) {
	s.Fitted = s.Visits
	s.Excess, s.Say = s.Sum/s.Count-t.Drift, s.Count/(s.Count+youngVisits)
	doubt := (s.Squares + pooledVisits*t.Variance) / (s.Count * (s.Count + pooledVisits))
	prior := spread + max(0, s.Excess*s.Excess-standoutScore*standoutScore*doubt)
	s.Forecast = s.Excess * ratioOrZero(prior, prior+doubt)
}
