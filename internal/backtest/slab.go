package backtest

import "qtrade/internal/portfolio"

// slab is some decisions of one day, made by every decider and not yet filled.
type slab struct {
	*tape
	start, decisions, fills int
	// answers has width entries for each portfolio.WordFills decisions.
	answers []sides
	width   int
	// earlier has each decider's answer to the decision before the slab, in its lowest bit.
	earlier []uint64
}

func newSlab(c *crew) *slab {
	width := len(c.deciders)
	return &slab{tape: c.tape, width: width, answers: make([]sides, slabWords*width), earlier: make([]uint64, width)}
}

func (s *slab) decide(c *crew, start, end int) {
	if last := s.decisions - 1; last >= 0 {
		for k, answer := range s.word(last) {
			s.earlier[k] = answer.short >> (last % portfolio.WordFills)
		}
	}
	s.start, s.decisions = start, min(end-start, slabWords*portfolio.WordFills)
	s.fills = s.decisions
	for done := 0; done < s.decisions; done += portfolio.WordFills {
		c.decide(start+done, min(portfolio.WordFills, s.decisions-done), s.word(done))
	}
}

// word returns the answers that hold the slab's ith decision.
func (s *slab) word(i int) []sides { return s.answers[i/portfolio.WordFills*s.width:][:s.width] }

func (h *holder) followSlab(s *slab, r role) {
	for done := 0; done < s.fills; done += portfolio.WordFills {
		answers := s.word(done)
		first, count := s.start+done, min(portfolio.WordFills, s.fills-done)
		h.followWord(first, count, sides{r.short(answers), answers[r.greedy].flat}, s.priceRange(first, count))
	}
	if s.fills < s.decisions {
		h.guard(s.fillBar(s.start + s.fills))
	}
}
