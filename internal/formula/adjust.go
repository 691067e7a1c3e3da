package formula

import "math"

// totals describes the values of one time, of which origin is the first. sum is of their distances from it.
type totals struct{ origin, count, sum, size float64 }

// adjustment makes (x - origin - shift) / divisor of each x, and 0 of a result that is no larger than noise.
type adjustment struct{ origin, shift, divisor, noise float64 }

// demean gives exactly 0 to a value that differs from the mean by rounding alone, as the middle rank does.
// Otherwise a rule would trade that difference, and scale could blow it up.
func demean(t totals) adjustment {
	const rounding = 1e-14
	return adjustment{origin: t.origin, shift: t.sum / t.count, divisor: 1, noise: rounding * finite(t.size) / t.count}
}

func scale(t totals) adjustment { return adjustment{divisor: finite(t.size), noise: -1} }

// adjusting returns the operation that adjusts the values of each time by their totals.
func adjusting(by func(totals) adjustment) across {
	return across{
		kernel: func(values []float64, _ *scratch) { by(totalsOf(values)).apply(values) },
		whole:  func(t *tile, _ *scratch) bool { return adjustTile(t.values, by) },
	}
}

func totalsOf(values []float64) totals {
	t := totals{origin: values[0], count: float64(len(values))}
	for _, value := range values {
		t.sum += value - t.origin
		t.size += math.Abs(value)
	}
	return t
}

func (a adjustment) apply(values []float64) {
	for i, value := range values {
		values[i] = finite((value - a.origin - a.shift) / a.divisor)
		if math.Abs(values[i]) <= a.noise {
			values[i] = 0
		}
	}
}
