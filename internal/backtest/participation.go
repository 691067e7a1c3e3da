package backtest

import (
	"math"
	"slices"
	"sync"

	"qtrade/internal/metrics"
	"qtrade/internal/vector"
)

// participationQuantile is the quantile of the fills' participation that a run reports.
const participationQuantile = 0.95

// participation gathers each fill's size over the money that its bar traded.
type participation struct {
	values []float64
	// unlisted counts further fills that are known to lie below the quantile, as any up to floor does.
	unlisted int
	floor    float64
	// above counts those that are known to lie above it.
	above int
	// needed is the most of the largest values that the quantile could rest on, however many fills there will be.
	needed  int
	capital float64
	// The latest fills wait here. Their bars lie far apart in memory, and are fetched much faster together.
	changes, barsTraded []float64
	bars                []*float64
}

// newParticipation takes the most fills that there can be.
func newParticipation(mostFills int, capital float64) participation {
	return participation{needed: largestNeeded(mostFills), capital: capital}
}

func largestNeeded(count int) int { return int(float64(count)*(1-participationQuantile)) + 3 }

// add takes a fill's change of weight, and what its bar traded: so many units, each of some worth.
func (p *participation) add(change float64, amount *float64, unit float64) {
	const mostWaiting = 128
	p.changes = append(p.changes, change)
	p.barsTraded = append(p.barsTraded, unit)
	p.bars = append(p.bars, amount)
	if len(p.bars) == mostWaiting {
		p.flush()
	}
}

func (p *participation) flush() {
	for i, amount := range p.bars {
		p.barsTraded[i] *= *amount
	}
	p.addAll(p.changes, p.barsTraded)
	p.barsTraded = p.barsTraded[:0]
	p.changes = p.changes[:0]
	p.bars = p.bars[:0]
}

// addAll passes over a fill that only undoes drift, which has no size of its own, and a bar that reports no trading.
func (p *participation) addAll(changes, barsTraded []float64) {
	n := len(p.values)
	floor := p.floor
	capital := p.capital
	if p.values == nil {
		p.values = spareValues.take()
	}
	if cap(p.values)-n < len(changes) {
		// Appending grows a long list by a quarter at a time, and so copies it many times over.
		p.values = slices.Grow(p.values, min(n, 2*p.needed-n)+len(changes))
	}
	values, counted := p.values[:n+len(changes)], n+p.unlisted
	for k, change := range changes {
		if change > 0 && barsTraded[k] > 0 {
			// A value up to the floor is written over by the next: a branch on it could not be predicted.
			value := change * capital / barsTraded[k]
			values[n] = value
			n += vector.OneIf(value > floor)
			counted++
		}
	}
	p.values = values[:n]
	p.unlisted = counted - n
	if n > 2*p.needed {
		p.keepLargest()
	}
}

// keepLargest bounds the memory of a run with very many fills.
func (p *participation) keepLargest() {
	p.floor, _ = vector.NthLargest(p.values, p.needed)
	count := len(p.values)
	p.values = p.values[:vector.Partition(p.values, math.Nextafter(p.floor, math.Inf(1)))]
	for len(p.values) < p.needed {
		p.values = append(p.values, p.floor)
	}
	p.unlisted += count - p.needed
}

// LargestNeeded returns how many of the largest values AddParticipation needs, if it is given count more fills.
func (c *Charges) LargestNeeded(count int) int {
	c.participation.flush()
	return largestNeeded(len(c.participation.values) + c.participation.unlisted + count)
}

// AddParticipation counts fills that were made elsewhere, given the participation of the largest of them.
// They are a sample of one in every so many, so the fills counted so far are thinned to match. None may follow.
func (c *Charges) AddParticipation(largest []float64, count, every int) {
	p := &c.participation
	p.flush()
	kept := 0
	for i := 0; i < len(p.values); i += every {
		p.values[kept] = p.values[i]
		kept++
	}
	p.unlisted = p.unlisted/every + count - len(largest)
	// The list is nearly in falling order, so all but its end lies above the quantile.
	const margin = 8
	rank, _ := quantileRank(kept + len(largest) + p.unlisted)
	p.above = min(max(rank-kept-margin, 0), len(largest))
	p.values = append(p.values[:kept], largest[p.above:]...)
}

// quantileRank returns the place, counted from the largest, of the value at or below the quantile of so many,
// and how far the quantile is from that to the next larger.
func quantileRank(count int) (rank int, part float64) {
	whole, part := math.Modf(float64(float64(count-1) * participationQuantile))
	return count - int(whole), part
}

// valuePool passes lists from runs that have ended to the next, since fresh memory is slow to touch.
type valuePool struct{ sync.Pool }

var spareValues valuePool

func (p *valuePool) take() []float64 {
	if list, ok := p.Get().(*[]float64); ok {
		return (*list)[:0]
	}
	return nil
}

// release ends the use of the fills.
func (p *participation) release() {
	if list := p.values; list != nil {
		spareValues.Put(&list)
	}
	*p = participation{}
}

// quantile interpolates as metrics.Percentiles does, and sorts only the values near it.
func (p *participation) quantile() metrics.Figure {
	p.flush()
	if len(p.values) == 0 {
		return metrics.Undefined()
	}
	rank, part := quantileRank(p.above + len(p.values) + p.unlisted)
	value, next := vector.NthLargest(p.values, rank-p.above)
	return metrics.Figure(value + float64(part*(next-value)))
}
