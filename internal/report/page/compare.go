package page

import (
	"fmt"
	"slices"
	"strconv"

	"qtrade/internal/metrics"
	"qtrade/internal/report"
	"qtrade/internal/report/saved"
	"qtrade/internal/study"
)

// Saved returns the tear sheet of one saved run, or the comparison of several. Their charts must be loaded.
func Saved(c *report.Comparison, runs []*saved.Run) *Page {
	if len(runs) == 1 {
		return Backtest(runs[0].Result, runs[0].Origin)
	}
	d := c.Document()
	p := &Page{Kind: "report", Title: d.Title, Labels: c.Gather(labelsOf), Warnings: append(c.Gather(unlabelled), c.Caveats()...)}
	for i, run := range c.Runs {
		p.Records = append(p.Records, newRecord("How "+run.Name+" was made", &run.Heading, runs[i].Origin))
	}
	var tables []block
	for _, part := range d.Parts {
		tables = append(tables, block{Part: part})
	}
	p.add("Side by side", tables...)
	p.add("Performance", overlaidBlocks(c.OnBars())...)
	p.add("Order books", bookComparison(c.OnBook())...)
	return p
}

// overlaid returns as many runs as there are colours, and says if that is not all.
func overlaid(runs []report.NamedRun) (shown []report.NamedRun, note string) {
	if len(runs) > palette {
		return runs[:palette], fmt.Sprintf(" Only the first %d of the %d runs are drawn.", palette, len(runs))
	}
	return runs, ""
}

func overlaidBlocks(runs []report.NamedRun) []block {
	if len(runs) == 0 {
		return nil
	}
	runs, note := overlaid(runs)
	from, to := runs[0].Data.From, runs[0].Data.To
	var nets, grosses, depths, betas []series
	for i, run := range runs {
		days, c := daily(run.Days), nthColour(i)
		from, to = min(from, run.Data.From), max(to, run.Data.To)
		equity := days.column(net)
		_, beta := metrics.Rolling(equity, days.column(benchmark), rollingWindow(len(days)-1, run.Data.PeriodsPerYear), run.Data.PeriodsPerYear)
		nets, grosses = append(nets, days.series(run.Name, line, c, growthOf(run, net))), append(grosses, days.series(run.Name, line, c, growthOf(run, gross)))
		depths, betas = append(depths, days.series(run.Name, line, c, drawdowns(equity))), append(betas, days.series(run.Name, line, c, beta))
	}
	first := runs[0]
	hold := "Hold " + first.Data.Benchmark
	if slices.ContainsFunc(runs, func(run report.NamedRun) bool { return !run.SharesMarket(first) }) {
		hold += ", as in " + first.Name
	}
	nets = append(nets, daily(first.Days).series(hold, line, benchmarkColour, growthOf(first, benchmark)).joined())
	return []block{
		plotted("Net equity", asEquity(overTime(from, to, numberAxis(), nets...), 1), "Each as a multiple of its starting capital."+note),
		plotted("Drawdown", overTime(from, to, percentAxis(), depths...)),
		half(plotted("Gross equity", logIfSteep(overTime(from, to, numberAxis(), grosses...), 1), "The same decisions without costs.")),
		half(plotted("Rolling beta", overTime(from, to, numberAxis(), betas...), "Over half a year, or a quarter of a shorter run.")),
	}
}

func growthOf(run report.NamedRun, of func(*study.Day) metrics.Figure) []float64 {
	return daily(run.Days).column(func(d *study.Day) metrics.Figure { return of(d) / metrics.Figure(run.Config.Capital) })
}

func bookComparison(runs []report.NamedRun) []block {
	slices.SortStableFunc(runs, func(a, b report.NamedRun) int { return a.Config.Levels - b.Config.Levels })
	drawn, note := overlaid(runs)
	var (
		learning            = &chart{X: axis{Kind: numbers, Title: "Episode", Whole: true}, Y: numberAxis()}
		trained, held, base []estimate
		labels              []string
	)
	depths := len(slices.CompactFunc(slices.Clone(runs), func(a, b report.NamedRun) bool { return a.Config.Levels == b.Config.Levels }))
	for i, run := range runs {
		label := strconv.Itoa(run.Config.Levels)
		if depths < len(runs) {
			label += ": " + run.Name
		}
		labels = append(labels, label)
		if i < len(drawn) {
			learning.Series = append(learning.Series, averageReward(fmt.Sprintf("%s, K = %d", run.Name, run.Config.Levels), nthColour(i), run.Record.Curve))
		}
		if run.Train != nil {
			trained = append(trained, withError(i, run.Train.FinalReward, run.Train.Stderr))
		}
		if run.Test != nil {
			held, base = append(held, withError(i, run.Test.PnL, run.Test.Stderr)), append(base, withError(i, run.Baseline.PnL, run.Baseline.Stderr))
		}
	}
	x := nameAxis("Levels of the book, K", labels)
	const bounds = "Means over seeds, give or take one standard error."
	return []block{
		half(plotted("Final training reward by K", &chart{X: x, Y: numberAxis(), Series: estimates("Agent", "One standard error", netColour, trained)}, bounds)),
		half(plotted("Held-out profit by K", &chart{X: x, Y: numberAxis(),
			Series: append(estimates("Agent", "One standard error", netColour, held), estimates("Random and hold", "One standard error", benchmarkColour, base)...)}, bounds)),
		plotted("Reward by training episode", learning, "The mean of the last 20 episodes, with each run's first seed."+note),
	}
}

// estimate is a value at a place on an axis, with the bounds of its spread.
type estimate struct {
	at               int
	value, low, high metrics.Figure
}

func withError(at int, value, stderr metrics.Figure) estimate {
	return estimate{at, value, value - stderr, value + stderr}
}

// estimates returns dots with whiskers or, where those would crowd, a line in a band.
func estimates(name, spread string, c colour, list []estimate) []series {
	const mostDots = 20
	value, bounds := dots, whiskers
	if len(list) > mostDots {
		value, bounds = line, band
	}
	both := []series{
		newSeries(name, value, c, len(list), func(i int) point { return point{float64(list[i].at), float64(list[i].value)} }),
		newSeries(spread, bounds, c, len(list), func(i int) point {
			return point{float64(list[i].at), float64(list[i].low), float64(list[i].high)}
		}).joined(),
	}
	both[1].Unlisted = true
	return both
}
