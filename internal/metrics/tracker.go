package metrics

import "math"

// Tracker takes an equity curve one point at a time, so that a sweep need not keep its curves.
type Tracker struct {
	start, last, peak, lowest float64
	returns                   moments
	downside                  float64
	// Against the benchmark, returns run between the points that both curves have.
	joinedAt       float64
	own, benchmark moments
	cross          float64
}

type moments struct{ n, sum, squares float64 }

func (m *moments) add(x float64) {
	m.n++
	m.sum += x
	m.squares += float64(x * x)
}

func (m *moments) mean() float64 { return m.sum / m.n }

// variance has n-1 degrees of freedom. What is only rounding error counts as zero.
func (m *moments) variance() float64 {
	spread := m.squares - float64(m.sum*m.mean())
	if spread <= float64(1e-13*m.squares)+float64(1e-28*m.n) {
		spread = 0
	}
	if m.n < 2 {
		return math.NaN()
	}
	return spread / (m.n - 1)
}

// Track starts a curve. joined says whether the benchmark has this first point too.
func Track(equity float64, joined bool) Tracker {
	t := Tracker{start: equity, last: equity, peak: equity, lowest: 1, joinedAt: math.NaN()}
	if joined {
		t.joinedAt = equity
	}
	return t
}

// Add takes the next point, and the benchmark's return since the last point that they shared:
// NaN if it lacks this one, and any number if this is the first that they share.
func (t *Tracker) Add(equity, benchmark float64) {
	r := growth(t.last, equity)
	t.returns.add(r)
	loss := (r - math.Abs(r)) / 2
	t.downside += float64(loss * loss)
	t.peak = max(t.peak, equity)
	t.lowest = min(t.lowest, equity/t.peak)
	if !math.IsNaN(benchmark) {
		if t.joinedAt != t.last {
			r = growth(t.joinedAt, equity)
		}
		if !math.IsNaN(r) {
			t.own.add(r)
			t.benchmark.add(benchmark)
			t.cross += float64(r * benchmark)
		}
		t.joinedAt = equity
	}
	t.last = equity
}

// growth is the simple return. A ruined account stays at zero, which is no further loss.
func growth(from, to float64) float64 {
	if from == 0 {
		return 0
	}
	return to/from - 1
}

// Last returns the latest equity.
func (t *Tracker) Last() float64 { return t.last }

// Periods returns the number of returns so far.
func (t *Tracker) Periods() float64 { return t.returns.n }

// Performance is what a curve says of return and risk, as empyrical defines each figure.
type Performance struct {
	TotalReturn  Figure `json:"total_return"`
	AnnualReturn Figure `json:"annual_return"`
	Volatility   Figure `json:"volatility"`
	Sharpe       Figure `json:"sharpe"`
	Sortino      Figure `json:"sortino"`
	MaxDrawdown  Figure `json:"max_drawdown"`
	Calmar       Figure `json:"calmar"`
	Alpha        Figure `json:"alpha"`
	Beta         Figure `json:"beta"`
	// InformationRatio is per period, not annualised.
	InformationRatio Figure `json:"information_ratio"`
}

// Performance returns the figures at so many periods a year; the joined curve may have fewer.
func (t *Tracker) Performance(perYear, joinedPerYear float64) Performance {
	total := t.last/t.start - 1
	annual := compound(t.last/t.start, perYear/t.returns.n)
	if t.returns.n == 0 {
		annual = math.NaN()
	}
	mean, deviation, root := t.returns.mean(), math.Sqrt(t.returns.variance()), math.Sqrt(perYear)
	beta := (t.cross - float64(t.own.sum*t.benchmark.mean())) / (t.own.n - 1) / t.benchmark.variance()
	active := moments{t.own.n, t.own.sum - t.benchmark.sum, t.own.squares - float64(2*t.cross) + t.benchmark.squares}
	if active.squares <= 1e-13*t.own.squares {
		active.squares = 0
	}
	return Performance{
		TotalReturn:      finite(total),
		AnnualReturn:     finite(annual),
		Volatility:       finite(deviation * root),
		Sharpe:           finite(mean / deviation * root),
		Sortino:          finite(mean / math.Sqrt(t.downside/t.returns.n) * root),
		MaxDrawdown:      finite(t.lowest - 1),
		Calmar:           finite(annual / (1 - t.lowest)),
		Alpha:            finite(compound(1+t.own.mean()-float64(float64(finite(beta))*t.benchmark.mean()), joinedPerYear)),
		Beta:             finite(beta),
		InformationRatio: finite(active.mean() / math.Sqrt(active.variance())),
	}
}

// finite turns what a zero divisor gives into the undefined figure.
func finite(x float64) Figure {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return Undefined()
	}
	return Figure(x)
}
