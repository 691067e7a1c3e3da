package qlearn

import "qtrade/internal/draw"

// replaySlots is the size of the replay buffer, a power of two. At 21 features it fits a core's own cache.
const replaySlots = 32768

type replayStep struct {
	chosen, reached, reward, discount float32
}

// replay is a ring of the latest steps. Step i leads from row i to row i+1, so each x is stored once.
type replay struct {
	// rows ends with a copy of its first row, for the step that wraps around.
	rows   []float32
	steps  []replayStep
	stride int
	added  uint64
	drawn  uint64
}

func newReplay(stride int) replay {
	return replay{rows: make([]float32, (replaySlots+1)*stride), steps: make([]replayStep, replaySlots), stride: stride}
}

func (r *replay) present() []float32 {
	return r.rows[int(r.added%replaySlots)*r.stride:][:r.stride]
}

func (r *replay) add(step replayStep) {
	r.steps[r.added%replaySlots] = step
	r.added++
}

// sample fills picks, a multiple of four long, with slots drawn with replacement.
func (r *replay) sample(picks []uint32, draws draw.Key) {
	if r.added%replaySlots == 0 {
		copy(r.rows[replaySlots*r.stride:], r.present())
	}
	// The present row has displaced the oldest step's.
	count := min(r.added, replaySlots-1)
	oldest := r.added - count
	slot := func(word uint64) uint32 { return uint32((oldest + (word&0xFFFF*count)>>16) % replaySlots) }
	for ; len(picks) >= 4; picks = picks[4:] {
		word := draws.Word(r.drawn)
		picks[0], picks[1], picks[2], picks[3] = slot(word), slot(word>>16), slot(word>>32), slot(word>>48)
		r.drawn++
	}
}
