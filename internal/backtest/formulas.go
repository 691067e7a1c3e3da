package backtest

import (
	"context"
	"slices"

	"qtrade/internal/formula"
	"qtrade/internal/market"
	"qtrade/internal/parallel"
	"qtrade/internal/settings"
	"qtrade/internal/state"
)

// FormulaMarket returns the data as formulas see it.
func (d *Data) FormulaMarket() *formula.Market {
	m := &formula.Market{Series: d.Series, Members: d.Members, Benchmark: d.Benchmark, Surroundings: d.Surroundings}
	if m.Members == nil {
		m.Members = d.peerMembers
	}
	return m
}

// Only returns the data of one symbol, whose formulas can still read what they need of the others.
func (d Data) Only(symbol int, needs formula.Needs) Data {
	others := slices.Concat(d.Series[:symbol], d.Series[symbol+1:])
	if !needs.Across {
		others = slices.DeleteFunc(others, func(s *market.Series) bool { return !needs.Names(s.Symbol) })
	}
	d.Series = d.Series[symbol : symbol+1]
	d.Others = append(others, d.Others...)
	d.CountOthers = needs.Across
	d.peerMembers = d.Members
	d.Members = nil
	return d
}

// Values returns a formula's values for each symbol and row. Runs share them, so they must not be changed.
func (m *Market) Values(r *Run, f settings.NamedFormula) (formula.Values, error) {
	entries, err := m.formulas.get([]*formula.Formula{f.Formula}, uncoded, func(missing []*cached) error {
		values, err := m.FormulaMarket().Evaluate(r.context(), f.Formula)
		if err != nil {
			return err
		}
		missing[0].values = values[0]
		return m.checkDefined(r, f.Formula, values[0])
	})
	if err != nil {
		return nil, f.Blame(err)
	}
	return entries[0].values, nil
}

// Formula parses the text of one of a run's settings, and returns its values.
func (m *Market) Formula(r *Run, setting, text string) (formula.Values, error) {
	f, err := r.Formula(text)
	if err != nil {
		return nil, settings.NamedFormula{Setting: setting}.Blame(err)
	}
	return m.Values(r, settings.NamedFormula{Setting: setting, Formula: f})
}

// checkDefined refuses a formula that has no value. Bars that follow a saved run may well have none.
func (m *Market) checkDefined(r *Run, f *formula.Formula, values formula.Values) error {
	if m.Continues || m.IsPartial || values.Defined() {
		return nil
	}
	return Shortf("%w", m.FormulaMarket().WhyUndefined(r.context(), f))
}

// Universe says where symbols are eligible. If it is nil, they always are.
type Universe formula.Values

// Has reports whether a symbol is eligible at one of its rows.
func (u Universe) Has(symbol, row int) bool {
	return u == nil || row >= 0 && (u[symbol][row] > 0 || u[symbol][row] < 0)
}

// Universe returns a run's --universe.
func (m *Market) Universe(r *Run) (Universe, error) {
	f, err := r.UniverseFormula()
	if f == nil {
		return nil, err
	}
	values, err := m.Values(r, settings.NamedFormula{Setting: "universe", Formula: f})
	return Universe(values), err
}

// States returns, for each symbol, the encoder of a run's --state.
func (m *Market) States(r *Run) ([]state.Formulas, error) {
	if r.work != nil && r.work.states != nil && r.work.market == m {
		return r.work.states, nil
	}
	states, err := m.SeveralStates(r, []string{r.State})
	if err != nil {
		return nil, err
	}
	// Only the agents of many symbols ask again. A long batch of other runs would hold all of their formulas at once.
	if r.work != nil && len(m.Series) > 1 {
		r.work.market = m
		r.work.states = states[0]
	}
	return states[0], nil
}

// SeveralStates is States for some lists of formulas in place of the run's own, which are evaluated together.
func (m *Market) SeveralStates(r *Run, lists []string) ([][]state.Formulas, error) {
	var formulas []*formula.Formula
	blame := settings.NamedFormula{Setting: "state"}.Blame
	numbers := map[string]int{}
	for _, list := range lists {
		for _, text := range formula.Split(list) {
			if _, met := numbers[text]; met {
				continue
			}
			f, err := r.Formula(text)
			if err != nil {
				return nil, blame(err)
			}
			numbers[text] = len(formulas)
			formulas = append(formulas, f)
		}
	}
	entries, err := m.formulas.get(formulas, coding{r.StateBins(), m.LastDay}, func(missing []*cached) error {
		return m.code(r, missing)
	})
	if err != nil {
		return nil, blame(err)
	}
	states := make([][]state.Formulas, len(lists))
	for i, list := range lists {
		states[i] = make([]state.Formulas, len(m.Series))
		for _, text := range formula.Split(list) {
			for symbol, coded := range entries[numbers[text]].coded {
				states[i][symbol] = append(states[i][symbol], coded)
			}
		}
	}
	return states, nil
}

// code evaluates some formulas of a state together, and keeps only what an agent is told of them.
func (m *Market) code(r *Run, entries []*cached) error {
	formulas := make([]*formula.Formula, len(entries))
	for i, entry := range entries {
		formulas[i] = entry.formula
	}
	return m.FormulaMarket().Each(r.context(), formulas, func(i int, values formula.Values) error {
		entry := entries[i]
		if err := m.checkDefined(r, entry.formula, values); err != nil {
			return err
		}
		entry.coded = make([]*state.Coded, len(values))
		workers := parallel.Workers(m.Workers)
		return parallel.Each(r.context(), workers, len(values), func(symbol int) error {
			known := values[symbol][:m.endRow(symbol)]
			coder, from := m.resumeCoder(r, symbol, entry.formula, known)
			entry.coded[symbol] = state.Code(entry.formula, coder, known, from)
			return nil
		})
	})
}

// FirstRowsRead returns each symbol's earliest row on which a formula's value within the run rests.
func (m *Market) FirstRowsRead(s *settings.Settings) []int {
	from := make([]int, len(m.Series))
	for symbol, series := range m.Series {
		from[symbol] = series.Search(m.Days[m.FirstDay])
	}
	named, _ := s.Formulas() // a run reports any mistake
	return m.FormulaMarket().Tail(settings.Unnamed(named), from)
}

// endRow returns the number of a symbol's bars up to the end of the run.
func (m *Market) endRow(symbol int) int { return m.Series[symbol].Search(m.Days[m.LastDay] + 1) }

// runWork is what a run holds on to while Market.Run does it.
type runWork struct {
	ctx context.Context
	// states is on market.
	states []state.Formulas
	market *Market
}

func (r *Run) context() context.Context {
	if r.work == nil {
		return context.Background()
	}
	return r.work.ctx
}
