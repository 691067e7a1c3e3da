package study

import (
	"qtrade/internal/backtest"
	"qtrade/internal/market"
	"qtrade/internal/state"
)

// Stance counts a technical agent's greedy decisions on one day. Follows went with the price's last move, and Fades against it.
type Stance struct {
	Date      market.Date `csv:"date"`
	Decisions int         `csv:"decisions"`
	Buys      int         `csv:"buys"`
	Sells     int         `csv:"sells"`
	Follows   int         `csv:"follows"`
	Fades     int         `csv:"fades"`
}

// countStances returns a recorder that also adds each decision to its day's stance.
func countStances(stances *[]Stance, lookback int, recorder backtest.Recorder) backtest.Recorder {
	signs, next := state.Signs{Lookback: lookback}, recorder.Decision
	recorder.Decision = func(d backtest.Decision) {
		if next != nil {
			next(d)
		}
		if d.Explored {
			return
		}
		if date, n := d.At.Clock.Date(d.At.Row), len(*stances); n == 0 || (*stances)[n-1].Date != date {
			*stances = append(*stances, Stance{Date: date})
		}
		day, side := &(*stances)[len(*stances)-1], d.Action.Side()
		along := side * signs.LastMove(d.State)
		day.Decisions++
		day.Buys, day.Sells = day.Buys+max(side, 0), day.Sells+max(-side, 0)
		day.Follows, day.Fades = day.Follows+max(along, 0), day.Fades+max(-along, 0)
	}
	return recorder
}
