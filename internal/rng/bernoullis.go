package rng

// chancesInVector is how many chances the vector code compares at once.
const chancesInVector = 4

// Bernoullis is a Bernoulli for each of some chances on one row. Many are quicker together than apart.
type Bernoullis struct {
	row  *UniformRow
	each []*Bernoulli
	// ones has the leading digits of a few chances side by side.
	ones [][leading][chancesInVector]uint64
	// words holds each chance's 64 bits from number 64*at on, and level those that its leading digits left open.
	at           int
	words, level []uint64
}

// NewBernoullis returns none yet.
func NewBernoullis(row *UniformRow) *Bernoullis { return &Bernoullis{row: row} }

// Add adds bits that are each set with a probability.
func (b *Bernoullis) Add(probability float64) {
	alone, lane := NewBernoulli(b.row, probability), len(b.each)%chancesInVector
	if lane == 0 {
		b.ones = append(b.ones, [leading][chancesInVector]uint64{})
		b.words = make([]uint64, len(b.ones)*chancesInVector)
		b.level = make([]uint64, len(b.words))
	}
	for k, one := range alone.chance.ones {
		b.ones[len(b.ones)-1][k][lane] = one
	}
	b.each = append(b.each, alone)
	b.at = -1
}

// Bits is Bernoulli.Bits for each chance, in the order of their adding.
func (b *Bernoullis) Bits(n, count int, out []uint64) {
	at, skipped := n>>6, uint(n)%64
	if at != b.at {
		b.load(at)
	}
	out = out[:len(b.each)]
	for i, word := range b.words[:len(out)] {
		out[i] = word >> skipped
	}
	if int(skipped)+count > 64 {
		b.load(at + 1)
		for i, word := range b.words[:len(out)] {
			out[i] |= word << (-skipped % 64)
		}
	}
}

func (b *Bernoullis) load(at int) {
	const few = 4
	b.at = at
	if len(b.each) <= few || !compareInVectors(b.words, b.level, b.row.word(at).leadingDigits(), b.ones) {
		for i, alone := range b.each {
			b.words[i] = alone.Bits(64*at, 64)
		}
		return
	}
	for i, alone := range b.each {
		if b.level[i] != 0 || alone.chance.certain {
			b.words[i] = b.row.word(at).Below(&alone.chance)
		}
	}
}
