package backtest

import (
	"unique"

	"qtrade/internal/qlearn"
	"qtrade/internal/settings"
)

// crew is the distinct deciders that some runs on one tape need. A run's side is its greedy decider's,
// except where its explore bit picks the random one.
type crew struct {
	tape     *tape
	deciders []decider
	known    map[deciderKey]int32
	lottery  map[int64]*lottery
	// The latest reflection's mirror may have room for another alpha.
	latest  reflection
	stretch stretch
}

// role numbers one run's deciders.
type role struct{ greedy, explore, random int32 }

type deciderKey struct {
	kind   string
	seed   int64
	number float64
	// A handle keeps the key short, and so quick to hash.
	settings unique.Handle[settings.Settings]
	model    *Model
}

// sides is one decider's answer to one stretch.
type sides struct{ short, flat uint64 }

func (r role) short(answers []sides) uint64 {
	return choose(answers[r.greedy].short, answers[r.explore].short, answers[r.random].short)
}

func choose(greedy, explore, random uint64) uint64 { return greedy ^ (greedy^random)&explore }

func newCrew(t *tape) *crew {
	return &crew{tape: t, known: map[deciderKey]int32{}, lottery: map[int64]*lottery{}}
}

func (c *crew) find(key deciderKey, create func() decider) int32 {
	if _, ok := c.known[key]; !ok {
		c.known[key], c.deciders = int32(len(c.deciders)), append(c.deciders, create())
	}
	return c.known[key]
}

// hire returns a run's role, and its trader if it needs one of its own kind.
func (c *crew) hire(r *Run) (role, *trader, error) {
	explore := func(seed int64, chance float64) int32 {
		return c.find(deciderKey{kind: "explore", seed: seed, number: chance}, func() decider {
			if c.lottery[seed] == nil {
				c.lottery[seed] = exploreLottery(seed)
			}
			return newCoins(c.lottery[seed], chance)
		})
	}
	if r.mirrors() {
		random := c.find(deciderKey{kind: "sell", seed: r.Seed}, func() decider { return sellCoins(r.Seed) })
		return role{c.greedy(r), explore(r.Seed, r.Epsilon), random}, nil, nil
	}
	terms := r.Settings
	if r.chance() == 0 && r.Agent != settings.MLP {
		terms.Seed, terms.Seeds = 0, 0 // nothing is random, so seeds share one trader
	}
	key := deciderKey{kind: "trader", number: float64(r.Rule.sellsAfter()), settings: unique.Make(terms), model: r.Model}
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
		if c.latest.table++; c.latest.mirror == nil || c.latest.table == qlearn.MirrorWidth {
			c.latest = reflection{mirror: qlearn.NewMirror(c.tape.signs.Len())}
		}
		c.latest.mirror.Alphas[c.latest.table] = r.Alpha
		return new(c.latest)
	})
}

// decide puts every decider's answer to some decisions, at most 64, in answers.
func (c *crew) decide(first, count int, answers []sides) {
	c.stretch = c.tape.stretch(first, count)
	for i, d := range c.deciders {
		answers[i].short, answers[i].flat = d.decide(&c.stretch)
	}
}
