package study

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"

	"qtrade/internal/backtest"
	"qtrade/internal/market"
	"qtrade/internal/market/check"
	"qtrade/internal/metrics"
	"qtrade/internal/prose"
	"qtrade/internal/settings"
)

// A suspect bar matters if it moved equity by leastEffect, and by leastShare of the run's return,
// taken as 100% at most.
const leastEffect, leastShare = 0.01, 0.05

// suspect is a bar with a spike or a splice, or the first after a hole, and what a run held in it.
type suspect struct {
	series    *market.Series
	row       int
	anomalies []check.Anomaly
	endsHole  bool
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
		found := map[int]*suspect{}
		at := func(row int) *suspect {
			found[row] = cmp.Or(found[row], &suspect{series: used, row: row})
			return found[row]
		}
		for _, a := range check.Anomalies(used, market.Lookup(s.splits, series.Symbol)) {
			at(a.Row).anomalies = append(at(a.Row).anomalies, a)
		}
		for _, row := range used.Holes() {
			at(row).endsHole = true
		}
		for _, row := range slices.Sorted(maps.Keys(found)) {
			date := used.Date(row)
			point := sort.Search(len(dates), func(i int) bool { return dates[i] > date }) - 1
			if point >= 1 && dates[point] == date {
				found[row].point = point
				suspects = append(suspects, found[row])
			}
		}
	}
	return suspects
}

// holding is one symbol's position as its trades go by, and the suspect bars that they have not yet passed.
type holding struct {
	shares float64
	ahead  []*suspect
}

// advance notes the position at each suspect bar before a time.
func (h *holding) advance(now int64) {
	for len(h.ahead) > 0 && h.ahead[0].time() < now {
		h.ahead[0].held += h.shares
		h.ahead = h.ahead[1:]
	}
}

func (h *holding) trade(t backtest.Trade) {
	now := t.At.Clock.Time[t.At.Row]
	h.advance(now)
	if len(h.ahead) > 0 && h.ahead[0].time() == now {
		bar := h.ahead[0]
		bar.held -= t.Shares
		bar.trades = append(bar.trades, t)
	}
	h.shares = t.Position
}

func (b *suspect) time() int64 { return b.series.Time[b.row] }

// followTrades does a run again to learn what it held at each suspect bar, which a clean market never needs.
func (s *Study) followTrades(ctx context.Context, run backtest.Run, suspects []*suspect) (*backtest.Result, error) {
	holdings := map[string]*holding{}
	for _, bar := range suspects {
		h := cmp.Or(holdings[bar.series.Symbol], new(holding))
		h.ahead = append(h.ahead, bar)
		holdings[bar.series.Symbol] = h
	}
	run.Recorder.Trade = func(t *backtest.Trade) {
		if h := holdings[t.Symbol]; h != nil {
			h.trade(*t)
		}
	}
	run.Curves = true
	results, err := s.Bars.Run(ctx, []backtest.Run{run})
	if err != nil {
		return nil, err
	}
	for _, bar := range suspects {
		holdings[bar.series.Symbol].advance(math.MaxInt64)
	}
	return &results[0], nil
}

// effect is what the same positions owe to a suspect bar, as fractions of the equity that its day began with.
// A spike that is only held through makes nothing, but one that ends a day swings that day's mark.
type effect struct {
	*suspect
	cause       check.Anomaly
	made, swing float64
}

func (b *suspect) effect(equity float64) effect {
	e := effect{suspect: b, cause: b.anomalies[0]}
	position := b.held
	for _, t := range b.trades {
		position += t.Shares
		if e.cause.Kind == check.Splice {
			e.made += t.Shares * (e.cause.Price - t.Price) / equity
		} else if i := slices.IndexFunc(b.anomalies, func(a check.Anomaly) bool { return a.Price == t.Price }); i >= 0 {
			e.cause = b.anomalies[i]
			e.made += t.Shares * (e.cause.Level - t.Price) / equity
		}
	}
	if a := b.anomalies[0]; a.Kind == check.Splice {
		e.made += b.held * (a.Price - a.Level) / equity
	} else if a.Column == check.Close && b.series.Date(b.row+1) != b.series.Date(b.row) {
		e.swing = position * (a.Price - a.Level) / equity
	}
	return e
}

