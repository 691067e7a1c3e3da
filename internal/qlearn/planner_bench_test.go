package qlearn

import "testing"

// BenchmarkPlanner times a Learn and a Choose while an edge is credible, which is the slow case.
func BenchmarkPlanner(b *testing.B) {
	const steps, features = 1 << 16, 15
	w, rng := bars{count: steps, strength: 0.2, cost: basisPoint, lean: fadeLast}.world(1), stream(2)
	for i := range w.seen {
		for len(w.seen[i].Features) < features {
			w.seen[i].Features = append(w.seen[i].Features, rng.NormFloat64())
		}
	}
	for _, kind := range plannerKinds {
		b.Run(string(kind), func(b *testing.B) {
			p, held := w.planner(kind), 0
			w.play(p, 0, steps)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				p.Learn(&w.seen[i%steps], &w.seen[(i+1)%steps], w.moves[i%steps])
				held = p.Choose(&w.seen[(i+2)%steps], held)
			}
		})
	}
}
