package validate

import (
	"qtrade/internal/metrics"
	"qtrade/internal/study"
)

// unrun returns the result for data on which no run can be done: a verdict, and no figure.
func unrun(h study.Heading, why string) *Result {
	none := metrics.Undefined()
	figures, interval, reason := Figures{none, none, none, none}, Interval{none, none}, Reason{"data", false, why, TooLittleData}
	return &Result{
		Heading: h, Verdict: reason.failure, Sentence: reason.sentence(), Reasons: []Reason{reason}, PValue: none,
		Shuffles: Shuffles{Observed: none, Median: none, High: none, WinnerP: none, CostFreeP: none, Scores: []metrics.Figure{}},
		Run:      figures, Intervals: Intervals{interval, interval, interval}, ProbabilisticSharpe: none,
		Tradable: Tradable{Changes: []string{}, CostBps: h.Config.CostBps, Figures: figures, ProbabilisticSharpe: none},
		Costs:    []CostLevel{}, Delayed: figures, Audit: Audit{Cuts: []string{}}, Row: &study.Row{Settings: h.Config},
	}
}

// Ran reports whether the data allowed any run. If not, the verdict is all there is.
func (r *Result) Ran() bool { return r.Shuffles.Count > 0 }
