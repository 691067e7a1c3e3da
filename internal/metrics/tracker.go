package metrics

import "math"

// Tracker takes some equity curves on the same dates a point at a time, so that a sweep need not keep them.
type Tracker struct {
	groups  []group
	periods float64
	// Against the benchmark, returns run between the points that it has too. begun says that there has been
	// one, and inStep that the latest was.
	benchmark     moments
	begun, inStep bool
}

const groupSize = 4

type column = [groupSize]float64

// group holds a few curves side by side. The vector code relies on this layout.
type group struct {
	// The next point. Add turns held and traded into fractions of equity.
	equity, held, traded          column
	last, peak, lowest            column
	sum, squares, downside        column
	exposure, turnover, tradedSum column
	ownSum, ownSquares, cross     column
	joinedAt, start               column
}

// Track starts a curve at each equity. joined says whether the benchmark has this first point too.
func Track(joined bool, equities ...float64) *Tracker {
	t := &Tracker{groups: make([]group, (len(equities)+groupSize-1)/groupSize), begun: joined, inStep: joined}
	// Fresh pages are quicker to write than to read and then write.
	clear(t.groups)
	for curve := range len(t.groups) * groupSize {
		g, k := t.at(curve)
		equity := equities[min(curve, len(equities)-1)]
		for _, level := range []*column{&g.start, &g.equity, &g.last, &g.peak, &g.joinedAt} {
			level[k] = equity
		}
		g.lowest[k] = 1
	}
	return t
}

func (t *Tracker) at(curve int) (*group, uint) {
	return &t.groups[uint(curve)/groupSize], uint(curve) % groupSize
}

// Set gives a curve's next point, with the gross value then held and the value traded since its last.
// A curve that reaches zero must stay there.
func (t *Tracker) Set(curve int, equity, held, traded float64) {
	g, k := t.at(curve)
	g.equity[k], g.held[k], g.traded[k] = equity, held, traded
}

// Point is the arguments of Set.
type Point struct{ Equity, Held, Traded float64 }

// SetPair is Set for the curves 2*pair and 2*pair+1.
func (t *Tracker) SetPair(pair int, first, second Point) {
	g, k := &t.groups[uint(pair)/2], 2*(uint(pair)%2)
	g.equity[k], g.equity[k+1] = first.Equity, second.Equity
	g.held[k], g.held[k+1] = first.Held, second.Held
	g.traded[k], g.traded[k+1] = first.Traded, second.Traded
}

// Add takes the points that were set, and the benchmark's return since the last point that it shared:
// NaN if it lacks this one, and any number if this is the first that it shares.
func (t *Tracker) Add(benchmark float64) {
	present := !math.IsNaN(benchmark)
	if present && t.inStep {
		addInStep(t.groups, benchmark)
	} else {
		addPortably(t.groups, benchmark, present, t.begun)
	}
	if present && t.begun {
		t.benchmark = t.benchmark.with(benchmark)
	}
	t.periods++
	t.begun = t.begun || present
	t.inStep = present
}

// addPortably compares the extremes as the vector code does, which matters only once equity has overflowed.
func addPortably(groups []group, benchmark float64, present, begun bool) {
	for i := range groups {
		g := &groups[i]
		for k, equity := range &g.equity {
			last, traded := g.last[k], g.traded[k]
			r := growth(last, equity)
			loss := min(r, 0)
			g.sum[k] += r
			g.squares[k] += float64(r * r)
			g.downside[k] += float64(loss * loss)
			if higher := g.peak[k] > equity; !higher {
				g.peak[k] = equity
			}
			if lower := g.lowest[k] < equity/g.peak[k]; !lower {
				g.lowest[k] = equity / g.peak[k]
			}
			exposure, turnover := share(g.held[k], equity), share(traded+traded, last+equity)
			g.tradedSum[k] += traded
			g.held[k] = exposure
			g.traded[k] = turnover
			g.exposure[k] += exposure
			g.turnover[k] += turnover
			if present && begun {
				if g.joinedAt[k] != last {
					r = growth(g.joinedAt[k], equity)
				}
				g.ownSum[k] += r
				g.ownSquares[k] += float64(r * r)
				g.cross[k] += float64(r * benchmark)
			}
			g.last[k] = equity
			if present {
				g.joinedAt[k] = equity
			}
		}
	}
}

// growth is the simple return. A ruined account stays at zero, which is no further loss.
func growth(from, to float64) float64 {
	if from == 0 {
		return 0
	}
	return to/from - 1
}

func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// Activity is how much of its equity a curve held, and how much it traded:
// over the mean of its equity before and after.
type Activity struct{ Exposure, Turnover float64 }

// Last returns a curve's latest equity, and the activity that led to it.
func (t *Tracker) Last(curve int) (float64, Activity) {
	g, k := t.at(curve)
	return g.last[k], Activity{g.held[k], g.traded[k]}
}

// Totals returns the sum of a curve's activity over its points, and the value that it traded.
func (t *Tracker) Totals(curve int) (Activity, float64) {
	g, k := t.at(curve)
	return Activity{g.exposure[k], g.turnover[k]}, g.tradedSum[k]
}

// Peak returns the highest point of a curve.
func (t *Tracker) Peak(curve int) float64 {
	g, k := t.at(curve)
	return g.peak[k]
}

// Periods returns the number of returns so far.
func (t *Tracker) Periods() float64 { return t.periods }
