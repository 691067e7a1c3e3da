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

// effect says what each term of a stake adds to the new cash, the new shares and the value traded.
type effect struct{ cash, shares, traded quad }

// block has the effect of each pattern.
type block [patterns]effect

// Room returns how many stakes Turns.Apply needs to be given for so many that are in use.
func Room(stakes int) int {
	if stakes <= StakeGroup {
		return stakes
	}
	return (stakes + StakeGroup - 1) / StakeGroup * StakeGroup
}

// Turns applies fills to many stakes that are always long or short.
type Turns struct {
	blocks [tableBlocks]block
}

// Apply fills every stake at up to WordFills prices. Bit 0 of a stake's word is the side that it holds,
// and bit i its side after the ith price: 1 for short. Bits past the last price must repeat the last side.
// The number of stakes must come from Room, and each must survive these prices.
func (t *Turns) Apply(stakes []Stake, words []uint64, prices []float64, rate float64) {
	var padded [WordFills]float64
	count := (copy(padded[:], prices) + blockFills - 1) / blockFills
	for i := len(prices); i < count*blockFills; i++ {
		padded[i] = 1
	}
	if len(stakes) <= StakeGroup {
		// Too few to pay for a table, so each works out its own patterns, with the same roundings.
		for i := range stakes {
			stepAlone(&stakes[i], words[i], padded[:count*blockFills], rate)
		}
		return
	}
	for done := 0; done < count; done += tableBlocks {
		blocks := t.blocks[:min(tableBlocks, count-done)]
		tabulate(blocks, padded[done*blockFills:], rate)
		step(stakes, words[:len(stakes)], uint(done*blockFills), blocks)
	}
}

func stayPut() effect { return effect{cash: quad{1, 0, 1, 0}, shares: quad{0, 1, 0, 1}} }

// reverse sets the effect to that of an earlier one followed by a change to a side.
func (e *effect) reverse(earlier *effect, side, price, rate float64) {
	for term, rate := range (quad{rate, rate, 0, 0}) {
		before := Position{earlier.cash[term], earlier.shares[term]}
		shares := float64(before.Equity(price) * (side / price))
		cash, traded := settle(before.Cash, shares-before.Shares, price, side, rate)
		e.cash[term], e.shares[term], e.traded[term] = cash, shares, earlier.traded[term]+traded
	}
}

func (e *effect) apply(s *Stake) {
	for account, p := range s.Accounts {
		cash, shares, traded := e.cash[2*account:], e.shares[2*account:], e.traded[2*account:]
		s.traded[account][0] += float64(traded[0] * p.Cash)
		s.traded[account][1] += float64(traded[1] * p.Shares)
		s.Accounts[account] = Position{
			Cash:   float64(cash[0]*p.Cash) + float64(cash[1]*p.Shares),
			Shares: float64(shares[0]*p.Cash) + float64(shares[1]*p.Shares),
		}
	}
}

func tabulatePortable(blocks []block, prices []float64, rate float64) {
	for i := range blocks {
		b := &blocks[i]
		b[0], b[patterns-1] = stayPut(), stayPut()
		// A pattern whose last reversal is at fill k follows from the one that stays put from there on.
		for k, price := range prices[i*blockFills:][:blockFills] {
			later := (patterns - 1) &^ (2<<k - 1)
			for earlier := range 1 << k {
				b[earlier|later].reverse(&b[earlier], -1, price, rate)
				b[earlier|1<<k].reverse(&b[earlier|1<<k|later], +1, price, rate)
			}
		}
	}
}

func stepPortable(stakes []Stake, words []uint64, shift uint, blocks []block) {
	for i := range stakes {
		for k, word := 0, words[i]>>shift; k < len(blocks); k, word = k+1, word>>blockFills {
			blocks[k][word%patterns].apply(&stakes[i])
		}
	}
}

func stepAlonePortable(s *Stake, word uint64, prices []float64, rate float64) {
	for ; len(prices) > 0; prices = prices[blockFills:] {
		e := stayPut()
		for _, price := range prices[:blockFills] {
			if (word^word>>1)&1 == 1 {
				e.reverse(&e, 1-float64(word&2), price, rate)
			}
			word >>= 1
		}
		e.apply(s)
	}
}
