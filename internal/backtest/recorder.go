package backtest

import (
	"math"

	"qtrade/internal/market"
	"qtrade/internal/portfolio"
	"qtrade/internal/qlearn"
)

// Recorder is told what a run decides and what its net account does. Any of its functions may be nil.
type Recorder struct {
	// A Decision and a Trade are good until the function returns.
	Decision func(*Decision)
	Trade    func(*Trade)
	// Position is told of each holding at each day's end.
	Position func(Position)
}

// Moment is a row of a clock.
type Moment struct {
	Clock *market.Clock
	Row   int
}

func (m Moment) String() string { return m.Clock.Stamp(m.Row) }

// Decision is one choice of a strategy.
type Decision struct {
	At     Moment
	Symbol string
	State  int
	// Q is the value of Long, Short and Flat, and NaN for one that the agent lacks.
	Q [3]float64
	// Position is the agent's choice, from -1 to 1, and Action its side. Target is that as a share of equity.
	Action           qlearn.Action
	Position, Target float64
	Explored         bool
	// ForwardReturn is what a position of +1 earned, as it was taught, or NaN if nothing was.
	// It is the one field that was not known at the time.
	ForwardReturn float64
}

// NoValues is the Q of a decision that no learner made.
var NoValues = [3]float64{math.NaN(), math.NaN(), math.NaN()}

// Trade is one fill.
type Trade struct {
	At     Moment
	Symbol string
	portfolio.Trade
}

// Position is a holding at the end of a day.
type Position struct {
	Event
	Shares, Price float64
}
