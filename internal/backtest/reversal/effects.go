package reversal

import (
	"math/bits"
	"slices"

	"qtrade/internal/portfolio"
	"qtrade/internal/vector"
)

// A reversal is linear in an account's cash and shares, and so is any run of them. composer therefore works out the
// effect of a run once for all the pairs that make it: first of each of the 32 patterns of four fills, and then of
// each half of a word. Neighbours in a sweep mostly decide alike, so few halves are distinct.
// An effect is always built up in that same order, which is why no pair's digits depend on the others.
const (
	blockFills = 4
	patterns   = 2 << blockFills
	// halfBlocks keeps a table within a first-level cache.
	halfBlocks = 7
	halfFills  = halfBlocks * blockFills
	halfMask   = 2<<halfFills - 1
	// wordFills is the most fills that one call of composer.apply takes.
	wordFills = 2 * halfFills
	// fewWords is the most words for which a whole table is not worth making.
	fewWords = 3
	// spare is how far past the end of a list the vector code may read or write.
	spare = 8
)

// quad has a term for the net account's cash, its shares, the gross account's cash, and its shares.
type quad = [4]float64

// effect is a linear map of a pair. Each new term is own times the old one, plus other times the old other term of
// the same account. traded is what each old term adds to the value traded.
type effect struct{ own, other, traded quad }

// block has the effect of each pattern.
type block [patterns]effect

// composer applies fills to many pairs that are always long or short.
type composer struct {
	// The lists hold no pointers, so the runtime aligns them with cache lines.
	blocks []block
	parts  []uint64
	halves [2][]effect
}

// apply fills every pair at up to wordFills prices, and adds the number of its reversals to reversals.
// Bit 0 of a pair's word is the side that it holds, and bit i its side after the ith price: 1 for short.
// Bits past the last price must repeat the last side. Each pair must survive these prices.
func (t *composer) apply(pairs []accountPair, words []uint64, reversals []int, prices []float64, rate float64) {
	if room := len(pairs) + spare; len(t.parts) < room {
		t.blocks = make([]block, halfBlocks)
		t.parts = make([]uint64, room)
		t.halves = [2][]effect{make([]effect, room), make([]effect, room)}
	}
	// No side changes past the last price, so any may follow it.
	const reach = wordFills + spare
	padded := prices[:min(reach, cap(prices))]
	if len(padded) < reach {
		padded = slices.Concat(prices, slices.Repeat([]float64{1}, reach))
	}
	words = words[:len(pairs)]
	for half, effects := range t.halves {
		first := half * halfFills
		blocks := t.blocks[:max(min((len(prices)-first+blockFills-1)/blockFills, halfBlocks), 1)]
		parts := distinct(t.parts, words, uint(first))
		if len(parts) > fewWords {
			tabulate(blocks, padded[first:], rate)
		} else {
			for _, part := range parts {
				tabulateOne(blocks, part, padded[first:], rate)
			}
		}
		compose(effects, parts, blocks, rate)
	}
	step(pairs, words, reversals[:len(pairs)], t.halves[0], t.halves[1])
}

// distinctPortable lists the half of each word that starts at a bit, leaving out those that repeat the word before.
func distinctPortable(list, words []uint64, shift uint) int {
	n, last := 0, ^uint64(0)
	for _, word := range words {
		// A repeat is written over by the next: a branch on it could not be predicted.
		part := word >> (shift % 64) & halfMask
		list[n] = part
		n += vector.OneIf(part != last)
		last = part
	}
	return n
}

func stayPut() effect { return effect{own: quad{1, 1, 1, 1}} }

// turn is a change to a side at a price. perEquity is the shares that each unit of equity then holds.
type turn struct{ side, price, perEquity float64 }

func newTurn(side, price float64) turn { return turn{side, price, side / price} }

func (t turn) of(cash, shares, rate float64) (newCash, newShares, traded float64) {
	newShares = float64((cash + float64(shares*t.price)) * t.perEquity)
	newCash, traded = portfolio.ApplyFill(cash, newShares-shares, t.price, t.side, rate)
	return newCash, newShares, traded
}

// reverse sets the effect to that of an earlier one followed by a turn.
// It follows one unit of cash and one share through the net account, and then through the gross.
func (e *effect) reverse(earlier *effect, t turn, rate float64) {
	var traded float64
	e.own[0], e.other[1], traded = t.of(earlier.own[0], earlier.other[1], rate)
	e.traded[0] = earlier.traded[0] + traded
	e.other[0], e.own[1], traded = t.of(earlier.other[0], earlier.own[1], rate)
	e.traded[1] = earlier.traded[1] + traded
	e.own[2], e.other[3], traded = t.of(earlier.own[2], earlier.other[3], 0)
	e.traded[2] = earlier.traded[2] + traded
	e.other[2], e.own[3], traded = t.of(earlier.other[2], earlier.own[3], 0)
	e.traded[3] = earlier.traded[3] + traded
}

