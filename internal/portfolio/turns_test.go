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
	for range count {
		word := uint64(int64(random.Uint64()<<(63-fills)) >> (63 - fills))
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
		stakes, words, prices := randomTurns(random, 8, fills, rate)
		plain := slices.Clone(stakes)
		new(Turns).Apply(stakes, words, prices, rate)
		for i, word := range words {
			for account, rate := range []float64{rate, 0} {
				for k, price := range prices {
					if side(word, k+1) != side(word, k) {
						plain[i].Take(account, side(word, k+1), price, rate)
					}
				}
				assert.InDelta(t, plain[i].Accounts[account].Cash, stakes[i].Accounts[account].Cash, 1e-9)
				assert.InEpsilon(t, plain[i].Accounts[account].Shares, stakes[i].Accounts[account].Shares, 1e-12)
				assert.InEpsilon(t, plain[i].Traded(account), stakes[i].Traded(account), 1e-12)
			}
		}
	}
}

func TestVectorTurnsEqualPortableOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		rate := random.Float64() / 100
		stakes, words, prices := randomTurns(random, 12, tableBlocks*blockFills, rate)
		portable, alone, portableAlone, blocks := slices.Clone(stakes), slices.Clone(stakes), slices.Clone(stakes), make([]block, tableBlocks)
		for i, word := range words {
			new(Turns).Apply(alone[i:i+1], words[i:], prices, rate)
			stepAlonePortable(&portableAlone[i], word, prices, rate)
		}
		tabulatePortable(blocks, prices, rate)
		stepPortable(portable, words, 0, blocks)
		new(Turns).Apply(stakes, words, prices, rate)
		require.Equal(t, portable, stakes)
		require.Equal(t, portable, alone)
		require.Equal(t, portable, portableAlone)
	}
}

func BenchmarkTurns(b *testing.B) {
	stakes, words, prices := randomTurns(rand.New(rand.NewPCG(5, 6)), 512, WordFills, 0)
	for name, count := range map[string]int{"one": 1, "few": 2 * StakeGroup, "many": len(stakes)} {
		b.Run(name, func(b *testing.B) {
			turns, work := new(Turns), slices.Clone(stakes)
			for b.Loop() {
				copy(work, stakes[:count])
				turns.Apply(work[:count], words, prices, 0)
			}
		})
	}
}
