package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"qtrade/internal/backtest"
	"qtrade/internal/market"
	"qtrade/internal/market/check"
	"qtrade/internal/settings"
)

// A suspect bar matters if it moved equity by leastEffect, and by leastShare of what the whole run did.
const leastEffect, leastShare = 0.01, 0.05

// suspect is a bar with a spike or a splice, and the money that the run made from that.
type suspect struct {
	series    *market.Series
	row       int
	anomalies []check.Anomaly
	// point is the bar's place on the equity curve.
	point int
	// held is the position before the bar's fills, and trades is those fills.
	held   float64
	trades []backtest.Trade
}

// findSuspects lists the suspect bars on the days of the run, by symbol and then by time.
func (s *Study) findSuspects(fill settings.Fill) (suspects []*suspect) {
	dates := s.Bars.Dates
	for _, series := range s.Bars.Series {
		// Only the prices that a run trades or is marked at can make it money.
		used := &market.Series{Symbol: series.Symbol, Clock: series.Clock, Close: series.Close}
		if fill == settings.NextOpen {
			used.Open = series.Open
		}
		for _, a := range check.Anomalies(used, market.Lookup(s.splits, series.Symbol)) {
			date := used.Date(a.Row)
			point := sort.Search(len(dates), func(i int) bool { return dates[i] > date }) - 1
			if point < 1 || dates[point] != date {
				continue
			}
			if n := len(suspects); n == 0 || suspects[n-1].series != used || suspects[n-1].row != a.Row {
				suspects = append(suspects, &suspect{series: used, row: a.Row, point: point})
			}
			last := suspects[len(suspects)-1]
			last.anomalies = append(last.anomalies, a)
		}
	}
	return suspects
}

// followTrades does a run again to learn what it held at each suspect bar, which a clean market never needs.
func (s *Study) followTrades(ctx context.Context, run backtest.Run, suspects []*suspect) error {
	type follower struct {
		ahead    []*suspect
		position float64
	}
	followers := map[string]*follower{}
	for _, bar := range suspects {
		f := cmp.Or(followers[bar.series.Symbol], new(follower))
		f.ahead, followers[bar.series.Symbol] = append(f.ahead, bar), f
	}
	pass := func(f *follower, now int64) {
		for ; len(f.ahead) > 0 && f.ahead[0].series.Time[f.ahead[0].row] < now; f.ahead = f.ahead[1:] {
			f.ahead[0].held += f.position
		}
	}
	run.Recorder.Trade = func(t backtest.Trade) {
		f, now := followers[t.Symbol], t.At.Clock.Time[t.At.Row]
		if f == nil {
			return
		}
		if pass(f, now); len(f.ahead) > 0 && f.ahead[0].series.Time[f.ahead[0].row] == now {
			f.ahead[0].held, f.ahead[0].trades = f.ahead[0].held-t.Shares, append(f.ahead[0].trades, t)
		}
		f.position = t.Position
	}
	_, err := s.Bars.Run(ctx, []backtest.Run{run})
	for _, bar := range suspects {
		pass(followers[bar.series.Symbol], math.MaxInt64)
	}
	return err
}

// profit returns the money that the same positions owe to the bar. A spike that is only held through earns nothing,
// but one that ends a day marks the curve for that day, which is the swing.
func (b *suspect) profit() (made, swing float64) {
	after := b.held
	for _, t := range b.trades {
		after += t.Shares
	}
	if a := b.anomalies[0]; a.Kind == check.Splice {
		made = float64(b.held * (a.Price - a.Level))
		for _, t := range b.trades {
			made += float64(t.Shares * (a.Price - t.Price))
		}
		return made, 0
	} else if a.Column == check.Close && b.series.Date(b.row+1) != b.series.Date(b.row) {
		swing = after * (a.Price - a.Level)
	}
	for _, t := range b.trades {
		if i := slices.IndexFunc(b.anomalies, func(a check.Anomaly) bool { return a.Price == t.Price }); i >= 0 {
			made += float64(t.Shares * (b.anomalies[i].Level - t.Price))
		}
	}
	return made, swing
}

// warnOfSuspects adds a warning if the result of a run leans on some of the suspect bars.
func (s *Study) warnOfSuspects(ctx context.Context, b *Backtest, run backtest.Run, suspects []*suspect) error {
	if len(suspects) == 0 {
		return nil
	}
	if err := s.followTrades(ctx, run, suspects); err != nil {
		return err
	}
	type effect struct {
		*suspect
		share float64
		verb  string
	}
	var effects []effect
	whole := min(math.Abs(float64(b.Net.TotalReturn)), math.Abs(float64(b.Gross.TotalReturn)), 1)
	for _, bar := range suspects {
		equity := b.Net.Curve.Equity[bar.point-1]
		made, swing := bar.profit()
		e := effect{bar, math.Abs(made) / equity, "made"}
		if least := max(leastEffect, leastShare*whole); math.Abs(swing) > math.Abs(made) && e.share < least {
			e.share, e.verb = math.Abs(swing)/equity, "moved that day's mark by"
		} else if made < 0 {
			e.verb = "lost"
		}
		if equity > 0 && e.share >= max(leastEffect, leastShare*whole) {
			effects = append(effects, e)
		}
	}
	if effects == nil {
		return nil
	}
	slices.SortStableFunc(effects, func(a, b effect) int { return cmp.Compare(b.share, a.share) })
	const shown = 3
	var texts []string
	for _, e := range effects {
		texts = append(texts, fmt.Sprintf("%s at %s, where %v, %s about %.1f%% of equity",
			e.series.Symbol, e.series.Stamp(e.row), e.anomalies[0], e.verb, 100*e.share))
	}
	subject, more := "a suspect bar", ""
	if len(effects) > 1 {
		subject = fmt.Sprintf("%d suspect bars", len(effects))
	}
	if len(effects) > shown {
		texts, more = texts[:shown], fmt.Sprintf("; and %d more", len(effects)-shown)
	}
	b.Warn(fmt.Sprintf("the result leans on %s (see data check): %s%s", subject, strings.Join(texts, "; "), more))
	return nil
}
