package reversal

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/portfolio"
)

func side(word uint64, bit int) float64 { return 1 - 2*float64(word>>bit&1) }

// take puts all of one account's equity on a side, as the engine does.
func (p *accountPair) take(account int, side, price, rate float64) {
	position := &p.positions[account]
	plain := portfolio.Account{Cash: position.Cash, Shares: []float64{position.Shares}}
	plain.Fill(0, portfolio.SharesFor(side, position.Equity(price), price), price, portfolio.Tariff{Rate: rate})
	*position = portfolio.Position{Cash: plain.Cash, Shares: plain.Shares[0]}
	p.traded[account][0] += plain.Traded
}

// randomPairs returns pairs that hold the side in bit 0 of their words, and prices to trade them at.
func randomPairs(random *rand.Rand, count, fills int, rate float64) (pairs []accountPair, words []uint64, prices []float64) {
	for range fills {
		prices = append(prices, 100+random.NormFloat64())
	}
	var sides uint64
	for range count {
		// Neighbours are often equal, or differ in one half.
		if random.IntN(4) == 0 {
			sides = random.Uint64()
		} else if random.IntN(2) == 0 {
			sides ^= 1 << random.IntN(fills+1)
		}
		word := uint64(int64(sides<<(63-fills)) >> (63 - fills))
		pair := accountPair{positions: [2]portfolio.Position{{Cash: 1000}, {Cash: 1000}}}
		pair.take(portfolio.Net, side(word, 0), 100, rate)
		pair.take(portfolio.Gross, side(word, 0), 100, 0)
		pairs, words = append(pairs, pair), append(words, word)
	}
	return pairs, words, prices
}

func TestComposedFillsAgreeWithFillsOneAtATime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for fills := 1; fills <= wordFills; fills++ {
		const rate = 0.001
		pairs, words, prices := randomPairs(random, 20, fills, rate)
		plain, reversals := slices.Clone(pairs), make([]int, len(pairs))
		new(composer).apply(pairs, words, reversals, prices, rate)
		for i, word := range words {
			for account, rate := range []float64{rate, 0} {
				count := 0
				for k, price := range prices {
					if side(word, k+1) != side(word, k) {
						plain[i].take(account, side(word, k+1), price, rate)
						count++
					}
				}
				assert.Equal(t, count, reversals[i])
				assert.InDelta(t, plain[i].positions[account].Cash, pairs[i].positions[account].Cash, 1e-9)
				assert.InEpsilon(t, plain[i].positions[account].Shares, pairs[i].positions[account].Shares, 1e-12)
				assert.InEpsilon(t, plain[i].takeTraded(account), pairs[i].takeTraded(account), 1e-12)
			}
		}
	}
}

// portably is composer.apply for one pair, in the portable code.
func portably(pair []accountPair, word uint64, prices []float64, rate float64, wholeTable bool) {
	blocks, padded := make([]block, halfBlocks), append(slices.Clone(prices), slices.Repeat([]float64{1}, wordFills)...)
	halves := make([]effect, 2)
	for half := range halves {
		part := word >> (half * halfFills) & halfMask
		if wholeTable {
			tabulatePortable(blocks, padded[half*halfFills:], rate)
		} else {
			tabulateOnePortable(blocks, part, padded[half*halfFills:], rate)
		}
		composePortable(halves[half:], []uint64{part}, blocks, rate)
	}
	stepPortable(pair, []uint64{word}, []int{0}, halves, halves[1:])
}

func TestAPairGetsTheSameBitsInAnyCompanyAndOnAnyProcessor(t *testing.T) {
	random, shared := rand.New(rand.NewPCG(3, 4)), new(composer)
	for range 200 {
		rate := max(random.Float64()-0.2, 0) / 100
		pairs, words, prices := randomPairs(random, 1+random.IntN(20), 1+random.IntN(wordFills), rate)
		alone, tabled, untabled := slices.Clone(pairs), slices.Clone(pairs), slices.Clone(pairs)
		for i, word := range words {
			shared.apply(alone[i:i+1], words[i:], []int{0}, prices, rate)
			portably(tabled[i:i+1], word, prices, rate, true)
			portably(untabled[i:i+1], word, prices, rate, false)
		}
		shared.apply(pairs, words, make([]int, len(pairs)), prices, rate)
		require.Equal(t, tabled, pairs)
		require.Equal(t, tabled, alone)
		require.Equal(t, tabled, untabled)
		list := make([]uint64, len(words))
		require.Equal(t, list[:distinctPortable(list, words, 3)], distinct(make([]uint64, len(words)+spare), words, 3))
	}
}

func BenchmarkComposer(b *testing.B) {
	pairs, words, prices := randomPairs(rand.New(rand.NewPCG(5, 6)), 512, wordFills, 0)
	for name, count := range map[string]int{"one": 1, "few": 8, "many": len(pairs)} {
		b.Run(name, func(b *testing.B) {
			shared, work, reversals := new(composer), slices.Clone(pairs), make([]int, count)
			for b.Loop() {
				copy(work, pairs[:count])
				shared.apply(work[:count], words, reversals, prices, 0)
			}
		})
	}
}

// Each way of trading the two extreme prices is tried, from positions up to the edge of what the bound allows.
func TestAnAccountWithinTheSolvencyBoundIsNeverRuined(t *testing.T) {
	const rate, steps = 0.01, 5
	prices, allowed := [2]float64{100, 125}, 0
	for shares := -5.0; shares <= 5; shares += 0.125 {
		start := portfolio.Position{Cash: 100 - shares*110, Shares: shares}
		if !newSolvencyBound(prices[0], prices[1], rate).passes(&start) {
			continue
		}
		allowed++
		for path := range 1 << (2 * steps) {
			pair, lowest := accountPair{positions: [2]portfolio.Position{start}}, math.Inf(1)
			for step := range steps {
				pair.take(0, side(uint64(path), 2*step), prices[path>>(2*step+1)&1], rate)
				lowest = min(lowest, pair.positions[0].Equity(prices[0]), pair.positions[0].Equity(prices[1]))
			}
			if lowest <= 0 {
				t.Fatalf("ruined from %v shares along %b", shares, path)
			}
		}
	}
	assert.Greater(t, allowed, 20)
}

func TestOnlyARuinedNetAccountPassesAtALargeCost(t *testing.T) {
	long := portfolio.Position{Shares: 1}
	pairs := slices.Repeat([]accountPair{{positions: [2]portfolio.Position{long, long}}}, 4)
	pairs[1].positions[portfolio.Net] = portfolio.Position{}
	pairs[2] = handedOver
	require.Equal(t, []int{2}, newSolvencyBound(100, 101, 0.01).failures(nil, pairs))
	require.Equal(t, []int{0, 2, 3}, newSolvencyBound(100, 101, 0.02).failures(nil, pairs))
}
