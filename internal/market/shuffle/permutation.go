package shuffle

import (
	"math/bits"

	"qtrade/internal/draw"
)

const absent = -1

// permutation is a uniform permutation of slots, held as its cycles laid end to end. In that form, walking each cycle
// past the slots that a symbol lacks is one pass with no branch.
type permutation struct {
	// place is each slot's position in the cycles, and ends is where each cycle stops.
	place []int32
	ends  []int
	// line is working space, all absent between calls.
	line, cycle []int32
}

func newPermutation(slots int) permutation { return permutation{place: make([]int32, slots)} }

func (p *permutation) redraw(key draw.Key) {
	// Fisher and Yates, from the inside out. One word gives two indexes: what is left of it after the first is
	// still uniform, to within slots^2/2^64.
	place, n := p.place, uint64(len(p.place))
	for i := uint64(0); i < n; i += 2 {
		j, rest := bits.Mul64(key.Word(i), i+1)
		place[i] = place[j]
		place[j] = int32(i)
		if i+1 < n {
			j, _ = bits.Mul64(rest, i+2)
			place[i+1] = place[j]
			place[j] = int32(i + 1)
		}
	}
	// In a uniform permutation, the length of each next cycle is uniform over what remains.
	p.ends = p.ends[:0]
	for end := 0; end < len(place); {
		end += 1 + key.Index(n+uint64(end), len(place)-end)
		p.ends = append(p.ends, end)
	}
}

// arrange gives each bar the bar that it takes its move from, where the bars are all the slots and nothing else
// needs to agree with them. The places are themselves a uniform permutation.
func (p *permutation) arrange(order, bars []int32) {
	for i, place := range p.place {
		order[bars[i]] = bars[place]
	}
}

// walk gives each bar the next bar on its cycle. That is a uniform permutation of any subset of the slots, and
// two symbols agree wherever both have a slot and its successor.
func (p *permutation) walk(order, bars, slots []int32) {
	if p.line == nil {
		p.line, p.cycle = make([]int32, len(p.place)), make([]int32, len(p.place)+1)
		for i := range p.line {
			p.line[i] = absent
		}
	}
	line, cycle, place := p.line, p.cycle, p.place
	for i, slot := range slots {
		line[place[slot]] = bars[i]
	}
	start := 0
	for _, end := range p.ends {
		length, part := 0, line[start:end]
		for i, bar := range part {
			cycle[length], part[i] = bar, absent
			length += int(^uint32(bar) >> 31)
		}
		cycle[length] = cycle[0]
		for i, next := range cycle[1 : length+1] {
			order[cycle[i]] = next
		}
		start = end
	}
}
