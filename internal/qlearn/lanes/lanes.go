// Package lanes does a small network's arithmetic on Width samples at once.
//
// A Vector holds one quantity for each sample, so a slice of them is a layer's values for a batch. Each function has
// a portable form, which defines it, and may have an assembly form that gives the same bits. The slices of an
// element-wise function must be as long as its first.
package lanes

// Width is the number of samples in a Vector.
const Width = 32

// Vector holds one quantity for each sample.
type Vector [Width]float32

// Sum is a sum over samples, kept in parts so that adding to it is fast.
type Sum [Width / 4]float32

// Total adds up the parts.
func (s *Sum) Total() float32 {
	return ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]))
}

// Combine adds a matrix product to dst: dst[i] gains weights[i*dstStride + j*srcStride] x src[j], for each j in turn.
func Combine(dst, src []Vector, weights []float32, dstStride, srcStride int) {
	if len(dst) > 0 && len(src) > 0 {
		_ = weights[(len(dst)-1)*dstStride+(len(src)-1)*srcStride]
		use.combine(dst, src, weights, dstStride, srcStride)
	}
}

// Correlate adds the sum over samples of a[i] x b[j] to sums[i*len(b) + j]. a must be finite.
func Correlate(sums []Sum, a, b []Vector) {
	if len(a) > 0 && len(b) > 0 {
		use.correlate(sums[:len(a)*len(b)], a, b)
	}
}

// Multiply sets dst to a x b.
func Multiply(dst, a, b []Vector) { use.multiply(dst, a[:len(dst)], b[:len(dst)]) }

// AddProduct adds a x b to dst.
func AddProduct(dst, a, b []Vector) { use.addProduct(dst, a[:len(dst)], b[:len(dst)]) }

// Subtract sets dst to a - b.
func Subtract(dst, a, b []Vector) { use.subtract(dst, a[:len(dst)], b[:len(dst)]) }

// Rectify replaces what is not positive by zero.
func Rectify(values []Vector) { use.keepPositive(values, values, values) }

// RectifyGradient turns the gradient at Rectify's outputs into that at its inputs.
func RectifyGradient(gradient, outputs []Vector) {
	use.keepPositive(gradient, gradient, outputs[:len(gradient)])
}

// Sigmoid applies SigmoidOf.
func Sigmoid(values []Vector) { use.sigmoid(values) }

// SigmoidGradient turns the gradient at Sigmoid's outputs into that at its inputs.
func SigmoidGradient(gradient, outputs []Vector) {
	use.sigmoidGradient(gradient, gradient, outputs[:len(gradient)])
}

// sigmoidLimit is where SigmoidOf has come within 0.0001 of 0 or 1, and stays.
const sigmoidLimit = 9

// SigmoidOf is 1/(1 + exp(-x)) to within 0.0002, by a Padé approximant.
func SigmoidOf(x float32) float32 {
	if x > sigmoidLimit {
		x = sigmoidLimit
	} else if x < -sigmoidLimit {
		x = -sigmoidLimit
	}
	square := float32(x * x)
	above := float32(float32(float32((square+1512)*square)+277200)*square) + 8648640
	below := float32(float32(float32(float32(float32(112*square)+50400)*square)+3991680)*square) + 34594560
	return 0.5 + float32(x*above)/below
}
