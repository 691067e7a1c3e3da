package strategy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/market"
	"qtrade/internal/prose"
	"qtrade/internal/settings"
)

var ruleKind = backtest.Kind{Name: settings.Rule, New: newRule, WholeDays: true, Review: reviewRule}

func newRule(m *backtest.Market, r *backtest.Run) (backtest.Strategy, error) {
	if r.Rule != "" {
		return newFormulaWeights(m, r)
	}
	portfolios := portfoliosOf(m, &r.Settings)
	// A run that goes on from another is told of the portfolio that still stands.
	if earlier := len(m.Weights) - len(portfolios); r.Resume != nil && earlier > 0 {
		portfolios = m.Weights[earlier-1:]
	}
	return &givenWeights{m, r, portfolios}, nil
}

// portfoliosOf leaves out those dated before --from.
func portfoliosOf(m *backtest.Market, s *settings.Settings) []market.Portfolio {
	first, _ := slices.BinarySearchFunc(m.Weights, s.From, func(p market.Portfolio, from market.Date) int {
		return cmp.Compare(p.Date, from)
	})
	return m.Weights[first:]
}

// givenWeights resets every position at each date of --weights, and leaves them alone in between.
type givenWeights struct {
	market *backtest.Market
	run    *backtest.Run
	// ahead has the portfolios still to come.
	ahead []market.Portfolio
}

func (w *givenWeights) Decide(past *backtest.View, out *backtest.Targets) error {
	for ; len(w.ahead) > 0 && w.ahead[0].Date <= past.Date(); w.ahead = w.ahead[1:] {
		portfolio, step := &w.ahead[0], past.Last
		if portfolio.Date < past.Date() {
			// It was dated on a day with no bars, and fills at today's first.
			step = past.First
			if w.run.Fill != settings.SameClose {
				step--
			}
		} else if past.Day == w.market.LastDay && !w.run.DecideLast {
			break
		}
		out.ClearAt(step)
		symbols := backtest.Finder{Data: &w.market.Data}
		for _, weight := range portfolio.Weights {
			if symbol, found := symbols.Next(weight.Symbol); found {
				out.SetAt(step, symbol, weight.Value)
			}
		}
	}
	return nil
}

// reviewRule refuses weights that could not be taken as they are.
func reviewRule(m *backtest.Market, s *settings.Settings) error {
	if s.Rule != "" {
		return nil
	}
	portfolios := portfoliosOf(m, s)
	end := slices.IndexFunc(portfolios, func(p market.Portfolio) bool { return p.Date > m.Days[m.LastDay] })
	if end >= 0 {
		portfolios = portfolios[:end]
	}
	var unpriced []string
	for _, portfolio := range portfolios {
		symbols := backtest.Finder{Data: &m.Data}
		for _, weight := range portfolio.Weights {
			if _, found := symbols.Next(weight.Symbol); !found {
				unpriced = append(unpriced, weight.Symbol)
			}
		}
	}
	slices.Sort(unpriced)
	if len(unpriced) > 0 {
		return fmt.Errorf("--weights: the data has no prices for %s",
			prose.List(slices.Compact(unpriced), backtest.MostNamed))
	}
	if len(m.Weights) == 0 {
		return errors.New("--strategy rule needs --weights or --rule")
	}
	if len(portfolios) == 0 && !m.Continues {
		return backtest.Shortf("--weights runs from %v to %v, and has no date within the run, from %v to %v",
			m.Weights[0].Date, m.Weights[len(m.Weights)-1].Date, m.Days[m.FirstDay], m.Days[m.LastDay])
	}
	return nil
}
