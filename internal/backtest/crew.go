package backtest

import (
	"qtrade/internal/qlearn"
	"qtrade/internal/settings"
)

// crew is the distinct deciders that some runs on one tape need. A run's side is its greedy decider's,
// except where its explore bit picks the random one.
type crew struct {
	tape     *tape
	deciders []decider
	known    map[deciderKey]int32
	stretch  stretch
}

// role numbers one run's deciders.
type role struct{ greedy, explore, random int32 }

type deciderKey struct {
	kind     string
	seed     int64
	number   float64
	settings settings.Settings
	model    *Model
}

// sides is one decider's answer to one stretch.
type sides struct{ short, flat uint64 }

func (r role) short(answers []sides) uint64 {
	greedy := answers[r.greedy].short
	return greedy ^ (greedy^answers[r.random].short)&answers[r.explore].short
}

func newCrew(t *tape) *crew { return &crew{tape: t, known: map[deciderKey]int32{}} }

func (c *crew) find(key deciderKey, create func() decider) int32 {
	if _, ok := c.known[key]; !ok {
		c.known[key], c.deciders = int32(len(c.deciders)), append(c.deciders, create())
	}
	return c.known[key]
}

// hire returns a run's role, and its trader if it needs one of its own kind.
func (c *crew) hire(r *Run) (role, *trader, error) {
	explore := func(seed int64, chance float64) int32 {
		return c.find(deciderKey{kind: "explore", seed: seed, number: chance}, func() decider { return exploreCoins(seed, chance) })
	}
	if r.mirrors() {
		random := c.find(deciderKey{kind: "sell", seed: r.Seed}, func() decider { return sellCoins(r.Seed) })
		return role{c.greedy(r), explore(r.Seed, r.Epsilon), random}, nil, nil
	}
	key := deciderKey{kind: "trader", number: float64(r.Rule.sellsAfter()), settings: r.Settings, model: r.Model}
	if r.chance() == 0 && r.Agent != settings.MLP {
		key.settings.Seed, key.settings.Seeds = 0, 0 // nothing is random, so seeds share one trader
	}
	if r.Detail || r.Recorder.Decision != nil {
		delete(c.known, key)
	}
	var err error
	own := c.find(key, func() (a decider) {
		a, err = newTrader(c.tape, r)
		return a
	})
	return role{own, explore(0, 0), own}, c.deciders[own].(*trader), err
}

func (c *crew) greedy(r *Run) int32 {
	if after := r.Rule.sellsAfter(); after != 0 {
		return c.find(deciderKey{kind: "follower", number: float64(after)}, func() decider { return newFollower(c.tape.signs, after) })
	}
	return c.find(deciderKey{kind: "mirror", number: r.Alpha}, func() decider {
		return &mirror{make(qlearn.Mirror, c.tape.signs.Len()), r.Alpha}
	})
}

// decide puts every decider's answer to some decisions, at most 64, in answers.
func (c *crew) decide(first, count int, answers []sides) {
	c.stretch = c.tape.stretch(first, count)
	for i, d := range c.deciders {
		answers[i].short, answers[i].flat = d.decide(&c.stretch)
	}
}
