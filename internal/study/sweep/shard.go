package sweep

import (
	"fmt"
	"strconv"
	"strings"

	"qtrade/internal/settings"
)

// Shard is one of Count parts of some runs, numbered from 0. The runs are dealt out in blocks: neighbours
// share work in the engine, and several rounds give every shard some of the slow and the fast parts of a grid.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// Whole returns the shard that has every run.
func Whole() Shard { return Shard{0, 1} }

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	switch {
	case indexErr != nil || countErr != nil || count < 1 || count > settings.MaxRuns:
		return Shard{}, fmt.Errorf("it is not of the form I/N, with N from 1 to %d", settings.MaxRuns)
	case index < 0 || index >= count:
		return Shard{}, fmt.Errorf("shards count from 0, so those of %d are 0/%[1]d to %d/%[1]d", count, count-1)
	}
	return Shard{index, count}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Len returns how many of the runs are the shard's. Shards differ by one at most.
func (s Shard) Len(runs int) int { return (runs + s.Count - 1 - s.Index) / s.Count }

// deal returns the size of a block, and how many runs each shard gets in whole blocks.
func deal(runs, shards int) (block, dealt int) {
	const rounds, largest = 8, 128
	block = min(max(runs/shards/rounds, 1), largest)
	return block, runs / shards / block * block
}

// Run returns the number of the shard's run i.
func (s Shard) Run(runs, i int) int {
	block, dealt := deal(runs, s.Count)
	if i < dealt {
		return (i/block*s.Count+s.Index)*block + i%block
	}
	// What whole blocks leave over is cut into one piece for each shard.
	return dealt*s.Count + s.Index*(runs/s.Count-dealt) + min(s.Index, runs%s.Count) + i - dealt
}

// Deal calls next for each run in grid order, with the index of the shard that has it.
func Deal(runs, shards int, next func(shard int) error) error {
	taken := make([]int, shards)
	for run, index := 0, 0; run < runs; index = (index + 1) % shards {
		shard := Shard{index, shards}
		for ; taken[index] < shard.Len(runs) && shard.Run(runs, taken[index]) == run; run++ {
			if err := next(index); err != nil {
				return err
			}
			taken[index]++
		}
	}
	return nil
}
