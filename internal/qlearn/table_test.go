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

func TestMirrorDecidesAsTablesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	mirror, portable := NewMirror(4), NewMirror(4)
	// At a rate of 1, a move of zero after a loss must come back to a tie, and not to minus zero.
	mirror.Alphas = [MirrorWidth]float64{0.05, 0.5, 1, 0}
	portable.Alphas = mirror.Alphas
	tables := [MirrorWidth]*Table{NewTable(4, 2), NewTable(4, 2), NewTable(4, 2), NewTable(4, 2)}
	for count := 1; count <= 64; count++ {
		var (
			now, past []uint16
			moves     []float64
			want      [MirrorWidth]uint64
		)
		for i := range count {
			now, past, moves = append(now, uint16(random.IntN(4))), append(past, uint16(random.IntN(4))), append(moves, float64(random.IntN(3)-1))
			for k, table := range tables {
				want[k] |= uint64(table.Best(int(now[i]))) << i
				table.TeachBoth(int(past[i]), moves[i], mirror.Alphas[k])
			}
		}
		mirror.Decide(now, past, moves)
		for k := range tables {
			require.Equal(t, want[k], mirror.Sells(k))
		}
		portable.decidePortably(now, past, moves)
		require.Equal(t, portable.values, mirror.values)
		require.Equal(t, portable.sells, mirror.sells)
	}
}
