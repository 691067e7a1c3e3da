// Package metrics holds pure functions on returns. Every product that feeds a sum is converted first,
// so that no processor's fused arithmetic can change a digit.
package metrics

import (
	"math"
	"strconv"
)

// Figure is a number that may be undefined, which it holds as NaN: null in JSON and empty in CSV.
type Figure float64

// Undefined returns the figure that has no value.
func Undefined() Figure { return Figure(math.NaN()) }

// Defined reports whether the figure is a finite number.
func (f Figure) Defined() bool { return !math.IsNaN(float64(f)) && !math.IsInf(float64(f), 0) }

// String returns the shortest text that reads back as the same number, or nothing if it is undefined.
func (f Figure) String() string { return string(f.Append(make([]byte, 0, 32))) }

// Append appends what String returns.
func (f Figure) Append(text []byte) []byte {
	if !f.Defined() {
		return text
	}
	if f == 0 {
		return append(text, '0') // never -0
	}
	format := byte('f')
	if size := math.Abs(float64(f)); size < 1e-6 || size >= 1e21 {
		format = 'e'
	}
	return strconv.AppendFloat(text, float64(f), format, -1, 64)
}

// MarshalJSON writes the number, or null.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Defined() {
		return []byte("null"), nil
	}
	return []byte(f.String()), nil
}

// UnmarshalJSON reads a number, or null.
func (f *Figure) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		text = nil
	}
	return f.UnmarshalCSV(string(text))
}

// MarshalCSV writes the number, or nothing.
func (f Figure) MarshalCSV() (string, error) { return f.String(), nil }

// UnmarshalCSV reads a number, or nothing.
func (f *Figure) UnmarshalCSV(text string) error {
	if text == "" {
		*f = Undefined()
		return nil
	}
	x, err := strconv.ParseFloat(text, 64)
	*f = Figure(x)
	return err
}
