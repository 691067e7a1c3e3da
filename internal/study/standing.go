package study

import (
	"cmp"
	"slices"
	"strings"

	"qtrade/internal/metrics"
)

// Standing is what a ranking knows of a run, or of the seeds of a grid point.
type Standing struct {
	// Ruins counts the runs that lost everything. Their ratios can look good: one day's -100% is little in a mean.
	Ruins int
	Score metrics.Figure
}

// StandingOf returns the standing of one run.
func StandingOf(score metrics.Figure, ruined bool) Standing {
	return Standing{int(flag(ruined)), score}
}

// Compare puts the better first: that with fewer ruins, then that with a defined score, then by score.
func (a Standing) Compare(b Standing, lowestFirst bool) int {
	if lowestFirst {
		a.Score, b.Score = -a.Score, -b.Score
	}
	return cmp.Or(a.Ruins-b.Ruins, cmp.Compare(b.Score, a.Score))
}

// Beats reports whether a standing is strictly the better, where a higher score is.
func (a Standing) Beats(b Standing) bool { return a.Compare(b, false) < 0 }

// LowerIsBetter reports whether the figure with a name is a burden.
func LowerIsBetter(name string) bool {
	burdens := []string{"volatility", "turnover", "costs", "ruined", "stderr", "p_value"}
	return slices.ContainsFunc(burdens, func(burden string) bool { return strings.HasSuffix(name, burden) })
}

// RuinColumn names the column that says whether the account behind a figure was ruined.
func RuinColumn(name string) string {
	if strings.HasPrefix(name, "gross_") {
		return "gross_ruined"
	}
	return "ruined"
}
