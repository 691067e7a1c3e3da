package state

import "math"

// bookClip is the most standard deviations that a scaled feature may lie from its mean.
const bookClip = 6

// BookScaler standardises features. One that never varied has Gain 0.
type BookScaler struct {
	Mean []float64 `json:"mean"`
	// Gain is one over the standard deviation.
	Gain []float64 `json:"gain"`
}

// BookMoments gathers the mean and variance of each feature. The zero value is empty.
type BookMoments struct {
	count float64
	// Sums are taken around the first row, so that a large mean does not cancel the variance.
	origin, sum, squares []float64
}

// Add takes in one row.
func (m *BookMoments) Add(features []float64) {
	if m.count == 0 {
		m.origin = append(m.origin, features...)
		m.sum, m.squares = make([]float64, len(features)), make([]float64, len(features))
	}
	m.count++
	origin, sum, squares := m.origin[:len(features)], m.sum[:len(features)], m.squares[:len(features)]
	for j, x := range features {
		x -= origin[j]
		sum[j] += x
		squares[j] += float64(x * x)
	}
}

// Scaler returns the scaler of the rows taken in.
func (m *BookMoments) Scaler() BookScaler {
	s := BookScaler{Mean: make([]float64, len(m.sum)), Gain: make([]float64, len(m.sum))}
	for j := range m.sum {
		offset := m.sum[j] / m.count
		s.Mean[j] = m.origin[j] + offset
		// A spread this small beside the mean is the rounding of prices, not information.
		if deviation := math.Sqrt(m.squares[j]/m.count - float64(offset*offset)); deviation > 1e-7*math.Abs(s.Mean[j]) {
			s.Gain[j] = 1 / deviation
		}
	}
	return s
}

// Scale writes the standardised features to the start of scaled.
func (s *BookScaler) Scale(scaled, features []float64) {
	scaleBookPortably(scaled, features, s.Mean, s.Gain)
}

// Scale32 is Scale, rounded to float32.
func (s *BookScaler) Scale32(scaled []float32, features []float64) {
	scaleBook32(scaled, features, s.Mean, s.Gain)
}

func scaleBookPortably[F float32 | float64](scaled []F, features, mean, gain []float64) {
	scaled, mean, gain = scaled[:len(features)], mean[:len(features)], gain[:len(features)]
	for j, x := range features {
		z := (x - mean[j]) * gain[j]
		if z*z > bookClip*bookClip {
			z = math.Copysign(bookClip, z)
		}
		scaled[j] = F(z)
	}
}
