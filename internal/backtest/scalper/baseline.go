package scalper

import (
	"math"

	"qtrade/internal/draw"
	"qtrade/internal/settings"
	"qtrade/internal/state"
)

// randomHold takes one random action at the start of each episode and holds what it gets.
func randomHold(d *desk, s *settings.Settings, episodes []int) *Figures {
	actions, draws, played := actionsOf(s), draw.New(s.Seed, "baseline"), uint64(0)
	return d.replay(episodes, func(d *desk) {
		d.aim(float64(actions[draws.Index(played, len(actions))]))
		played++
		for !d.ended() {
			d.advance()
		}
	})
}

// regressionSteps is how many snapshots past the fill the regression baseline forecasts.
const regressionSteps = 10

// regression forecasts the change of mid from queue imbalance and recent moves. It aims at the
// position limit when the forecast exceeds the cost of trading, and otherwise holds.
type regression struct {
	scaling Scaling
	weights []float64
}

func (r *run) fitRegression() *regression {
	scaling := r.scaling(layoutOf(settings.OrderFlow|settings.QueueImbalance, r.s.Levels))
	var columns []int
	for i, feature := range scaling.Layout.Features() {
		switch feature.Name {
		case "imbalance", "deep_imbalance", "move", "move_fast", "move_slow":
			columns = append(columns, i)
		}
	}
	return &regression{scaling, r.leastSquares(&scaling, columns, regressionSteps)}
}

func (g *regression) replay(r *run, d *desk, episodes []int) *Figures {
	v, x := r.view(&g.scaling), make([]float64, len(g.weights))
	return d.replay(episodes, func(d *desk) {
		for v.Forget(); !d.ended(); d.advance() {
			state.ScaleBook(v.scaler, x, v.raw(d.now))
			if forecast := dot(g.weights, x); math.Abs(forecast) > d.cost(d.book, d.now) {
				d.aim(math.Copysign(d.limit, forecast))
			}
		}
	})
}
