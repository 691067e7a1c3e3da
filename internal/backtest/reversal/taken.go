package reversal

import (
	"math/bits"

	"qtrade/internal/qlearn"
	"qtrade/internal/vector"
)

// takenQ is a few classic tables that began at zero and update only the action that they took.
// What one explores changes what it learns, so each belongs to one run and mixes that run's draws in itself.
type takenQ struct {
	takenLanes
	*transitions
	// values has each state's long values, and then its short ones.
	values           [][2][tableWidth]float64
	indexes          []int32
	explorers, sides []*drawPolicy
}

func newTakenQ(t *transitions) *takenQ {
	values := make([][2][tableWidth]float64, int(t.spare)+1)
	return &takenQ{takenLanes: takenLanes{from: t.spare}, transitions: t, values: values}
}

// takenLanes has an entry for each table. The vector code relies on this layout.
type takenLanes struct {
	alphas, gammas [tableWidth]float64
	// The next decisions take the side in random where explore has a bit set, from the lowest up.
	explore, random [tableWidth]uint64
	// taken has the latest actions, the newest in bit 0. shorts has them with the newest at the top.
	taken, shorts [tableWidth]uint64
	// The decision in the state from has earned reward for a long position. It is learned once the next state is seen.
	reward float64
	from   uint16
}

// step makes from 1 to 64 decisions in every table.
func (q *takenQ) step(row, count int) {
	for k := range q.explorers {
		q.explore[k], _ = q.explorers[k].Decide(row, count)
		q.random[k], _ = q.sides[k].Decide(row, count)
	}
	now, past, returns := q.at(row, count)
	// Unlike past, these include the decisions that were never filled.
	next := q.states[row-q.first:][:count]
	q.decideWord(now, next, past, returns)
}

// decidePortably learns the step that led to next[i], and makes decision i in now[i].
// After that, the one made in past[i] is known to have earned returns[i].
func (q *takenQ) decidePortably(now, next, past []uint16, returns []float64) {
	lagged := uint64(1) << (uint(q.Schedule.Lag) % 64)
	looksAhead := q.gammas != [tableWidth]float64{}
	next, past, returns = next[:len(now)], past[:len(now)], returns[:len(now)]
	var future [tableWidth]float64
	for i, state := range now {
		from, here := &q.values[q.from], &q.values[state]
		if looksAhead {
			ahead := from
			if next[i] != q.spare {
				ahead = &q.values[next[i]]
			}
			eachTable(func(k int) { future[k] = float64(q.gammas[k] * ahead[prefersShort(ahead, k)][k]) })
		}
		earned := [2]float64{qlearn.Long: q.reward, qlearn.Short: -q.reward}
		eachTable(func(k int) {
			action := vector.OneIf(q.taken[k]&lagged != 0) & 1
			from[action][k] = qlearn.Blend(from[action][k], earned[action]+future[k], q.alphas[k])
		})
		eachTable(func(k int) {
			side := choose(prefersShort(here, k), q.explore[k]>>(uint(i)%64), q.random[k]>>(uint(i)%64)) & 1
			q.taken[k] = q.taken[k]<<1 | side
		})
		q.from, q.reward = past[i], returns[i]
	}
	for k, taken := range q.taken {
		q.shorts[k] = bits.Reverse64(taken)
	}
}

// eachTable is a loop over the tables, written out because the compiler unrolls none.
func eachTable(do func(table int)) {
	do(0)
	do(1)
	do(2)
	do(tableWidth - 1)
}

// prefersShort returns 1 or 0, with no branch: one on a decision could not be predicted.
func prefersShort(values *[2][tableWidth]float64, table int) (short uint64) {
	if values[qlearn.Short][table] > values[qlearn.Long][table] {
		short = 1
	}
	return short & 1
}

func (q *takenQ) decide(block *decisionBlock) {
	q.cover(block)
	for w := range block.eachWord {
		q.step(w.row, w.count)
		now, _, _ := q.at(w.row, w.count)
		flat := q.undefined(now)
		for table, index := range q.indexes {
			w.shorts[index] = q.shorts[table] >> (uint(64-w.count) % 64)
			block.setFlat(w.row, index, flat)
		}
	}
}
