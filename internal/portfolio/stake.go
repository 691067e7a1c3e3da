package portfolio

import "math"

// Position is an account that holds one instrument.
type Position struct {
	Cash   float64 `json:"cash"`
	Shares float64 `json:"shares"`
}

// Equity returns the account's worth at a price.
func (p *Position) Equity(price float64) float64 { return p.Cash + float64(p.Shares*price) }

// The two accounts that every run keeps: one pays costs, and the other makes the same decisions without them.
const (
	Net = iota
	Gross
)

// Stake is the net and gross accounts of a trader who puts all of its equity on one side of one instrument.
// The vector code relies on this layout.
type Stake struct {
	Accounts [2]Position
	// traded holds two partial sums for each account.
	traded [2][2]float64
}

// NewStake returns a stake that holds only cash.
func NewStake(cash float64) Stake { return Stake{Accounts: [2]Position{{Cash: cash}, {Cash: cash}}} }

// Take puts all of one account's equity, before this fill's cost, on a side: -1, 0 or +1.
// An account with no equity can only close. It reports whether the position changed.
func (s *Stake) Take(account int, side, price, rate float64) bool {
	p := &s.Accounts[account]
	target := 0.0
	if equity := p.Equity(price); equity > 0 && side != 0 {
		target = equity * (side / price)
	}
	if onTarget(p.Shares, target) {
		return false
	}
	cash, traded := trade(p.Cash, target-p.Shares, price, rate)
	*p = Position{cash, target}
	s.traded[account][0] += traded
	return true
}

// Traded returns the value that an account has traded since the last call.
func (s *Stake) Traded(account int) float64 {
	sum := s.traded[account][0] + s.traded[account][1]
	s.traded[account] = [2]float64{}
	return sum
}

// Held returns the value of an account's position, long or short.
func (s *Stake) Held(account int, price float64) float64 {
	return math.Abs(s.Accounts[account].Shares * price)
}

// Margin tests whether no run of reversals, at prices within a range, can ruin a stake.
// A position of at most four times equity stays so through a move of a quarter and a cost of 1%.
type Margin struct {
	// An account passes if it has equity at both of these prices.
	below, above float64
}

// NewMargin returns the test for prices from low to high. No stake passes if the range or the cost is too large.
func NewMargin(low, high, rate float64) Margin {
	if high > 1.25*low || rate > 0.01 {
		return Margin{math.NaN(), math.NaN()}
	}
	return Margin{low - float64(high/4), 1.25 * high}
}

func (m Margin) covers(p *Position) bool { return p.Equity(m.below) >= 0 && p.Equity(m.above) >= 0 }

// Passes reports whether a stake is safe.
func (m Margin) Passes(s *Stake) bool {
	return m.covers(&s.Accounts[Net]) && m.covers(&s.Accounts[Gross])
}

// Failures appends the number of each stake that is not safe.
func (m Margin) Failures(list []int, stakes []Stake) []int {
	for i := range stakes {
		if s := &stakes[i]; !m.covers(&s.Accounts[Net]) || !m.covers(&s.Accounts[Gross]) {
			list = append(list, i)
		}
	}
	return list
}
