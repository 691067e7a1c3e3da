package sweep

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestShardsHaveEveryRunOnceAndInOrder(t *testing.T) {
	for _, runs := range []int{1, 2, 7, 48, 49, 1000, 1023, 20_011} {
		for _, count := range []int{1, 2, 3, 7, 16, 50, 1001} {
			taken, next := make([]int, count), 0
			require.NoError(t, Deal(runs, count, func(index int) error {
				if run := (Shard{index, count}).Run(runs, taken[index]); run != next {
					t.Fatalf("%d runs in %d shards: run %d came in place of %d", runs, count, run, next)
				}
				taken[index]++
				next++
				return nil
			}))
			assert.Equal(t, runs, next)
			for index, n := range taken {
				require.Equal(t, n, Shard{index, count}.Len(runs))
				require.Contains(t, []int{runs / count, runs/count + 1}, n)
			}
		}
	}
}

func TestAShardKeepsNeighboursAndSpansTheGrid(t *testing.T) {
	const runs = 10_000
	shard, breaks, firstHalf := Shard{2, 4}, 0, 0
	for i := 1; i < shard.Len(runs); i++ {
		if shard.Run(runs, i) != shard.Run(runs, i-1)+1 {
			breaks++
		}
		if shard.Run(runs, i) < runs/2 {
			firstHalf++
		}
	}
	assert.Less(t, breaks, 25)
	assert.InEpsilon(t, runs/8, firstHalf, 0.1)
}

func TestParseShard(t *testing.T) {
	shard, err := ParseShard("3/8")
	require.NoError(t, err)
	assert.Equal(t, Shard{3, 8}, shard)
	for _, text := range []string{"", "3", "8/8", "-1/8", "0/0", "a/b", "1/2/3", "0/99999999999"} {
		_, err := ParseShard(text)
		assert.Error(t, err, text)
	}
}
