package state

// Formulas is the encoder of a state made of formulas. Its parts were coded either all as digits or all as features.
type Formulas []*Coded

// Parts describes the digits of a state.
func (f Formulas) Parts() Parts {
	parts := make(Parts, len(f))
	for i, coded := range f {
		parts[i] = coded.Part
	}
	return parts
}

// States returns the number of states.
func (f Formulas) States() int { return f.Parts().States() }

// FeatureNames returns the formulas.
func (f Formulas) FeatureNames() []string {
	names := make([]string, len(f))
	for i, coded := range f {
		names[i] = coded.Part.Formula
	}
	return names
}

// First returns the row before which some part is always undefined.
func (f Formulas) First() int {
	first := 0
	for _, coded := range f {
		first = max(first, coded.first())
	}
	return first
}

// EncodeStates writes the states of the bars from a row on. Features have the one state 0.
func (f Formulas) EncodeStates(from int, out []uint16) {
	if f[0].features != nil {
		clear(out)
		return
	}
	to := from + len(out)
	states := f[0].digits[from:to]
	if len(f) == 1 {
		copy(out, states)
	}
	for k := 1; k < len(f); k += 2 {
		next := f[k]
		if k+1 == len(f) {
			appendDigits(out, states, states, next.digits[from:to], uint16(next.Part.Groups), 0)
			break
		}
		last := f[k+1]
		base := uint16(last.Part.Groups)
		appendDigits(out, states, next.digits[from:to], last.digits[from:to], uint16(next.Part.Groups)*base, base)
		states = out
	}
	for _, coded := range f {
		if coded.isDefinedFrom(from) {
			continue
		}
		for _, gap := range coded.gapsWithin(from, to) {
			for row := max(gap.from, from); row < min(gap.to, to); row++ {
				out[row-from] = Undefined
			}
		}
	}
}

// HasGaps implements Encoder.
func (f Formulas) HasGaps(from, to int) bool {
	for _, coded := range f {
		if !coded.isDefinedFrom(from) && len(coded.gapsWithin(from, to)) > 0 {
			return true
		}
	}
	return false
}

// appendDigitsPortably gives each state two more digits. A unit of the state is then worth scale,
// and one of the first digit base. out may be states.
func appendDigitsPortably(out, states, firsts, seconds []uint16, scale, base uint16) {
	states, firsts, seconds = states[:len(out)], firsts[:len(out)], seconds[:len(out)]
	// No state reaches 2^16, so four can share a word without carrying into each other.
	four := func(list []uint16) uint64 {
		return uint64(list[0]) | uint64(list[1])<<16 | uint64(list[2])<<32 | uint64(list[3])<<48
	}
	i := 0
	for ; i+4 <= len(out); i += 4 {
		sums := four(states[i:i+4])*uint64(scale) + four(firsts[i:i+4])*uint64(base) + four(seconds[i:i+4])
		to := out[i : i+4]
		to[0], to[1], to[2], to[3] = uint16(sums), uint16(sums>>16), uint16(sums>>32), uint16(sums>>48)
	}
	for ; i < len(out); i++ {
		out[i] = states[i]*scale + firsts[i]*base + seconds[i]
	}
}

// EncodeFeatures writes the features of the bars from a row on, a bar after a bar.
func (f Formulas) EncodeFeatures(from int, out []float64) {
	for i, coded := range f {
		for row, feature := range coded.features[from : from+len(out)/len(f)] {
			out[row*len(f)+i] = feature
		}
	}
}
