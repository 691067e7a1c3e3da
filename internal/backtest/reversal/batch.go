package reversal

import (
	"math"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/cost"
	"qtrade/internal/market/clean"
	"qtrade/internal/metrics"
	"qtrade/internal/portfolio"
)

// reversalChange is the change of weight in going from long to short, or back.
const reversalChange = 2

// accountBatch fills the runs that pay the same rates. All its lists have an entry for each run.
type accountBatch struct {
	*backtest.Curves
	market        *backtest.Market
	schedule      *backtest.Schedule
	flatOvernight bool

	rates *cost.Model
	// rate holds for fills whose latest known row is before rateUntil.
	rate      cost.Rate
	rateUntil int

	pairs   []accountPair
	ledgers []ledger
	charges []backtest.FillCosts
	// reversals counts the fills that each engine has not yet been told of.
	reversals []int

	indexes []policyIndex
	spans   []span
	// words has each run's latest sides as the composer takes them, and policyWords each policy's.
	words, policyWords []uint64
	composer           composer
	sample             *fillSample

	// opening says that no run holds anything. slow lists those that their engines are filling.
	opening bool
	slow    []int
}

// ledger is what a run has traded since its engine was last told.
type ledger struct {
	// traded is today's, apart from what the account pair still holds.
	traded [2]float64
	// unpriced is what the net account has traded at the present rate, and is not yet among the charges.
	unpriced float64
	// Equity at or below floor needs the engine's attention at a day's end.
	floor [2]float64
	// composed says that the batch has the accounts, and not the engine. side is the last that the engine was given.
	composed bool
	side     float64
}

func costTermsOf(run Run) cost.Terms { return run.CostTerms() }

func newAccountBatch(m *backtest.Market, setup *Setup, set *policySet, sample *barSample, runs []Run) *accountBatch {
	n, jobs := len(runs), make([]backtest.Job, len(runs))
	b := &accountBatch{
		market: m, schedule: setup.Schedule, flatOvernight: runs[0].FlatOvernight, rates: m.Rates(runs[0].Run),
		pairs: slices.Repeat([]accountPair{handedOver}, n), ledgers: make([]ledger, n), reversals: make([]int, n),
		charges: make([]backtest.FillCosts, n), words: make([]uint64, n), sample: sample.forRuns(n), opening: true,
	}
	for i := range runs {
		run := &runs[i]
		jobs[i] = run.Job
		b.indexes = append(b.indexes, set.add(run))
	}
	b.spans = spansOf(b.indexes)
	b.Curves = m.NewEngines(jobs)
	return b
}

// trade fills the first so many decisions of a block, in stretches that have one rate.
func (b *accountBatch) trade(block *decisionBlock, fills int) {
	for from := 0; from < fills; {
		row := block.first + from + b.schedule.Lag
		known := b.schedule.KnownRow(row)
		if known >= b.rateUntil {
			b.changeRate(known)
		}
		to := from + min(fills-from, b.rateUntil-known)
		if b.opening {
			to = from + 1
		}
		b.tradeStretch(block, from, to)
		b.opening = false
		from = to
	}
}

func (b *accountBatch) changeRate(row int) {
	rate, until := b.rates.Rate(0, row, reversalChange)
	for i := 0; rate != b.rate && i < len(b.pairs); i++ {
		b.charge(i)
	}
	b.rate = rate
	b.rateUntil = until
}

// charge counts the cost of all that a run has traded at the present rate. Its cash has paid that already.
func (b *accountBatch) charge(i int) {
	l := &b.ledgers[i]
	l.take(&b.pairs[i])
	b.charges[i].AddFills(l.unpriced, float64(l.unpriced*b.rate.Total), &b.rate)
	l.unpriced = 0
}

// take moves what a run's accounts have traded to its ledger.
func (l *ledger) take(pair *accountPair) {
	traded := pair.takeTraded(portfolio.Net)
	l.unpriced += traded
	l.traded[portfolio.Net] += traded
	l.traded[portfolio.Gross] += pair.takeTraded(portfolio.Gross)
}

func (b *accountBatch) tradeStretch(block *decisionBlock, from, to int) {
	row := block.first + from + b.schedule.Lag
	b.slow = b.bound(row, to-from).failures(b.slow[:0], b.pairs)
	if block.hasFlats {
		b.addFlatRuns(block, from, to)
	}
	for _, i := range b.slow {
		b.handOver(i, row)
	}
	b.reverse(block, from, to)
	for _, i := range b.slow {
		b.followSlowly(i, block, from, to)
	}
}