// effectsOf takes a spike of two bars as one, since a trade in the second may undo a trade in the first.
func effectsOf(suspects []*suspect, equity []float64) (effects []effect) {
	for _, bar := range suspects {
		if equity[bar.point-1] <= 0 || bar.anomalies == nil {
			continue
		}
		e := bar.effect(equity[bar.point-1])
		if n := len(effects); n > 0 && effects[n-1].series == bar.series && effects[n-1].row == bar.row-1 {
			first := effects[n-1]
			made := first.made + e.made
			swing := cmp.Or(first.swing, e.swing)
			if math.Abs(first.made) >= math.Abs(e.made) {
				e = first
			}
			e.made = made
			e.swing = swing
			effects = effects[:n-1]
		}
		effects = append(effects, e)
	}
	return effects
}

func (e effect) describe(least float64) string {
	verb, share := "made", e.made
	if math.Abs(e.made) < least {
		verb, share = "moved that day's mark by", e.swing
	} else if e.made < 0 {
		verb = "lost"
	}
	return fmt.Sprintf("%s at %s, where %v, %s about %.0f%% of equity", e.series.Symbol, e.series.Stamp(e.row),
		e.cause, verb, 100*math.Abs(share))
}

// SuspectWarnings says where one of a grid's runs, which it names, leans on suspect bars or holds across a hole.
func (s *Study) SuspectWarnings(ctx context.Context, point settings.Settings, name string) ([]string, error) {
	if s.Bars == nil {
		return nil, nil
	}
	s = s.Of(&point)
	return s.weighSuspects(ctx, s.BarRun(point), name, s.findSuspects(point.Fill))
}

func (s *Study) weighSuspects(
	ctx context.Context, run backtest.Run, name string, suspects []*suspect,
) ([]string, error) {
	if len(suspects) == 0 {
		return nil, nil
	}
	result, err := s.followTrades(ctx, run, suspects)
	if err != nil {
		return nil, err
	}
	return slices.Concat(holeWarnings(name, suspects), anomalyWarnings(name, suspects, result)), nil
}

// holeWarnings names the holes that a run held a position across.
func holeWarnings(name string, suspects []*suspect) []string {
	const shown = 5
	var held []string
	for _, bar := range suspects {
		if s := bar.series; bar.endsHole && bar.held != 0 {
			held = append(held, fmt.Sprintf("%s from %v to %v (x%.3g)",
				s.Symbol, s.Date(bar.row-1), s.Date(bar.row), s.Close[bar.row]/s.Close[bar.row-1]))
		}
	}
	if held == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s holds across a hole in the data, "+
		"in which a ticker may have split or passed to another company: %s",
		name, prose.List(held, shown))}
}

// anomalyWarnings names the spikes and splices that moved a run's equity most.
func anomalyWarnings(name string, suspects []*suspect, result *backtest.Result) []string {
	least := leastShare
	for _, total := range [...]metrics.Figure{result.Net.TotalReturn, result.Gross.TotalReturn} {
		if total.Defined() {
			least = min(least, max(leastEffect, leastShare*math.Abs(float64(total))))
		}
	}
	effects := slices.DeleteFunc(effectsOf(suspects, result.Net.Curve.Equity), func(e effect) bool {
		return math.Abs(e.made) < least && math.Abs(e.swing) < least
	})
	if len(effects) == 0 {
		return nil
	}
	slices.SortStableFunc(effects, func(a, b effect) int {
		return cmp.Or(cmp.Compare(math.Abs(b.made), math.Abs(a.made)),
			cmp.Compare(math.Abs(b.swing), math.Abs(a.swing)))
	})
	const shown = 3
	subject := "a suspect bar"
	texts := []string(nil)
	for _, e := range effects[:min(len(effects), shown)] {
		texts = append(texts, e.describe(least))
	}
	if len(effects) > 1 {
		subject = fmt.Sprintf("%d suspect bars", len(effects))
	}
	if len(effects) > shown {
		texts = append(texts, fmt.Sprintf("and %d more", len(effects)-shown))
	}
	return []string{fmt.Sprintf("%s leans on %s (see data check): %s", name, subject, strings.Join(texts, "; "))}
}
