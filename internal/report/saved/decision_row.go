package saved

import (
	"math"

	"qtrade/internal/backtest"
	"qtrade/internal/qlearn"
	"qtrade/internal/vector"
)

// decisionRow is what is written of a decision.
type decisionRow struct {
	at       backtest.Moment
	symbol   string
	state    int32
	action   qlearn.Action
	explored bool
	// isUsual says that sell is minus buy, that there is no hold, and that the target is all of the equity.
	isUsual bool

	buy, sell, hold, reward, target float64
}

func (row *decisionRow) set(d *backtest.Decision, earned float64) {
	row.at = d.At
	row.symbol = d.Symbol
	row.state, row.action, row.explored = int32(d.State), d.Action, d.Explored
	row.buy, row.sell, row.hold = d.Q[qlearn.Long], d.Q[qlearn.Short], d.Q[qlearn.Flat]
	row.reward = earned
	row.target = d.Target
	row.isUsual = row.buy != 0 && row.sell+row.buy == 0 && math.IsNaN(row.hold) && math.Abs(row.target) == 1
}

// choices has the fields action and explored together, for greedy decisions and then for explored ones.
var choices = [2][3]word{actionFields(",false,"), actionFields(",true,")}

func actionFields(rest string) (fields [3]word) {
	for action := range fields {
		fields[action] = newWord(qlearn.Action(action).String() + rest)
	}
	return fields
}

var decisionFormat = rowFormat[decisionRow]{
	header: "timestamp,symbol,state,q_buy,q_sell,q_hold,action,explored,reward,target",
	numbers: func(numbers []float64, d *decisionRow) []float64 {
		if d.isUsual {
			return append(numbers, d.buy, d.reward)
		}
		return append(numbers, d.buy, d.sell, d.hold, d.reward, d.target)
	},
	write: func(l *line, d *decisionRow) {
		l.moment(d.at)
		l.symbol(d.symbol)
		l.whole(int(d.state))
		if d.isUsual {
			l.number()
			l.opposite()
			l.comma()
		} else {
			l.numbers(3)
		}
		l.word(&choices[vector.OneIf(d.explored)][d.action])
		if d.isUsual {
			l.number()
			l.unit(d.target)
		} else {
			l.numbers(2)
		}
	},
}
