// Package luck holds the statistics that tell skill from luck. Sharpe ratios are per period unless a name says
// otherwise, and a figure that the data cannot support is NaN.
//
// Products that feed a sum are converted first, so that fused arithmetic cannot change a digit between processors.
package luck

import "math"

// ShuffleP returns the p-value of a score against the same score on shuffled markets:
// (1 + shuffles at least as good) / (shuffles + 1). An undefined score, as of a run that never traded, counts as zero
// in a shuffle and is never significant in the real run.
func ShuffleP(observed float64, shuffled []float64) float64 {
	asGood := 0
	for _, score := range shuffled {
		if math.IsNaN(score) {
			score = 0
		}
		if score >= observed || math.IsNaN(observed) {
			asGood++
		}
	}
	return pValue(asGood, len(shuffled))
}

func pValue(asGood, draws int) float64 { return float64(1+asGood) / float64(1+draws) }

// sums holds the sum of some returns and of their squares.
type sums struct{ plain, squares float64 }

func sumsOf(x float64) sums      { return sums{x, float64(x * x)} }
func (a sums) plus(b sums) sums  { return sums{a.plain + b.plain, a.squares + b.squares} }
func (a sums) minus(b sums) sums { return sums{a.plain - b.plain, a.squares - b.squares} }

// score orders samples of one size as their Sharpe ratios do, with no root to take. Flat returns score zero.
func (a sums) score() float64 { return a.plain * math.Abs(a.plain) / (a.squares + 0x1p-1000) }
