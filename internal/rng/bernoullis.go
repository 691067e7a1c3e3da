package rng

// chancesInVector is how many chances the vector code compares at once.
const chancesInVector = 4

// Bernoullis is a Bernoulli for each of some chances on one row. Many are quicker together than apart.
type Bernoullis struct {
	row     *UniformRow
	chances []Chance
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
	chance, lane := NewChance(probability), len(b.chances)%chancesInVector
	if lane == 0 {
		b.ones = append(b.ones, [leading][chancesInVector]uint64{})
		b.words = make([]uint64, len(b.ones)*chancesInVector)
		b.level = make([]uint64, len(b.words))
	}
	for k, one := range chance.ones {
		b.ones[len(b.ones)-1][k][lane] = one
	}
	b.chances = append(b.chances, chance)
	b.at = -1
}

// Bits is Bernoulli.Bits for each chance, in the order of their adding.
func (b *Bernoullis) Bits(n, count int, out []uint64) {
	at, skipped := n>>6, uint(n)%64
	if at != b.at {
		b.load(at)
	}
	out = out[:len(b.chances)]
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
	b.at = at
	u := b.row.word(at)
	compared := len(b.chances) > 2 && compareInVectors(b.words, b.level, u.leadingDigits(), b.ones)
	for i := range b.chances {
		if !compared || b.level[i] != 0 || b.chances[i].certain {
			b.words[i] = u.Below(&b.chances[i])
		}
	}
}
