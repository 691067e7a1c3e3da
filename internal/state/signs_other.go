//go:build !amd64 || purego

package state

func (s Signs) addDigits(states []uint16, values []float64, first, scale int) {
	s.addDigitsPortably(states, values, first, scale)
}
