package reversal

import (
	"qtrade/internal/backtest"
	"qtrade/internal/parallel"
)

const (
	// So few runs, over so many rows, would leave a core idle for long enough to be worth using.
	fewRuns  = 2
	manyRows = 1 << 17
	// blocksTogether is how many pass from one core to the other at a time.
	blocksTogether = 64
)

// decideAhead makes the blocks that Trade will ask for, on another core. No decision depends on an account.
func decideAhead(m *backtest.Market, setup *Setup, policies *policySet) *parallel.Ahead[decisionBlock] {
	day, row, end := m.FirstDay, setup.First, setup.filledBy(m.LastDay)
	return parallel.NewAhead(blocksTogether, func(block *decisionBlock) bool {
		if row >= end {
			return false
		}
		if block.shorts == nil {
			*block = *newDecisionBlock(policies, setup.First)
		}
		for setup.filledBy(day) <= row {
			day++
		}
		row = block.decideFrom(row, setup.filledBy(day)).end()
		return true
	})
}
