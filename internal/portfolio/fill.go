// Package portfolio sizes positions and keeps their accounts.
package portfolio

import "math"

// Trade is one change of position. Shares is the change and Position what is held after it.
type Trade struct {
	Shares, Price, Cost, Position float64
}

// settle applies every fill of bars: it returns the cash left after buying shares (selling, if negative)
// at a price and a cost rate, and the value traded. direction is +1 for a purchase and -1 for a sale.
// It is an argument so that the result is linear in cash and shares, which Turns relies on.
//
// The conversions keep the compiler from fusing operations that the vector code rounds apart.
func settle(cash, shares, price, direction, rate float64) (left, traded float64) {
	traded = float64(shares * (direction * price))
	return cash - float64(traded*(direction+rate)), traded
}

// onTarget reports whether a holding differs from its target by no more than rounding, which is not worth a fill.
func onTarget(held, target float64) bool { return math.Abs(target-held) <= 1e-12*math.Abs(held) }

// trade settles a change of position in either direction.
func trade(cash, change, price, rate float64) (left, traded float64) {
	return settle(cash, change, price, math.Copysign(1, change), rate)
}

// Borrow returns the cost of a short position's value over calendar days, at a yearly rate on 360 days.
func Borrow(shortValue, yearlyRate float64, days int) float64 {
	return shortValue * yearlyRate * float64(days) / 360
}