// column is one account under some effects, with two partial sums of the value that it has traded.
type column struct{ cash, shares, tradedByCash, tradedByShares float64 }

func (c column) after(e *effect, cash, shares int) column {
	return column{
		float64(e.own[cash]*c.cash) + float64(e.other[cash]*c.shares),
		float64(e.own[shares]*c.shares) + float64(e.other[shares]*c.cash),
		c.tradedByCash + float64(e.traded[cash]*c.cash),
		c.tradedByShares + float64(e.traded[shares]*c.shares),
	}
}

func tabulatePortable(blocks []block, prices []float64, rate float64) {
	for i := range blocks {
		b := &blocks[i]
		b[0], b[patterns-1] = stayPut(), stayPut()
		// A pattern whose last reversal is at fill k follows from the one that stays put from there on.
		for k, price := range prices[i*blockFills:][:blockFills] {
			later := (patterns - 1) &^ (2<<k - 1)
			sell, buy := newTurn(-1, price), newTurn(+1, price)
			for earlier := range 1 << k {
				b[earlier|later].reverse(&b[earlier], sell, rate)
				b[earlier|1<<k].reverse(&b[earlier|1<<k|later], buy, rate)
			}
		}
	}
}

// tabulateOnePortable fills in only the patterns that one half of a word has.
func tabulateOnePortable(blocks []block, part uint64, prices []float64, rate float64) {
	for i := range blocks {
		e := &blocks[i][part%patterns]
		*e = stayPut()
		for turns := (part ^ part>>1) % (1 << blockFills); turns != 0; turns &= turns - 1 {
			k := bits.TrailingZeros64(turns)
			e.reverse(e, newTurn(1-float64(part>>k&2), prices[i*blockFills+k]), rate)
		}
		part >>= blockFills
	}
}

// composePortable gives each half of a word its effect.
func composePortable(effects []effect, parts []uint64, blocks []block, rate float64) {
	for i, part := range parts {
		first, e := &blocks[0][part%patterns], &effects[i]
		composeAccount(e, first, part, blocks, portfolio.Net)
		if rate != 0 {
			composeAccount(e, first, part, blocks, portfolio.Gross)
			continue
		}
		// With nothing to pay, the accounts are alike.
		for _, terms := range [...]*quad{&e.own, &e.other, &e.traded} {
			terms[2], terms[3] = terms[0], terms[1]
		}
	}
}

func composeAccount(e, first *effect, part uint64, blocks []block, account int) {
	// The mask shows the compiler that the terms are in range.
	cash := 2 * account & 2
	shares := cash + 1
	ofCash := column{first.own[cash], first.other[shares], first.traded[cash], 0}
	ofShare := column{first.other[cash], first.own[shares], 0, first.traded[shares]}
	for k := 1; k < len(blocks); k++ {
		part >>= blockFills
		next := &blocks[k][part%patterns]
		ofCash = ofCash.after(next, cash, shares)
		ofShare = ofShare.after(next, cash, shares)
	}
	e.own[cash], e.other[shares] = ofCash.cash, ofCash.shares
	e.other[cash], e.own[shares] = ofShare.cash, ofShare.shares
	e.traded[cash] = ofCash.tradedByCash + ofCash.tradedByShares
	e.traded[shares] = ofShare.tradedByCash + ofShare.tradedByShares
}

func (p *accountPair) column(account int) column {
	return column{p.positions[account].Cash, p.positions[account].Shares, p.traded[account][0], p.traded[account][1]}
}

func (p *accountPair) set(account int, c column) {
	p.positions[account].Cash, p.positions[account].Shares = c.cash, c.shares
	p.traded[account][0], p.traded[account][1] = c.tradedByCash, c.tradedByShares
}

// stepPortable applies to each pair the effects of its word's halves, of which the lists have the distinct ones.
func stepPortable(pairs []accountPair, words []uint64, reversals []int, firsts, seconds []effect) {
	first := 0
	second := 0
	before := words[0]
	for i, word := range words {
		first += vector.OneIf((word^before)&halfMask != 0)
		second += vector.OneIf((word^before)>>halfFills&halfMask != 0)
		before = word
		pair := &pairs[i]
		early, late := &firsts[first], &seconds[second]
		pair.set(portfolio.Net, pair.column(portfolio.Net).after(early, 0, 1).after(late, 0, 1))
		pair.set(portfolio.Gross, pair.column(portfolio.Gross).after(early, 2, 3).after(late, 2, 3))
		reversals[i] += bits.OnesCount64(word ^ uint64(int64(word)>>1))
	}
}
