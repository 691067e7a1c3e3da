package qlearn

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTableFollowsItsEquation(t *testing.T) {
	table := NewTable(2, 3)
	assert.Equal(t, Buy, table.Best(0), "a tie buys")
	table.TeachBoth(1, -8, 0.25)
	table.Teach(0, Hold, 3, 1, 0.5, 0.5)
	assert.Equal(t, [][3]float64{{0, 0, 2}, {-2, 2, 0}}, table.Q)
	assert.Equal(t, []Action{Hold, Sell}, []Action{table.Best(0), table.Best(1)})
}

func TestMirrorDecidesAsATableDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// At a rate of 1, a move of zero after a loss must come back to a tie, and not to minus zero.
	for _, alpha := range []float64{0.05, 0.5, 1} {
		table, mirror := NewTable(4, 2), make(Mirror, 4)
		for count := 1; count <= 64; count++ {
			var now, past []uint16
			var moves []float64
			var want uint64
			for i := range count {
				now, past, moves = append(now, uint16(random.IntN(4))), append(past, uint16(random.IntN(4))), append(moves, float64(random.IntN(3)-1))
				want |= uint64(table.Best(int(now[i]))) << i
				table.TeachBoth(int(past[i]), moves[i], alpha)
			}
			require.Equal(t, want, mirror.Sells(now, past, moves, alpha))
		}
	}
}
