package qlearn

// Action indexes a row of a Table.
type Action uint8

// The actions, in the order in which ties are broken.
const (
	Buy Action = iota
	Sell
	Hold
)

// Side returns the position that an action takes: +1, -1 or 0.
func (a Action) Side() int { return [...]int{1, -1, 0}[a] }

// ActionOf returns the action that takes a side.
func ActionOf(side int) Action { return [...]Action{Sell, Hold, Buy}[side+1] }

func (a Action) String() string { return [...]string{"buy", "sell", "hold"}[a] }

// Table is the classic learner: one value for each state and action, all starting at zero, and
//
//	Q(s,a) = (1-alpha) Q(s,a) + alpha (reward + gamma max Q(s',.))
type Table struct {
	// Actions is 2, or 3 with Hold.
	Actions int          `json:"actions"`
	Q       [][3]float64 `json:"q"`
}

// NewTable returns a table that knows nothing.
func NewTable(states, actions int) *Table { return &Table{actions, make([][3]float64, states)} }

// Best returns the action of the highest value. A tie buys.
func (t *Table) Best(state int) Action {
	q, best := &t.Q[state], Buy
	if q[Sell] > q[Buy] {
		best = Sell
	}
	if t.Actions == 3 && q[Hold] > q[best] {
		best = Hold
	}
	return best
}

// Teach updates one action, which earned a reward on the way to a next state.
func (t *Table) Teach(state int, action Action, reward float64, next int, alpha, gamma float64) {
	if gamma != 0 {
		reward += float64(gamma * t.Q[next][t.Best(next)])
	}
	t.Q[state][action] = Blend(t.Q[state][action], reward, alpha)
}

// TeachBoth updates buying and selling alike, since a price's move shows what either would have earned.
func (t *Table) TeachBoth(state int, move, alpha float64) {
	q := &t.Q[state]
	q[Buy], q[Sell] = Blend(q[Buy], move, alpha), Blend(q[Sell], -move, alpha)
}

// Blend moves a value a fraction alpha of the way to a reward.
func Blend(old, reward, alpha float64) float64 { return float64((1-alpha)*old) + float64(alpha*reward) }
