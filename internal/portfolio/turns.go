package portfolio

// A reversal is linear in an account's cash and shares, and so is any run of them. Four fills and the side
// before them make only 32 patterns, so Turns works out each pattern once and any number of stakes look theirs up.
const (
	blockFills = 4
	patterns   = 2 << blockFills
	// tableBlocks keeps the table within a first-level cache.
	tableBlocks = 7
	// WordFills is the most fills that one call of Turns.Apply takes.
	WordFills = 2 * tableBlocks * blockFills
	// StakeGroup is the number of stakes that are stepped together.
	StakeGroup = 4
)

// quad has a term for the net account's cash, its shares, the gross account's cash, and its shares.
type quad = [4]float64

// block says, for each pattern, what each term of a stake adds to the new cash, the new shares and the value traded.
type block struct {
	cash, shares, traded [patterns]quad
}

// Turns applies fills to many stakes that are always long or short.
type Turns struct {
	blocks [tableBlocks]block
}

// Apply fills every stake at up to WordFills prices. Bit 0 of a stake's word is the side that it holds,
// and bit i its side after the ith price: 1 for short. Bits past the last price must repeat the last side.
// The number of stakes must be a multiple of StakeGroup, and each must survive these prices.
func (t *Turns) Apply(stakes []Stake, words []uint64, prices []float64, rate float64) {
	var padded [WordFills]float64
	count := (copy(padded[:], prices) + blockFills - 1) / blockFills
	for i := len(prices); i < count*blockFills; i++ {
		padded[i] = 1
	}
	for done := 0; done < count; done += tableBlocks {
		blocks := t.blocks[:min(tableBlocks, count-done)]
		tabulate(blocks, padded[done*blockFills:], rate)
		step(stakes, words[:len(stakes)], uint(done*blockFills), blocks)
	}
}

func tabulatePortable(blocks []block, prices []float64, rate float64) {
	for i := range blocks {
		b := &blocks[i]
		for _, still := range [...]int{0, patterns - 1} {
			b.cash[still], b.shares[still], b.traded[still] = quad{1, 0, 1, 0}, quad{0, 1, 0, 1}, quad{}
		}
		// A pattern whose last reversal is at fill k follows from the one that stays put from there on.
		for k, price := range prices[i*blockFills:][:blockFills] {
			later := (patterns - 1) &^ (2<<k - 1)
			for earlier := range 1 << k {
				b.reverse(earlier, earlier|later, -1, price, rate)
				b.reverse(earlier|1<<k|later, earlier|1<<k, +1, price, rate)
			}
		}
	}
}

func (b *block) reverse(from, to int, side, price, rate float64) {
	for term, rate := range (quad{rate, rate, 0, 0}) {
		before := Position{b.cash[from][term], b.shares[from][term]}
		shares := float64(before.Equity(price) * (side / price))
		cash, traded := settle(before.Cash, shares-before.Shares, price, side, rate)
		b.cash[to][term], b.shares[to][term], b.traded[to][term] = cash, shares, b.traded[from][term]+traded
	}
}

func stepPortable(stakes []Stake, words []uint64, shift uint, blocks []block) {
	for i := range stakes {
		s, word := &stakes[i], words[i]>>shift
		for k := range blocks {
			b, pattern := &blocks[k], word%patterns
			for account, p := range s.Accounts {
				cash, shares, traded := b.cash[pattern][2*account:], b.shares[pattern][2*account:], b.traded[pattern][2*account:]
				s.traded[account][0] += float64(traded[0] * p.Cash)
				s.traded[account][1] += float64(traded[1] * p.Shares)
				s.Accounts[account] = Position{
					Cash:   float64(cash[0]*p.Cash) + float64(cash[1]*p.Shares),
					Shares: float64(shares[0]*p.Cash) + float64(shares[1]*p.Shares),
				}
			}
			word >>= blockFills
		}
	}
}
