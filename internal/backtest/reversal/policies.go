package reversal

import (
	"qtrade/internal/backtest"
	"qtrade/internal/rng"
	"qtrade/internal/settings"
	"qtrade/internal/state"
)

// policySet is the distinct policies that some runs need.
type policySet struct {
	setup    *Setup
	policies int
	// hasManyStates says that the tables of formulas go in lanes.
	hasManyStates bool
	deciders      []decider
	// Each map gives the index of a policy that runs can share.
	greedy    map[learner]int32
	explorers map[exploration]int32
	sides     map[draws]int32
	// exploring has the draws of whether to explore.
	exploring map[draws]*drawnPolicies
	// The last tables of each state, and the last lanes of each learning rate, may have room beside them for more.
	lastGreedy map[int]*greedyPolicies
	lastTaken  map[int]*takenQ
	lastLanes  map[float64]*laneQ
	// told has the transitions of each state.
	told map[int]*transitions
}

// learner is all that a greedy policy depends on.
type learner struct {
	alpha   float64
	encoder int
}

// draws is a seed's draws, counted from the row first.
type draws struct {
	seed  int64
	first int
}

type exploration struct {
	draws
	epsilon float64
}

// policyIndex numbers one run's policies. It takes the side of greedy, or that of random where explore has a bit set.
type policyIndex struct{ greedy, explore, random int32 }

func choose(greedy, explore, random uint64) uint64 { return greedy ^ (greedy^random)&explore }

func newPolicySet(setup *Setup, runs []Run) *policySet {
	// A laneQ costs as much as this many tables do alone, however few of its lanes are used.
	const fewStates = 6
	states := backtest.GroupBy(runs, func(run Run) int { return run.Encoder })
	return &policySet{
		hasManyStates: len(states) > fewStates,
		setup:         setup, greedy: map[learner]int32{}, explorers: map[exploration]int32{}, sides: map[draws]int32{},
		exploring:  map[draws]*drawnPolicies{},
		lastGreedy: map[int]*greedyPolicies{}, lastLanes: map[float64]*laneQ{},
		lastTaken: map[int]*takenQ{}, told: map[int]*transitions{},
	}
}

func (s *policySet) add(run *Run) policyIndex {
	never := exploration{draws: draws{first: s.setup.First}}
	e := exploration{draws{run.Seed, run.First}, run.Epsilon}
	if run.Policy != nil || run.Update == settings.Taken {
		own := s.newIndex()
		if run.Policy != nil {
			s.deciders = append(s.deciders, givenPolicy{run.Policy, own})
		} else {
			s.addTaken(own, run, e)
		}
		return policyIndex{own, s.explorer(never), own}
	}
	if e.epsilon == 0 {
		e.first = never.first
	}
	random := share(s, s.sides, e.draws, func(index int32) {
		s.deciders = append(s.deciders, givenPolicy{s.newSides(e.draws), index})
	})
	greedy := share(s, s.greedy, learner{run.Alpha, run.Encoder}, func(index int32) {
		formulas, ok := s.setup.Encoders[run.Encoder].(state.Formulas)
		if ok && s.hasManyStates && formulas.States() <= laneSpare {
			s.addLane(index, run.Alpha, formulas)
		} else {
			s.addGreedy(index, run.Alpha, run.Encoder)
		}
	})
	return policyIndex{greedy, s.explorer(e), random}
}

func (s *policySet) newIndex() int32 {
	s.policies++
	return int32(s.policies - 1)
}

// share returns the index of the policy with a key, which it adds if there is none.
func share[Key comparable](s *policySet, known map[Key]int32, key Key, add func(index int32)) int32 {
	if _, made := known[key]; !made {
		known[key] = s.newIndex()
		add(known[key])
	}
	return known[key]
}

func (s *policySet) explorer(e exploration) int32 {
	return share(s, s.explorers, e, func(index int32) { s.exploringBy(e.draws).add(index, e.epsilon) })
}

func (s *policySet) exploringBy(d draws) *drawnPolicies {
	if s.exploring[d] == nil {
		key, _ := s.setup.Draws(d.seed)
		row := rng.NewUniformRow(key)
		s.exploring[d] = &drawnPolicies{uniforms: row, bits: rng.NewBernoullis(row), first: d.first}
		s.deciders = append(s.deciders, s.exploring[d])
	}
	return s.exploring[d]
}

func (s *policySet) newExplorer(e exploration) *drawPolicy {
	return &drawPolicy{rng.NewBernoulli(s.exploringBy(e.draws).uniforms, e.epsilon), e.first}
}

func (s *policySet) newSides(d draws) *drawPolicy {
	_, key := s.setup.Draws(d.seed)
	return &drawPolicy{rng.NewBernoulli(rng.NewUniformRow(key), 0.5), d.first}
}

func (s *policySet) transitionsOf(encoder int) *transitions {
	if s.told[encoder] == nil {
		s.told[encoder] = newTransitions(s.setup, s.setup.Encoders[encoder])
	}
	return s.told[encoder]
}

func (s *policySet) addTaken(index int32, run *Run, e exploration) {
	q := s.lastTaken[run.Encoder]
	if q == nil || len(q.indexes) == tableWidth {
		q = newTakenQ(s.transitionsOf(run.Encoder))
		s.lastTaken[run.Encoder] = q
		s.deciders = append(s.deciders, q)
	}
	q.alphas[len(q.indexes)] = run.Alpha
	q.gammas[len(q.indexes)] = run.Gamma
	q.indexes = append(q.indexes, index)
	q.explorers = append(q.explorers, s.newExplorer(e))
	q.sides = append(q.sides, s.newSides(e.draws))
}

func (s *policySet) addGreedy(index int32, alpha float64, encoder int) {
	p := s.lastGreedy[encoder]
	if p == nil || len(p.indexes) == tableWidth {
		t := s.transitionsOf(encoder)
		p = &greedyPolicies{transitions: t, q: newSymmetricQ(int(t.spare) + 1)}
		s.lastGreedy[encoder] = p
		s.deciders = append(s.deciders, p)
	}
	p.q.alphas[len(p.indexes)] = alpha
	p.indexes = append(p.indexes, index)
}

func (s *policySet) addLane(index int32, alpha float64, encoder state.Formulas) {
	q := s.lastLanes[alpha]
	if q == nil || len(q.indexes) == laneCount {
		taught := &lessons{Setup: s.setup, alpha: alpha}
		if q != nil {
			taught = q.lessons
		}
		q = &laneQ{lessons: taught}
		s.lastLanes[alpha] = q
		s.deciders = append(s.deciders, q)
	}
	// A page that is written first takes one fault, and one that is read first takes two.
	clear(q.values[len(q.indexes)][:encoder.States()])
	q.indexes = append(q.indexes, index)
	q.encoders = append(q.encoders, encoder)
}
