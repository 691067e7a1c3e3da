package strategy

import (
	"math"
	"slices"

	"qtrade/internal/backtest"
	"qtrade/internal/formula"
	"qtrade/internal/market"
	"qtrade/internal/prose"
	"qtrade/internal/settings"
)

// rankValues is the values of --rank-by.
type rankValues struct {
	market *backtest.Market
	values formula.Values
	// column names the column that --rank-by is, if it is no more than that. latest is then set.
	column string
	latest []rankValue
}

// rankValue is the value that stands after the first so many rows.
type rankValue struct {
	value  float64
	passed int
}

// rankFormula returns --rank-by. Text that is exactly the name of a column means that column.
func rankFormula(m *backtest.Market, s *settings.Settings) (f settings.NamedFormula, err error) {
	f.Setting = "rank-by"
	if slices.ContainsFunc(m.Series, func(series *market.Series) bool { return series.Column(s.RankBy) != nil }) {
		f.Formula = formula.Column(s.RankBy)
		return f, nil
	}
	f.Formula, err = s.Formula(s.RankBy)
	return f, f.Blame(err)
}

// newRankValues starts from the values that an earlier run knew. Without --rank-by it returns nil.
func newRankValues(m *backtest.Market, r *backtest.Run, known map[string]float64) (*rankValues, error) {
	if r.RankBy == "" {
		return nil, nil
	}
	f, err := rankFormula(m, &r.Settings)
	if err != nil {
		return nil, err
	}
	v := &rankValues{market: m}
	if name, isColumn := f.Column(); isColumn {
		v.column = name
		v.latest = slices.Repeat([]rankValue{{value: math.NaN()}}, len(m.Series))
		for symbol, s := range m.Series {
			if value, ok := known[s.Symbol]; ok {
				v.latest[symbol].value = value
			}
		}
	}
	v.values, err = m.Values(r, f)
	return v, err
}

// clone returns values that can be gone through apart from these.
func (v *rankValues) clone() *rankValues {
	if v == nil {
		return nil
	}
	other := *v
	other.latest = slices.Clone(v.latest)
	return &other
}

// at returns a symbol's value at a row, or NaN. Rows must be asked for in order.
// The value of a column stands through the rows about which its file says nothing, such as blanks among the bars.
func (v *rankValues) at(symbol, row int) float64 {
	if v.latest == nil {
		return v.values[symbol][row]
	}
	s, latest := v.market.Series[symbol], &v.latest[symbol]
	if column := s.Column(v.column); column != nil && column.Joined && row >= 0 && s.Time[row] >= column.From {
		return v.values[symbol][row]
	}
	for ; latest.passed <= row; latest.passed++ {
		if value := v.values[symbol][latest.passed]; !math.IsNaN(value) {
			latest.value = value
		}
	}
	return latest.value
}

// standing returns, by symbol, the values of a column that stand at the end of a day.
func (v *rankValues) standing(day int) map[string]float64 {
	if v == nil || v.latest == nil {
		return nil
	}
	values := map[string]float64{}
	for symbol, s := range v.market.Series {
		row, _ := v.market.Row(symbol, day)
		if value := v.at(symbol, row); !math.IsNaN(value) {
			values[s.Symbol] = value
		}
	}
	return values
}

// reviewRanks looks for symbols that have no value in a column that is ranked on, and so are never picked.
func reviewRanks(m *backtest.Market, s *settings.Settings) error {
	f, err := rankFormula(m, s)
	if err != nil {
		return err
	}
	name, isColumn := f.Column()
	var lacking []string
	for symbol := 0; isColumn && symbol < len(m.Series); symbol++ {
		series := m.Series[symbol]
		row, _ := m.Row(symbol, m.LastDay)
		if column := series.Column(name); column == nil || !(formula.Values{column.Values[:row+1]}).Defined() {
			lacking = append(lacking, series.Symbol)
		}
	}
	if len(lacking) > 0 {
		m.Warn("symbols never ranked, for having no value of %q: %d (%s)",
			name, len(lacking), prose.List(lacking, backtest.MostNamed))
	}
	return nil
}
