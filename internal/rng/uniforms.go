package rng

// leading is how many binary digits nearly always settle whether each of 64 numbers is below a chance.
const leading = 12

// Uniforms is 64 independent numbers from 0 up to 1. Word i of its table has the ith binary digit of each.
type Uniforms struct {
	table Key
	// digits keeps the leading words once a chance has needed them.
	digits [leading]uint64
	known  bool
}

// Draw makes them the nth set of a key.
func (u *Uniforms) Draw(k Key, n uint64) { u.table, u.known = k.Sub(n), false }

func (u *Uniforms) leadingDigits() *[leading]uint64 {
	if !u.known {
		for k := range u.digits {
			u.digits[k] = u.table.Word(uint64(k))
		}
		u.known = true
	}
	return &u.digits
}

// Chance is a probability, as Uniforms compares with it.
type Chance struct {
	certain bool
	// fraction has its binary digits from the top down, and ones a word of each of the leading ones.
	fraction uint64
	ones     [leading]uint64
}

// NewChance prepares a probability.
func NewChance(p float64) Chance {
	if p >= 1 {
		return Chance{certain: true}
	}
	c := Chance{fraction: uint64(p*0x1p63) << 1}
	for i := range c.ones {
		c.ones[i] = -(c.fraction << i >> 63)
	}
	return c
}

// Below sets a bit for each number that is below a chance. It compares one digit at a time, until no number
// is still level with the chance.
func (u *Uniforms) Below(c *Chance) uint64 {
	if c.certain {
		return ^uint64(0)
	}
	below := uint64(0)
	level := ^uint64(0)
	rest := c.fraction
	i := uint64(0)
	// A fixed number of digits costs less than a loop whose end cannot be predicted, unless the chance has few.
	if rest<<(leading/2) != 0 {
		for k, digit := range u.leadingDigits() {
			below, level = compare(below, level, digit, c.ones[k])
		}
		rest = rest << leading
		i = leading
	}
	for ; level != 0 && rest != 0; rest, i = rest<<1, i+1 {
		below, level = compare(below, level, u.table.Word(i), -(rest >> 63))
	}
	return below
}

func compare(below, level, digit, one uint64) (nowBelow, stillLevel uint64) {
	parted := level & (digit ^ one)
	return below | parted&one, level ^ parted
}
