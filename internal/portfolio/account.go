package portfolio

import "math"

// Every run keeps two accounts: one pays costs, and the other makes the same decisions without them.
const (
	Net = iota
	Gross
)

// Account is cash and some holdings, which its owner numbers.
type Account struct {
	Cash   float64
	Shares []float64
	// Fills counts the changes of position, and Traded sums their value.
	Fills  int
	Traded float64
}

// Copy makes the account the same as another.
func (a *Account) Copy(other *Account) {
	shares := append(a.Shares[:0], other.Shares...)
	*a = *other
	a.Shares = shares
}

// Value is what an account's holdings are worth.
type Value struct {
	// Net is long less short, and Gross is long plus short.
	Net, Gross float64
}

// Short returns the worth of the short holdings, which is positive.
func (v Value) Short() float64 { return float64((v.Gross - v.Net) / 2) }

// With adds a holding.
func (v Value) With(shares, price float64) Value {
	worth := float64(shares * price)
	return Value{v.Net + worth, v.Gross + math.Abs(worth)}
}

// Fill trades a holding to a number of shares, and returns the value traded and what that cost.
// Both are zero if the holding was there already.
func (a *Account) Fill(holding int, shares, price float64, tariff Tariff) (traded, cost float64) {
	if onTarget(a.Shares[holding], shares) {
		return 0, 0
	}
	change := shares - a.Shares[holding]
	fees := tariff.Commission + float64(math.Abs(change)*tariff.PerShare)
	a.Cash, traded = ApplyFill(a.Cash, change, price, math.Copysign(1, change), tariff.Rate)
	a.Cash -= fees
	a.Shares[holding] = shares
	a.Fills++
	a.Traded += traded
	return traded, float64(traded*tariff.Rate) + fees
}

// SharesFor returns the shares that put a weight of some equity in a holding. With no equity, nothing can be held.
func SharesFor(weight, equity, price float64) float64 {
	if equity <= 0 || weight == 0 {
		return 0
	}
	return equity * (weight / price)
}

// Position is the cash and the shares of an account that holds one instrument.
type Position struct {
	Cash   float64 `json:"cash"`
	Shares float64 `json:"shares"`
}

// Filled is Account.Fill for a position, at a proportional cost. direction is +1 if it buys and -1 if it sells,
// which a caller may know sooner than the shares.
func (p Position) Filled(shares, price, direction, rate float64) Position {
	cash, _ := ApplyFill(p.Cash, shares-p.Shares, price, direction, rate)
	return Position{cash, shares}
}

// Needs reports whether it takes a fill in a direction to bring the position to some shares.
func (p Position) Needs(shares, direction float64) bool {
	return (shares-p.Shares)*direction > 0 && !onTarget(p.Shares, shares)
}

// Equity returns the position's worth at a price.
func (p *Position) Equity(price float64) float64 { return p.Cash + float64(p.Shares*price) }
