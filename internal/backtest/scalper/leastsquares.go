package scalper

import (
	"gonum.org/v1/gonum/mat"

	"qtrade/internal/state"
)

// ridge, as a share of the rows, is just enough to make features that repeat one another solvable.
const ridge = 1e-4

// leastSquares fits some of the scaled features to the change of mid over the steps after an order's fill.
// It returns a weight for every feature. There is no intercept, so the training part's trend is not forecast.
func (r *run) leastSquares(scaling *Scaling, columns []int, steps int) []float64 {
	n, rules, v := len(columns), termsOf(r.s), r.view(scaling)
	weights, scaled, x := make([]float64, len(scaling.Scaler.Mean)), make([]float64, len(scaling.Scaler.Mean)), make([]float64, n)
	gram, moment, rows := make([]float64, n*n), make([]float64, n), 0.0
	for _, first := range r.plan.sample() {
		last := first + r.plan.horizon - 1
		route := rules.route(r.book, last)
		for now := first; route.meets(now) < last; now++ {
			fill := route.meets(now)
			change := r.book.Mid(min(fill+steps, last)) - r.book.Mid(fill)
			state.ScaleBook(v.scaler, scaled, v.raw(now))
			for i, column := range columns {
				x[i] = scaled[column]
			}
			for i, xi := range x {
				moment[i] += float64(xi * change)
				for j, row := i, gram[i*n:][:n]; j < n; j++ {
					row[j] += float64(xi * x[j])
				}
			}
			rows++
		}
	}
	for i := range n {
		gram[i*n+i] += float64(ridge * rows)
	}
	var factors mat.Cholesky
	var solution mat.VecDense
	// With no row, as when no order can arrive in time, there is nothing to forecast.
	if factors.Factorize(mat.NewSymDense(n, gram)) && factors.SolveVecTo(&solution, mat.NewVecDense(n, moment)) == nil {
		for i, column := range columns {
			weights[column] = solution.AtVec(i)
		}
	}
	return weights
}

func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i := range a {
		sum += float64(a[i] * b[i])
	}
	return sum
}
