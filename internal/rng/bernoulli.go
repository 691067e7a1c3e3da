package rng

// UniformRow is an endless row of uniform numbers. Any number of Bernoullis can share one, whatever their chances.
type UniformRow struct {
	key Key
	// Up to 64 neighbours lie in two words at most, so an even and an odd one are kept.
	at    [2]int
	words [2]Uniforms
}

// NewUniformRow returns the row of a key.
func NewUniformRow(key Key) *UniformRow { return &UniformRow{key: key, at: [2]int{-1, -1}} }

func (r *UniformRow) word(at int) *Uniforms {
	if r.at[at%2] != at {
		r.at[at%2] = at
		r.words[at%2].Draw(r.key, uint64(at))
	}
	return &r.words[at%2]
}

// Bernoulli is a random bit for each number of a row: whether that number is below a chance.
type Bernoulli struct {
	row    *UniformRow
	chance Chance
	// word holds the 64 bits from number 64*at on.
	at   int
	word uint64
	// ahead holds the words from first up to end, where vector code has drawn several at once.
	ahead      [wordsAhead]uint64
	first, end int
}

const wordsAhead = 8

// NewBernoulli returns bits that are each set with a probability.
func NewBernoulli(row *UniformRow, probability float64) *Bernoulli {
	return &Bernoulli{row: row, chance: NewChance(probability), at: -1}
}

// Bit returns the nth bit.
func (b *Bernoulli) Bit(n int) bool {
	if at := n >> 6; at != b.at {
		b.load(at)
	}
	return b.word>>(uint(n)%64)&1 == 1
}

// Bits returns up to 64 bits from the nth on, lowest first. Any past count are to be ignored.
func (b *Bernoulli) Bits(n, count int) uint64 {
	at, skipped := n>>6, uint(n)%64
	if at != b.at {
		b.load(at)
	}
	bits := b.word >> skipped
	if int(skipped)+count > 64 {
		b.load(at + 1)
		bits |= b.word << (64 - skipped)
	}
	return bits
}

func (b *Bernoulli) load(at int) {
	b.at = at
	switch {
	case b.first <= at && at < b.end:
	case belowInVectors(&b.ahead, b.row.key, uint64(at), &b.chance):
		b.first = at
		b.end = at + wordsAhead
	default:
		b.word = b.row.word(at).Below(&b.chance)
		return
	}
	b.word = b.ahead[at-b.first]
}
