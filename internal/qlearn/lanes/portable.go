package lanes

import (
	"math"
)

// kernels is one implementation of the package's functions. Their arguments have been checked.
type kernels struct {
	combine   func(dst, src []Vector, weights []float32, dstStride, srcStride int)
	correlate func(sums []Sum, a, b []Vector)
	sigmoid   func(values []Vector)

	multiply, addProduct, subtract, keepPositive, sigmoidGradient func(dst, a, b []Vector)
}

var portable = kernels{
	combine:   combine,
	correlate: correlate,
	sigmoid: func(values []Vector) {
		each(values, values, values, func(x, _, _ float32) float32 { return SigmoidOf(x) })
	},
	multiply: func(dst, a, b []Vector) {
		each(dst, a, b, func(_, a, b float32) float32 { return a * b })
	},
	addProduct: func(dst, a, b []Vector) {
		each(dst, a, b, func(old, a, b float32) float32 { return old + float32(a*b) })
	},
	subtract: func(dst, a, b []Vector) {
		each(dst, a, b, func(_, a, b float32) float32 { return a - b })
	},
	keepPositive: func(dst, a, b []Vector) {
		// A mask, since a branch on the sign could not be predicted.
		each(dst, a, b, func(_, a, b float32) float32 {
			const infinity = 0x7f800000
			ifPositive := uint32((int64(math.Float32bits(b)-1) - infinity) >> 63)
			return math.Float32frombits(math.Float32bits(a) & ifPositive)
		})
	},
	sigmoidGradient: func(dst, a, b []Vector) {
		each(dst, a, b, func(_, gradient, output float32) float32 { return gradient * float32(output*(1-output)) })
	},
}

func each(dst, a, b []Vector, f func(old, a, b float32) float32) {
	for i := range dst {
		to, first, second := &dst[i], &a[i], &b[i]
		for lane := range to {
			to[lane] = f(to[lane], first[lane], second[lane])
		}
	}
}

// combine takes several terms at a time, whose weights then stay in registers.
func combine(dst, src []Vector, weights []float32, dstStride, srcStride int) {
	for i := range dst {
		to, row := &dst[i], weights[i*dstStride:]
		four := func(j int) quartet {
			return quartet{row[j*srcStride], row[(j+1)*srcStride], row[(j+2)*srcStride], row[(j+3)*srcStride]}
		}
		j := 0
		for ; j+8 <= len(src); j += 8 {
			addEight(to, (*[8]Vector)(src[j:]), four(j), four(j+4))
		}
		for ; j+4 <= len(src); j += 4 {
			addFour(to, (*[4]Vector)(src[j:]), four(j))
		}
		for ; j < len(src); j++ {
			addOne(to, &src[j], row[j*srcStride])
		}
	}
}

func addEight(to *Vector, x *[8]Vector, early, late quartet) {
	for lane := range to {
		sum := early.addTo(to[lane], x[0][lane], x[1][lane], x[2][lane], x[3][lane])
		to[lane] = late.addTo(sum, x[4][lane], x[5][lane], x[6][lane], x[7][lane])
	}
}

func addFour(to *Vector, x *[4]Vector, weights quartet) {
	for lane := range to {
		to[lane] = weights.addTo(to[lane], x[0][lane], x[1][lane], x[2][lane], x[3][lane])
	}
}

func addOne(to, x *Vector, weight float32) {
	for lane := range to {
		to[lane] += float32(weight * x[lane])
	}
}

func correlate(sums []Sum, a, b []Vector) {
	for j := range b {
		// About half of a layer's rectified units are off in every lane, and add nothing.
		if b[j] != (Vector{}) {
			correlateColumn(sums[j:], len(b), a, &b[j])
		}
	}
}

// correlateColumn adds to every so many sums. It keeps in registers the lanes of y that go to two parts of each.
func correlateColumn(sums []Sum, stride int, a []Vector, y *Vector) {
	for k := 0; k <= len(Sum{})-2; k += 2 {
		even := quartet{y[k], y[k+8], y[k+16], y[k+24]}
		odd := quartet{y[k+1], y[k+9], y[k+17], y[k+25]}
		for i := range a {
			x, sum := (*[26]float32)(a[i][k:]), (*[2]float32)(sums[i*stride][k:])
			sum[0] += even.dot(x[0], x[8], x[16], x[24])
			sum[1] += odd.dot(x[1], x[9], x[17], x[25])
		}
	}
}

// quartet is four factors. Unlike an array, it is kept in registers.
type quartet struct{ a, b, c, d float32 }

// addTo adds the products one after another.
func (q quartet) addTo(sum, a, b, c, d float32) float32 {
	return sum + float32(q.a*a) + float32(q.b*b) + float32(q.c*c) + float32(q.d*d)
}

// dot adds them in pairs.
func (q quartet) dot(a, b, c, d float32) float32 {
	return (float32(q.a*a) + float32(q.b*b)) + (float32(q.c*c) + float32(q.d*d))
}
