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
	// isCostly says that the cost is too large for a net account to pass, unless it has nothing left to lose.
	isCostly bool
}

// newSolvencyBound returns the test for prices from low to high. Nothing passes if the range is too large.
func newSolvencyBound(low, high, rate float64) solvencyBound {
	if high > 1.25*low {
		return nothingPasses
	}
	return solvencyBound{low - float64(high/4), 1.25 * high, rate > 0.01}
}

var nothingPasses = solvencyBound{below: math.NaN(), above: math.NaN()}

func (b solvencyBound) passes(p *portfolio.Position) bool {
	return p.Equity(b.below) >= 0 && p.Equity(b.above) >= 0
}

// failures appends the number of each pair that does not pass.
func (b solvencyBound) failures(list []int, pairs []accountPair) []int {
	first := 0
	if !b.isCostly {
		first = b.skipPassing(pairs)
	}
	for i := first; i < len(pairs); i++ {
		net, gross := &pairs[i].positions[portfolio.Net], &pairs[i].positions[portfolio.Gross]
		if !b.passes(net) || !b.passes(gross) || b.isCostly && *net != (portfolio.Position{}) {
			list = append(list, i)
		}
	}
	return list
}
