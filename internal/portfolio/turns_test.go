package portfolio

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func side(word uint64, bit int) float64 { return 1 - 2*float64(word>>bit&1) }

// randomTurns returns stakes that hold the side in bit 0 of their words, and prices to trade them at.
func randomTurns(random *rand.Rand, count, fills int, rate float64) (stakes []Stake, words []uint64, prices []float64) {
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
		stake := NewStake(1000)
		stake.Take(Net, side(word, 0), 100, rate)
		stake.Take(Gross, side(word, 0), 100, 0)
		stakes, words = append(stakes, stake), append(words, word)
	}
	return stakes, words, prices
}

func TestTurnsAgreeWithFillsOneAtATime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for fills := 1; fills <= WordFills; fills++ {
		const rate = 0.001
		stakes, words, prices := randomTurns(random, 20, fills, rate)
		plain, turned := slices.Clone(stakes), make([]int, len(stakes))
		new(Turns).Apply(stakes, words, turned, prices, rate)
		for i, word := range words {
			for account, rate := range []float64{rate, 0} {
				reversals := 0
				for k, price := range prices {
					if side(word, k+1) != side(word, k) {
						plain[i].Take(account, side(word, k+1), price, rate)
						reversals++
					}
				}
				assert.Equal(t, reversals, turned[i])
				assert.InDelta(t, plain[i].Accounts[account].Cash, stakes[i].Accounts[account].Cash, 1e-9)
				assert.InEpsilon(t, plain[i].Accounts[account].Shares, stakes[i].Accounts[account].Shares, 1e-12)
				assert.InEpsilon(t, plain[i].Traded(account), stakes[i].Traded(account), 1e-12)
			}
		}
	}
}

// portably is Turns.Apply for one stake, in the portable code.
func portably(stake []Stake, word uint64, prices []float64, rate float64, wholeTable bool) {
	blocks, padded := make([]block, halfBlocks), append(slices.Clone(prices), slices.Repeat([]float64{1}, WordFills)...)
	halves, joined := make([]effect, 2), make([]effect, 1)
	for half := range halves {
		part := word >> (half * halfFills) & halfMask
		if wholeTable {
			tabulatePortable(blocks, padded[half*halfFills:], rate)
		} else {
			tabulateOnePortable(blocks, part, padded[half*halfFills:], rate)
		}
		composePortable(halves[half:], []uint64{part}, blocks)
	}
	joinPortable(joined, []uint64{word}, halves, halves[1:])
	stepPortable(stake, []uint64{word}, []int{0}, joined)
}

func TestAStakeGetsTheSameBitsInAnyCompanyAndOnAnyProcessor(t *testing.T) {
	random, turns := rand.New(rand.NewPCG(3, 4)), new(Turns)
	for range 200 {
		rate := random.Float64() / 100
		stakes, words, prices := randomTurns(random, 1+random.IntN(20), 1+random.IntN(WordFills), rate)
		alone, tabled, untabled := slices.Clone(stakes), slices.Clone(stakes), slices.Clone(stakes)
		for i, word := range words {
			turns.Apply(alone[i:i+1], words[i:], []int{0}, prices, rate)
			portably(tabled[i:i+1], word, prices, rate, true)
			portably(untabled[i:i+1], word, prices, rate, false)
		}
		turns.Apply(stakes, words, make([]int, len(stakes)), prices, rate)
		require.Equal(t, tabled, stakes)
		require.Equal(t, tabled, alone)
		require.Equal(t, tabled, untabled)
		list := make([]uint64, len(words))
		require.Equal(t, list[:distinctPortable(list, words, 3, halfMask)], distinct(make([]uint64, len(words)+spare), words, 3, halfMask))
	}
}

func BenchmarkTurns(b *testing.B) {
	stakes, words, prices := randomTurns(rand.New(rand.NewPCG(5, 6)), 512, WordFills, 0)
	for name, count := range map[string]int{"one": 1, "few": 8, "many": len(stakes)} {
		b.Run(name, func(b *testing.B) {
			turns, work, turned := new(Turns), slices.Clone(stakes), make([]int, count)
			for b.Loop() {
				copy(work, stakes[:count])
				turns.Apply(work[:count], words, turned, prices, 0)
			}
		})
	}
}
