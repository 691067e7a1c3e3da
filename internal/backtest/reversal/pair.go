package reversal

import (
	"math"

	"qtrade/internal/portfolio"
)

// accountPair is a run's net and gross accounts. The vector code relies on this layout.
type accountPair struct {
	positions [2]portfolio.Position
	// traded holds two partial sums of the value that each has traded.
	traded [2][2]float64
}

// handedOver stands in for the accounts of a run while its engine has them. It passes no test of solvency.
var handedOver = accountPair{positions: [2]portfolio.Position{{Cash: math.NaN()}, {Cash: math.NaN()}}}

// takeTraded returns the value that an account has traded since the last call.
func (p *accountPair) takeTraded(account int) float64 {
	sum := p.traded[account][0] + p.traded[account][1]
	p.traded[account] = [2]float64{}
	return sum
}

// solvencyBound tests that no run of reversals, at prices within a range, can ruin an account.
// A position of at most four times equity stays so through a move of a quarter and a cost of 1%.
type solvencyBound struct {
	// An account passes if it has equity at both of these prices.
	below, above float64
}

// newSolvencyBound returns the test for prices from low to high. Nothing passes if the range or the cost is too large.
func newSolvencyBound(low, high, rate float64) solvencyBound {
	if high > 1.25*low || rate > 0.01 {
		return nothingPasses
	}
	return solvencyBound{low - float64(high/4), 1.25 * high}
}

var nothingPasses = solvencyBound{math.NaN(), math.NaN()}

func (b solvencyBound) passes(p *portfolio.Position) bool {
	return p.Equity(b.below) >= 0 && p.Equity(b.above) >= 0
}

// failures appends the number of each pair that does not pass.
func (b solvencyBound) failures(list []int, pairs []accountPair) []int {
	for i := b.skipPassing(pairs); i < len(pairs); i++ {
		positions := &pairs[i].positions
		if !b.passes(&positions[portfolio.Net]) || !b.passes(&positions[portfolio.Gross]) {
			list = append(list, i)
		}
	}
	return list
}
