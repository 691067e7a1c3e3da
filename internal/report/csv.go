package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"sync"

	"qtrade/internal/metrics"
	"qtrade/internal/settings"
	"qtrade/internal/study"
	"qtrade/internal/table/csvescape"
)

// WriteCSV writes records whose columns are not known until run time.
func WriteCSV(w io.Writer, records [][]string) error { return csv.NewWriter(w).WriteAll(records) }

// rowLayout is the columns of a strategy's runs: the strategy, its settings, and then its measures.
type rowLayout struct {
	settings []*settings.Declaration
	names    []string
	// places has the place of each in a row of some width.
	places []int
	width  int
}

// rowLayouts has the *rowLayout of each strategy so far.
var rowLayouts sync.Map

func rowLayoutOf(strategy settings.Strategy) *rowLayout {
	known, _ := rowLayouts.Load(strategy)
	if l, ok := known.(*rowLayout); ok {
		return l
	}
	l := &rowLayout{names: []string{"strategy"}}
	for _, d := range settings.Declared(strategy) {
		// On bars a row belongs to one seed, however many were run.
		if d.Name != "seeds" || strategy.Is(settings.OnBook) {
			l.settings = append(l.settings, d)
			l.names = append(l.names, d.Key())
		}
	}
	for _, m := range study.Measures(strategy) {
		l.names = append(l.names, m.Name)
	}
	l.places, l.width = placesOf(strategy, l.names)
	rowLayouts.Store(strategy, l)
	return l
}

// arrange puts a value for each of the names in its place, and some extras after them.
func (l *rowLayout) arrange(values, extras []string) []string {
	row := make([]string, l.width, l.width+len(extras))
	for i, value := range values {
		row[l.places[i]] = value
	}
	return append(row, extras...)
}

// RowHeader returns the CSV columns of a strategy's runs: those that it was released with, then later settings, and
// then later figures. Its settings.ExtraNames come last.
func RowHeader(strategy settings.Strategy, extras ...string) []string {
	l := rowLayoutOf(strategy)
	return l.arrange(l.names, extras)
}

// RowRecord returns a run's values under RowHeader.
func RowRecord(row *study.Row) []string { return RunRecord(&row.Settings, row.Figures()) }

// RunRecord is RowRecord for a run of which only the figures are kept.
func RunRecord(s *settings.Settings, figures []metrics.Figure) []string {
	strategy := s.Strategy
	l := rowLayoutOf(strategy)
	values := append(make([]string, 0, len(l.names)), string(strategy))
	for _, d := range l.settings {
		text := d.TextIn(s)
		// A minus sign starts no formula in a number, and an escaped number could not be read as one.
		if d.Kind != settings.Number {
			text = csvescape.Text(text)
		}
		values = append(values, text)
	}
	for i, m := range study.Measures(strategy) {
		values = append(values, Exact(figures[i], m.Unit))
	}
	_, extras := s.ExtraColumns()
	if s.Symbol != "" {
		extras[len(extras)-1] = csvescape.Text(s.Symbol)
	}
	for _, figure := range figures[len(study.Measures(strategy)):] {
		extras = append(extras, figure.String())
	}
	return l.arrange(values, extras)
}

// Exact writes a figure for programs, with every digit.
func Exact(f metrics.Figure, unit study.Unit) string {
	if unit == study.Flag && f.Defined() {
		return strconv.FormatBool(f != 0)
	}
	return f.String()
}

// BacktestRecords returns a backtest's header and its one row.
func BacktestRecords(b *study.Backtest) [][]string {
	row := b.Row()
	return [][]string{RowHeader(b.Strategy, row.Settings.ExtraNames()...), RowRecord(row)}
}
