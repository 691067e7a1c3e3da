package qlearn

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// ridgeFloor keeps the equations solvable when features are constant or repeat each other.
const ridgeFloor = 1e-9

// regression fits the move and the carry to the features by ridge regression. A move only adds to
// sums; the equations are solved once a block. Index 0 of every vector belongs to the constant.
type regression struct {
	Edge  leastSquares `json:"edge"`
	Carry leastSquares `json:"carry"`
	// Gram is the lower triangle, row by row, of the block's sum of x x'.
	Gram []float64 `json:"gram"`

	factor []float64
}

// leastSquares is one set of normal equations and its last solution.
type leastSquares struct {
	Gram    []float64 `json:"gram"`
	Moments []float64 `json:"moments"`
	// Block is the part of Moments that the current block has yet to add.
	Block   []float64 `json:"block"`
	Weights []float64 `json:"weights"`
}

func newRegression(features int) *regression {
	n := features + 1
	triangle := func() []float64 { return make([]float64, n*(n+1)/2) }
	equations := func() leastSquares {
		return leastSquares{triangle(), make([]float64, n), make([]float64, n), make([]float64, n)}
	}
	return &regression{Edge: equations(), Carry: equations(), Gram: triangle()}
}

func (r *regression) predict(x []float64) (forecast, carry float64) {
	return r.Edge.predict(x), r.Carry.predict(x)
}

// learn returns the forecast that stood before the move.
func (r *regression) learn(t *trust, x []float64, move, saving float64) float64 {
	forecast := r.Edge.predict(x)
	t.Skill.add(forecast*(move-t.Drift), forecast*forecast)
	r.Edge.add(x, move)
	r.Carry.add(x, saving)
	r.Gram[0]++
	rest := r.Gram[1:]
	for i, xi := range x {
		rest[0] += xi
		floats.AddScaled(rest[1:i+2], xi, x[:i+1])
		rest = rest[i+2:]
	}
	return forecast
}

func (r *regression) review(t *trust, alpha, keep, aging float64) {
	t.calibrate()
	// The carry's targets improve as it learns, so its old ones fade, at the pace of a state's carry.
	fade, carryFade := 1.0, math.Pow(aging, carryPace)
	if alpha > 0 {
		fade = math.Pow(1-alpha, math.Round(r.Gram[0]))
		carryFade = fade
	}
	r.Edge.close(r.Gram, fade, keep)
	r.Carry.close(r.Gram, carryFade, keep)
	clear(r.Gram)

	// The ridge is the noise over the prior variance of a weight, which is the variance explained shared among the features.
	// Skill's weights rise evenly from 0 to 1, so they sum to half the count.
	n := len(r.Edge.Weights)
	ridge := r.Edge.Gram[0]
	if explained := 2 * t.Skill.Total.Product / t.Count; explained > 0 {
		ridge = min(ridge, float64(n)*t.Variance/explained)
	}
	if r.factor == nil {
		r.factor = make([]float64, n*n)
	}
	r.Edge.solve(r.factor, ridge, t.Drift)
	r.Carry.solve(r.factor, float64(n), 0)
}

func (l *leastSquares) predict(x []float64) float64 {
	return l.Weights[0] + floats.Dot(l.Weights[1:], x)
}

func (l *leastSquares) add(x []float64, target float64) {
	l.Block[0] += target
	floats.AddScaled(l.Block[1:], target, x)
}

// close adds a block to the faded sums, then keeps a share of the whole.
func (l *leastSquares) close(gram []float64, fade, keep float64) {
	merge := func(total, block []float64) {
		floats.AddScaledTo(total, block, fade, total)
		floats.Scale(keep, total)
	}
	merge(l.Gram, gram)
	merge(l.Moments, l.Block)
	clear(l.Block)
}

// solve fits the target less offset. Each weight is pulled to zero as if by ridge more observations
// with its feature's own variance, so the features' units do not matter.
func (l *leastSquares) solve(factor []float64, ridge, offset float64) {
	n, count := len(l.Weights), l.Gram[0]
	rest := l.Gram
	for i := range n {
		row := rest[:i+1]
		rest = rest[i+1:]
		copy(factor[i*n:], row)
		mean, square := row[0]/count, row[i]/count
		factor[i*n+i] += ridge*max(0, square-mean*mean) + ridgeFloor*row[i]
		if row[i] == 0 {
			factor[i*n+i] = 1
		}
		l.Weights[i] = l.Moments[i] - offset*row[0]
	}
	root, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Lower, N: n, Stride: n, Data: factor})
	if !ok {
		clear(l.Weights)
		return
	}
	weights := blas64.Vector{N: n, Inc: 1, Data: l.Weights}
	blas64.Trsv(blas.NoTrans, root, weights)
	blas64.Trsv(blas.Trans, root, weights)
}
