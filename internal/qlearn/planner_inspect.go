package qlearn

import "math"

// StateSummary is what a CostAware Planner knows of one state, in the unit of the moves.
type StateSummary struct {
	Visits int
	// Mean and StdErr describe the moves still remembered. They are NaN where there are too few.
	Mean, StdErr float64
	// Edge is the part of the mean that the Planner believes.
	Edge float64
}

// State describes one state of a CostAware Planner.
func (p *Planner) State(state int) StateSummary {
	s := &p.Means.States[state]
	summary := StateSummary{Visits: s.Visits, Mean: s.Sum / s.Count, StdErr: math.NaN(), Edge: p.Trust.edge(s.Forecast)}
	if s.Count > 1 {
		summary.StdErr = math.Sqrt(max(0, s.Squares/s.Count-summary.Mean*summary.Mean) / (s.Count - 1))
	}
	return summary
}

// Weights returns a Linear Planner's fitted move for one unit of each feature, and the constant.
// Only the share Belief of their forecast is acted on. Other kinds have no weights.
func (p *Planner) Weights() (weights []float64, constant float64) {
	if p.Regression == nil {
		return nil, 0
	}
	fitted := p.Regression.Edge.Weights
	return append([]float64(nil), fitted[1:]...), fitted[0]
}

// Edge returns the move that the Planner expects after an observation: Drift plus Belief times its forecast.
func (p *Planner) Edge(o *Observation) float64 {
	forecast, _ := p.predict(o)
	return p.Trust.edge(forecast)
}

// Belief returns the share of its forecasts that the Planner acts on, from 0 (no better than chance) to 1.
func (p *Planner) Belief() float64 { return p.Trust.Belief }

// Drift returns the credible part of the mean of all moves.
func (p *Planner) Drift() float64 { return p.Trust.Drift }
