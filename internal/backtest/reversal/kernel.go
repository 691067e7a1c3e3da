// Package reversal is a fast path for runs on one symbol that put all of their equity long or short, at
// proportional costs. The engine defines their results, and this package is tested against it.
//
// Such a run's decisions are one bit a bar, so 56 of them fit in a word. A policySet lists the distinct streams of
// bits that some runs need: runs that differ in epsilon share their greedy choices, and runs that differ in alpha
// share their draws. Its deciders make them, a decisionBlock at a time.
// An accountBatch mixes those into each run's word, and a composer applies a word's fills at once.
// Whatever is out of the ordinary, such as the first fill or a risk of ruin, is handed to the run's own engine.
//
// Which way a run is filled depends on that run alone, so its company changes none of its digits.
package reversal

import (
	"context"

	"qtrade/internal/backtest"
	"qtrade/internal/rng"
	"qtrade/internal/state"
)

// Policy makes a run's decisions, which are asked for in order.
type Policy interface {
	// Decide makes up to 64 from a row on. Bit i of short or of flat is the side of the ith: neither means long.
	Decide(row, count int) (short, flat uint64)
}

// Run is a job and the source of its decisions.
type Run struct {
	backtest.Job
	// Policy is nil for a classic learner that starts blank.
	Policy Policy
	// That learner sees one of the Setup's Encoders. Its first decision is at the row First.
	// If it updates both actions that may be later than the Setup's, and it is flat until there.
	Encoder, First int
}

// Setup is what some runs have in common.
type Setup struct {
	// Schedule is on the timeline of Symbol.
	Schedule *backtest.Schedule
	Symbol   int
	Encoders []state.Encoder
	// Decisions are made at the rows from First up to End.
	First, End int
	// Draws returns the keys of a seed's two rows of draws: whether to explore, and which side to take then.
	Draws func(seed int64) (explore, side rng.Key)
}

// filledBy returns the row of the first decision that is not filled by the end of a day.
func (s *Setup) filledBy(day int) int { return min(s.Schedule.LastStep(day)+1-s.Schedule.Lag, s.End) }

// Trade fills in the figures and curves of some runs on the market's one symbol.
func Trade(ctx context.Context, m *backtest.Market, setup *Setup, runs []Run) error {
	policies := newPolicySet(setup, runs)
	sample := newBarSample(m.Series[0], setup)
	var batches []*accountBatch
	for _, group := range backtest.GroupBy(runs, costTermsOf) {
		batches = append(batches, newAccountBatch(m, setup, policies, sample, group))
	}
	decide := newDecisionBlock(policies, setup.First).decide
	if m.Workers != 1 && len(runs) <= fewRuns && setup.End-setup.First > manyRows {
		ahead := decideAhead(m, setup, policies)
		defer ahead.Stop()
		if sample != nil {
			go sample.tiers[0]()
		}
		decide = func(int) *decisionBlock { return ahead.Next() }
	}
	schedule, decided := setup.Schedule, setup.First
	for day := m.FirstDay; day <= m.LastDay; day++ {
		if day%16 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for end := setup.filledBy(day); decided < end; {
			block := decide(end)
			decided = block.end()
			fills := block.count
			if schedule.SkipsLastFill() && decided-1+schedule.Lag == schedule.LastStep(day) {
				fills--
			}
			for _, batch := range batches {
				batch.trade(block, fills)
			}
		}
		for _, batch := range batches {
			batch.endDay(day)
		}
	}
	for _, batch := range batches {
		batch.finish()
	}
	return ctx.Err()
}

// Decide makes the decisions of some runs, and keeps no accounts. It tells visit of each run's in order, a few at a
// time. Bit i of short or of flat is the side of the ith, as for a Policy.
func Decide(setup *Setup, runs []Run, visit func(run, count int, short, flat uint64)) {
	policies, indexes := newPolicySet(setup, runs), make([]policyIndex, len(runs))
	for i := range runs {
		indexes[i] = policies.add(&runs[i])
	}
	for block := newDecisionBlock(policies, setup.First); block.end() < setup.End; {
		block.decide(setup.End)
		for w := range block.eachWord {
			_, flats := block.words(w.row - block.first)
			for run, index := range indexes {
				short := choose(w.shorts[index.greedy], w.shorts[index.explore], w.shorts[index.random])
				visit(run, w.count, short, flats[index.greedy])
			}
		}
	}
	for _, last := range policies.lastGreedy {
		spareTables.Put(last.q)
	}
}
