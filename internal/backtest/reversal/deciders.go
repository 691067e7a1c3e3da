package reversal

import "qtrade/internal/rng"

// givenPolicy is a Policy that has a decider to itself.
type givenPolicy struct {
	Policy
	index int32
}

func (p givenPolicy) decide(block *decisionBlock) {
	for w := range block.eachWord {
		short, flat := p.Decide(w.row, w.count)
		w.shorts[p.index] = short
		block.setFlat(w.row, p.index, flat)
	}
}

// greedyPolicies has a policy for each table of a symmetricQ that is in use.
type greedyPolicies struct {
	*transitions
	q       *symmetricQ
	indexes []int32
}

func (p *greedyPolicies) decide(block *decisionBlock) {
	p.cover(block)
	for w := range block.eachWord {
		now, past, returns := p.at(w.row, w.count)
		p.q.step(now, past, returns)
		flat := p.undefined(now)
		for table, index := range p.indexes {
			w.shorts[index] = p.q.short(table)
			block.setFlat(w.row, index, flat)
		}
	}
}

// drawnPolicies compares one row of uniform numbers with several chances.
type drawnPolicies struct {
	uniforms *rng.UniformRow
	bits     *rng.Bernoullis
	// first is the row of the first draw. indexes and words have an entry for each chance.
	first   int
	indexes []int32
	words   []uint64
}

func (p *drawnPolicies) add(index int32, chance float64) {
	p.bits.Add(chance)
	p.indexes = append(p.indexes, index)
	p.words = append(p.words, 0)
}

func (p *drawnPolicies) decide(block *decisionBlock) {
	for w := range block.eachWord {
		early := max(p.first-w.row, 0)
		if early < w.count && len(p.indexes) > 0 {
			p.bits.Bits(w.row+early-p.first, w.count-early, p.words)
		} else {
			clear(p.words)
		}
		for k, word := range p.words[:len(p.indexes)] {
			w.shorts[p.indexes[k]] = word << (uint(early) % 64)
		}
	}
}

// drawPolicy gives a random bit for each decision, counted from the first.
type drawPolicy struct {
	bits  *rng.Bernoulli
	first int
}

func (p *drawPolicy) Decide(row, count int) (short, flat uint64) {
	early := max(p.first-row, 0)
	if early >= count {
		return 0, 0
	}
	return p.bits.Bits(row+early-p.first, count-early) << early, 0
}