// bound returns the test that a run must pass to have some fills composed.
func (b *accountBatch) bound(row, count int) solvencyBound {
	if count == 1 && clean.Locked(b.market.Series[0], row) != 0 {
		return nothingPasses
	}
	low, high := priceRange(b.schedule.Prices(0)[row:][:count], b.market.Series[0].Close[row:][:count])
	return newSolvencyBound(low, high, b.rate.Total)
}

func (b *accountBatch) addFlatRuns(block *decisionBlock, from, to int) {
	failures := b.slow
	for i, index := range b.indexes {
		if _, listed := slices.BinarySearch(failures, i); !listed && block.isEverFlat(index, from, to) {
			b.slow = append(b.slow, i)
		}
	}
}

// reverse applies some decisions to every account pair, a word at a time.
func (b *accountBatch) reverse(block *decisionBlock, from, to int) {
	if b.policyWords == nil {
		b.policyWords = make([]uint64, block.policies)
	}
	for from < to {
		skipped := uint(from % wordFills)
		count := min(wordFills-int(skipped), to-from)
		shorts, _ := block.words(from)
		alignWords(b.policyWords, shorts, skipped, uint(count))
		mixWords(b.words, b.spans, b.policyWords)
		if row := block.first + from + b.schedule.Lag; len(b.slow) < len(b.pairs) {
			b.composer.apply(b.pairs, b.words, b.reversals, b.schedule.Prices(0)[row:][:count], b.rate.Total)
			b.sample.add(row, count, b.words, b.pairs)
		}
		from += count
	}
}

// endDay marks every run at a day's last close. Most need only their accounts, which lie together in memory.
func (b *accountBatch) endDay(day int) {
	last := b.schedule.LastStep(day)
	price := b.market.Series[0].Close[last]
	// What was traded on a day with no point is counted by the engines, on the next.
	plain := b.market.HasPoint(max(day-1, b.market.FirstDay)) && !b.flatOvernight
	b.slow = b.markSolvent(b.slow[:0], price, plain)
	for _, i := range b.slow {
		b.endDaySlowly(i, day)
	}
	b.AddPoint(day)
	b.opening = b.opening || b.flatOvernight
}

// markSolvent sets the day's points of the runs that need no more than that, if it is a plain day. It lists the others.
func (b *accountBatch) markSolvent(others []int, price float64, plain bool) []int {
	pairs, tracker := b.pairs, b.Tracker
	ledgers := b.ledgers[:len(pairs)]
	netHelds, grossHelds := b.NetHeld[portfolio.Net][:len(pairs)], b.NetHeld[portfolio.Gross][:len(pairs)]
	others, n := slices.Grow(others, len(pairs))[:len(pairs)], 0
	for i := range pairs {
		pair, l := &pairs[i], &ledgers[i]
		net, gross := &pair.positions[portfolio.Net], &pair.positions[portfolio.Gross]
		netEquity, grossEquity := net.Equity(price), gross.Equity(price)
		netHeld, grossHeld := net.Shares*price, gross.Shares*price
		if !plain || !(netEquity > l.floor[portfolio.Net] && grossEquity > l.floor[portfolio.Gross]) {
			others[n] = i
			n++
			continue
		}
		netTraded, grossTraded := pair.takeTraded(portfolio.Net), pair.takeTraded(portfolio.Gross)
		l.unpriced += netTraded
		netTraded += l.traded[portfolio.Net]
		grossTraded += l.traded[portfolio.Gross]
		l.traded = [2]float64{}
		netHelds[i] = netHeld
		grossHelds[i] = grossHeld
		tracker.SetPair(i,
			metrics.Point{Equity: netEquity, Held: math.Abs(netHeld), Traded: netTraded},
			metrics.Point{Equity: grossEquity, Held: math.Abs(grossHeld), Traded: grossTraded})
	}
	return others[:n]
}

func (b *accountBatch) finish() {
	for i, engine := range b.Engines {
		b.handOver(i, b.schedule.Last+1)
		b.charge(i)
		engine.Charges.Add(&b.charges[i])
		b.sample.report(i, engine)
		engine.Finish()
	}
}
