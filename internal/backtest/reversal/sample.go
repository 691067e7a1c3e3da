package reversal

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"qtrade/internal/backtest"
	"qtrade/internal/market"
	"qtrade/internal/portfolio"
	"qtrade/internal/rng"
	"qtrade/internal/table"
)

const (
	// sampledBars is about the most bars on which fills are noted, for the quantile of their participation.
	sampledBars = 1 << 16
	// chunkBars is how many neighbouring bars are sampled together: one word of them.
	chunkBars = 64
)

// barSample is the bars on which fills are noted: all of them, or in a long run one chunk in every so many.
type barSample struct {
	traded market.MoneyTraded
	closes []float64
	every  int
	// chunks lists the sampled chunks, and places has each chunk's index there, or -1.
	chunks, places []int32
	// tiers lists the sample's bars that traded, in order of the money that they traded.
	// Few runs look beyond the first tier, so the second is sorted only on demand.
	tiers [2]func() []sampledBar
}

// sampledBar is bar number chunkBars*place+bit of a sample.
type sampledBar struct {
	number int32
	money  float64
}

// newBarSample returns nil if the money traded is not known.
func newBarSample(series *market.Series, setup *Setup) *barSample {
	traded := series.MoneyTraded()
	if traded.Amounts == nil {
		return nil
	}
	s := &barSample{traded: traded, closes: series.Close, every: (setup.End-setup.First)/sampledBars + 1}
	s.places = slices.Repeat([]int32{-1}, len(traded.Amounts)/chunkBars+2)
	for chunk := setup.First / chunkBars; chunk <= setup.Schedule.Last/chunkBars; chunk++ {
		// An even stride could keep meeting the same time of day.
		if rng.Key(0).Index(uint64(chunk), s.every) == 0 {
			s.places[chunk] = int32(len(s.chunks))
			s.chunks = append(s.chunks, int32(chunk))
		}
	}
	keys := sync.OnceValue(s.splitBars)
	for tier := range s.tiers {
		s.tiers[tier] = sync.OnceValue(func() []sampledBar { return s.sortBars(keys()[tier]) })
	}
	return s
}

// moneyAt returns the money traded in a bar of the sample, or 0 past the end of the data.
func (s *barSample) moneyAt(bar int32) float64 {
	if row := int(s.chunks[bar/chunkBars]*chunkBars + bar%chunkBars); row < len(s.traded.Amounts) {
		return s.traded.Amounts[row] * s.traded.Unit(s.closes[row])
	}
	return 0
}

// barMask is the low bits of a bar's key, which hold its number. The rest are those of its money:
// positive floats order as their bits do, and integers sort far quicker.
const barMask = 1<<20 - 1

// splitBars returns the keys of about the thinnest eighth of the bars, and those of the rest.
func (s *barSample) splitBars() [2][]uint64 {
	keys := make([]uint64, 0, len(s.chunks)*chunkBars)
	for bar := range int32(cap(keys)) {
		if money := s.moneyAt(bar); money > 0 {
			keys = append(keys, math.Float64bits(money)&^barMask|uint64(bar))
		}
	}
	probes := []uint64{math.MaxUint64}
	for i := 0; i < len(keys); i += chunkBars + 1 {
		probes = append(probes, keys[i])
	}
	slices.Sort(probes)
	limit, thin := probes[len(probes)/8], 0
	for i, key := range keys {
		if key < limit {
			keys[i], keys[thin] = keys[thin], key
			thin++
		}
	}
	return [2][]uint64{keys[:thin], keys[thin:]}
}

func (s *barSample) sortBars(keys []uint64) []sampledBar {
	slices.Sort(keys)
	bars := make([]sampledBar, len(keys))
	for i, key := range keys {
		number := int32(key & barMask)
		bars[i] = sampledBar{number, s.moneyAt(number)}
	}
	return bars
}

// fillSample has a bit for each sampled bar and run, set if the net account reversed there. A nil one notes nothing.
type fillSample struct {
	*barSample
	runs int
	// fills has a word for each run, for one chunk after another.
	fills []uint64
	// own has those of the run being reported, side by side.
	own     []uint64
	largest []float64
}

func (s *barSample) forRuns(runs int) *fillSample {
	if s == nil {
		return nil
	}
	fills := table.Make[uint64](runs * len(s.chunks))
	return &fillSample{barSample: s, runs: runs, fills: fills, own: make([]uint64, len(s.chunks))}
}

// add notes the reversals in each run's word, whose first fill is at a row.
func (s *fillSample) add(row, count int, words []uint64, pairs []accountPair) {
	if s == nil {
		return
	}
	for done := 0; done < count; {
		chunk, offset := (row+done)/chunkBars, (row+done)%chunkBars
		n := min(count-done, chunkBars-offset)
		if place := int(s.places[chunk]); place >= 0 {
			mask, fills := s.tradedMask(row+done, n), s.fills[place*s.runs:]
			for i, word := range words {
				// A run that is ruined has no shares, and one that its engine has is not a number.
				if math.Abs(pairs[i].positions[portfolio.Net].Shares) > 0 {
					fills[i] |= (word ^ word>>1) >> done & mask << offset
				}
			}
		}
		done += n
	}
}

// tradedMask has a bit for each of some rows in which money was traded.
func (s *barSample) tradedMask(row, count int) (mask uint64) {
	for i, amount := range s.traded.Amounts[row:][:count] {
		if amount > 0 {
			mask |= 1 << i
		}
	}
	return mask
}

// report tells a run's engine of its sampled fills.
func (s *fillSample) report(run int, engine *backtest.Engine) {
	if s == nil {
		return
	}
	count := 0
	for place := range s.own {
		s.own[place] = s.fills[place*s.runs+run]
		count += bits.OnesCount64(s.own[place])
	}
	needed := min(count, engine.Charges.LargestNeeded(count))
	s.largest = slices.Grow(s.largest[:0], needed)
	largest := s.largest[:needed]
	own := s.own
	found := 0
	for tier := 0; tier < len(s.tiers) && found < len(largest); tier++ {
		for _, bar := range s.tiers[tier]() {
			// A bar with no fill is written over by the next: a branch on it could not be predicted.
			largest[found] = bar.money
			found += int(own[uint(bar.number)/chunkBars] >> (uint(bar.number) % chunkBars) & 1)
			if found == len(largest) {
				break
			}
		}
	}
	for i, money := range largest[:found] {
		largest[i] = reversalChange * engine.Capital / money
	}
	engine.Charges.AddParticipation(largest[:found], count, s.every)
}
