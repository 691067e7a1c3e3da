package validate

import (
	"fmt"
	"math"
	"strings"

	"qtrade/internal/metrics"
)

// Verdict is the answer to "skill or luck?".
type Verdict string

// The verdicts.
const (
	NoEdge        Verdict = "no-edge"
	NotTradable   Verdict = "not-tradable"
	Edge          Verdict = "edge"
	TooLittleData Verdict = "too-little-data"
)

const (
	// Level is the largest p-value that counts as evidence.
	Level      = 0.05
	confidence = 1 - Level
	// secondLevel is Level for the test without costs, which is a second try.
	secondLevel = 0.01
	// minShuffles is the fewest that can give a p-value of Level.
	minShuffles = 19
	// profitableTenths of the seeds must make money.
	profitableTenths = 9
)

// Reason is one of the checks that an edge has to pass. The first to fail gives the verdict.
type Reason struct {
	Check  string `json:"check"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
	// failure is the verdict if this is the first to fail.
	failure Verdict
}

func (v *validation) judge() {
	v.Reasons = nil
	if len(v.Audit.Cuts) > 0 {
		v.Reasons = append(v.Reasons, v.noLookAhead())
	}
	v.Reasons = append(v.Reasons, v.enoughData(), v.beatsShuffles())
	if v.compounds {
		// A book's gross profit has already paid the spread, which is a cost.
		v.Reasons = append(v.Reasons, v.gainsBeforeCosts())
	}
	if v.postponed {
		v.Reasons = append(v.Reasons, v.outlastsItsSignal())
	}
	v.Reasons = append(v.Reasons, v.gainsAfterCosts(), v.gainsOverSeeds())
	if v.Grid != nil {
		v.Reasons = append(v.Reasons, v.winnerBeatsShuffles())
	}
	if v.WalkForward != nil {
		v.Reasons = append(v.Reasons, v.gainsWalkingForward())
	}
	for _, reason := range v.Reasons {
		if !reason.Passed {
			v.Verdict, v.Sentence = reason.failure, reason.sentence()
			return
		}
	}
	v.Verdict, v.Sentence = Edge, fmt.Sprintf("An edge that survives: it beats shuffled markets (p = %s) and makes money %s", chance(v.PValue), v.terms())
	if !(v.Delayed.Profit > 0) {
		v.Sentence += ", though not if its orders are one " + v.step() + " later"
	}
	v.Sentence += "."
}

func (r Reason) sentence() string { return opening(r.failure) + ": " + r.Detail + "." }

func opening(verdict Verdict) string {
	switch verdict {
	case NotTradable:
		return "A pattern, but not one to trade"
	case TooLittleData:
		return "Too little data to say"
	}
	return "No evidence of an edge"
}

func (v *validation) step() string {
	if v.compounds {
		return "bar"
	}
	return "snapshot"
}

// terms names the terms on which the profit is judged.
func (v *validation) terms() string {
	terms := fmt.Sprintf("after costs of %g bp", v.Tradable.CostBps)
	if v.Tradable.CostBps == 0 {
		terms = "with no costs charged"
	}
	if len(v.Tradable.Changes) > 0 {
		terms += " on tradable terms (" + strings.Join(v.Tradable.Changes, " ") + ")"
	}
	return terms
}

func (v *validation) noLookAhead() Reason {
	if v.Audit.Difference != "" {
		return Reason{"audit", false, "the run looks ahead, since " + v.Audit.Difference, NoEdge}
	}
	return Reason{"audit", true, "no decision and nothing learned depends on later data", NoEdge}
}

func (v *validation) enoughData() Reason {
	lack := v.shortfall(v.winner)
	switch {
	case v.Data.InSample:
		lack = "the model was trained on this data, and only data that it has not seen can test it"
	case lack != "":
	case len(v.Audit.Cuts) == 0:
		lack = "the run is too short to be cut and audited"
	case v.Shuffles.Count < minShuffles:
		lack = fmt.Sprintf("a p-value of %g needs %d shuffles and there were %d", Level, minShuffles, v.Shuffles.Count)
	case v.Grid != nil && v.WalkForward == nil:
		lack = fmt.Sprintf("the run is too short to walk forward in %d folds", v.options.Folds)
	default:
		return Reason{"data", true, "the run is long enough to be judged", TooLittleData}
	}
	return Reason{"data", false, lack, TooLittleData}
}

func (v *validation) beatsShuffles() Reason {
	asGood := int(math.Round(float64(v.PValue)*float64(v.Shuffles.Count+1))) - 1
	detail := fmt.Sprintf("%d of %d shuffled markets did as well before costs (p = %s)", asGood, v.Shuffles.Count, chance(v.PValue))
	if !v.Shuffles.Observed.Defined() {
		detail = "the run has no gross Sharpe ratio to test, as when it never trades or is ruined even with no costs"
	}
	if p := v.Shuffles.CostFreeP; float64(p) <= max(secondLevel, 1/float64(v.Shuffles.Count+1)) {
		detail = "the agent beats shuffled markets if it is charged nothing (p = %s), but not once it allows for costs (p = %s)"
		return Reason{"shuffles", false, fmt.Sprintf(detail, chance(p), chance(v.PValue)), NotTradable}
	}
	return Reason{"shuffles", v.PValue <= Level, detail, NoEdge}
}

func (v *validation) winnerBeatsShuffles() Reason {
	p := v.Shuffles.WinnerP
	detail := "the point that does best after costs %s the shuffled markets itself (p = %s)"
	return Reason{"winner", p <= Level, fmt.Sprintf(detail, either(p <= Level, "beats", "does not beat"), chance(p)), NotTradable}
}

func (v *validation) gainsBeforeCosts() Reason {
	sharpe := v.Seeds.Median["gross_sharpe"]
	// Another point of a grid may have the pattern, and pay too much for it to win.
	failure := either(v.PValue <= Level && v.Shuffles.WinnerP > Level, NotTradable, NoEdge)
	return Reason{"gross", sharpe > 0, "before costs the median seed " + either(sharpe > 0, "gains", "gains nothing"), failure}
}

// outlastsItsSignal asks for more than a profit one bar later, which bid-ask bounce would show by chance one time in twenty.
func (v *validation) outlastsItsSignal() Reason {
	passed := v.Tradable.GrossSharpe >= max(v.Run.GrossSharpe/2, 0)
	detail := "it fills at its signal's own price, and one bar later keeps " + either(passed, "at least", "less than") + " half of its gross Sharpe"
	return Reason{"delay", passed, detail, NotTradable}
}

func (v *validation) gainsAfterCosts() Reason {
	t := &v.Tradable
	passed, found := credible(t.Profit, t.ProbabilisticSharpe)
	return Reason{"net", passed, v.terms() + " it " + found, NotTradable}
}

func (v *validation) gainsOverSeeds() Reason {
	t := &v.Tradable
	detail := fmt.Sprintf("%d of %d seeds made money after costs, and nine in ten must", t.ProfitableSeeds, t.Seeds)
	return Reason{"seeds", 10*t.ProfitableSeeds >= profitableTenths*t.Seeds, detail, NotTradable}
}

func (v *validation) gainsWalkingForward() Reason {
	w := v.WalkForward
	passed, found := credible(w.Profit, w.ProbabilisticSharpe)
	return Reason{"walk-forward", passed, "with its settings chosen from the past alone it " + found, NotTradable}
}

// credible reports whether a profit is more than noise, and says so.
func credible(profit, probabilisticSharpe metrics.Figure) (passed bool, found string) {
	// Rounded down, so that what falls short never reads as enough.
	sure := fmt.Sprintf(" (probabilistic Sharpe %.3f)", math.Floor(1000*float64(probabilisticSharpe))/1000)
	switch {
	case profit < 0:
		return false, "loses money"
	case !(profit > 0) || !probabilisticSharpe.Defined():
		return false, "makes nothing"
	case probabilisticSharpe < confidence:
		return false, "makes too little to tell from nothing" + sure
	}
	return true, "makes money" + sure
}

func chance(p metrics.Figure) string { return fmt.Sprintf("%.3g", float64(p)) }

func either[T ~string](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
