package backtest

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"qtrade/internal/cost"
	"qtrade/internal/formula"
	"qtrade/internal/market"
	"qtrade/internal/market/clean"
	"qtrade/internal/metrics/factor"
	"qtrade/internal/parallel"
	"qtrade/internal/settings"
)

// Data is the input of a strategy on bars.
type Data struct {
	// Series is ordered by symbol.
	Series  []*market.Series
	Members market.Members
	// Weights holds the portfolios of --weights, oldest first.
	Weights []market.Portfolio
	// Benchmark is nil for the stock itself, or the members equal-weighted.
	Benchmark *market.Series
	// Delistings is found by NewMarket if it is nil. Data that has been cut short must bring those of the whole.
	Delistings []Delisting
	// RiskFree is nil if cash earns nothing.
	RiskFree *factor.RiskFree
	formula.Surroundings
	// Continues says that these are only the bars that follow a saved run.
	Continues bool
	// IsPartial says that the data has been cut short, so a formula may have no value yet.
	IsPartial bool
	// peerMembers is the membership of the symbols that a lone one is ranked among.
	peerMembers market.Members
}

// HasOpens reports whether every symbol has opening prices.
func (d *Data) HasOpens() bool {
	return !slices.ContainsFunc(d.Series, func(s *market.Series) bool { return s.Open == nil })
}

// Market is data made ready for the runs of one strategy between two dates. It is safe for concurrent use.
type Market struct {
	Data
	*Panel
	Kind *Kind
	// FirstDay and LastDay are the trading days of the run.
	FirstDay, LastDay int
	// Timeline has the steps at which the strategy is asked to decide.
	Timeline *Timeline
	// Dates has the date of each point of an equity curve. The first is there twice if that day has several bars.
	Dates []market.Date
	// Levels is the benchmark at each point, or NaN where it has no bar.
	Levels []float64
	// Cash is what cash earns on the way to each point, and nil without RiskFree.
	Cash     []float64
	Warnings []string

	// real is the market itself, or the one that it was repriced from.
	real        *Market
	costs       *cost.Market
	closures    closures
	instruments []instrument
	formulas    *formulaCache
	benchmark   benchmark
	perYear     float64
}

// NewMarket prepares data for the strategy and dates of some settings.
func NewMarket(data Data, s *settings.Settings) (*Market, error) {
	if len(data.Series) == 0 {
		return nil, errors.New("the data has no bars")
	}
	if len(data.Series) > 1 && !s.Strategy.Is(settings.ManySymbols) {
		return nil, fmt.Errorf("the data has %d symbols (%s) and %s trades one: "+
			"pick it with --symbol, or use scan or --strategy multiagent",
			len(data.Series), someSymbols(data.Series), s.Strategy)
	}
	m := &Market{
		Data: data, Panel: newPanel(data.Series, data.Members), Kind: KindOf(s.Strategy), formulas: new(formulaCache),
		costs: cost.NewMarket(data.Series, parallel.Workers(data.Workers)),
	}
	if last := m.Days[len(m.Days)-1]; s.TrainsApart() && last <= s.TrainUntil {
		return nil, Shortf("no bars lie after --train-until %v: the data ends on %v", s.TrainUntil, last)
	}
	m.real = m
	m.instruments = instrumentsOf(data.Series, func(symbol int) bool { return clean.CanLock(data.Series[symbol]) })
	m.closures = m.findClosures()
	if m.Delistings == nil {
		m.Delistings = m.findDelistings()
	}
	if err := m.setSpan(s.AfterTraining().From, s.To); err != nil {
		return nil, err
	}
	return m, m.checkData(s)
}

// setSpan sets all that depends on the run's dates.
func (m *Market) setSpan(from, to market.Date) error {
	if err := m.setDates(from, to); err != nil {
		return err
	}
	m.Timeline = m.newTimeline()
	m.setCash()
	return m.setBenchmark()
}

func (m *Market) setDates(from, to market.Date) error {
	first, _ := slices.BinarySearch(m.Days, from)
	end, found := slices.BinarySearch(m.Days, to)
	if found {
		end++
	}
	if first >= end {
		return Shortf("no bars lie between --from and --to: the data runs from %v to %v",
			m.Days[0], m.Days[len(m.Days)-1])
	}
	m.FirstDay = first
	m.LastDay = end - 1
	m.perYear = market.PeriodsPerYearFrom(m.Days[:end], first)
	m.Dates = m.Days[first:end]
	if m.opensWithSeveralBars() {
		m.Dates = slices.Concat(m.Dates[:1], m.Dates)
	}
	return nil
}

// ShortError says that there are too few bars or snapshots for a run.
type ShortError struct{ error }

// Shortf returns a ShortError.
func Shortf(format string, args ...any) error { return ShortError{fmt.Errorf(format, args...)} }

func (m *Market) opensWithSeveralBars() bool {
	for i, s := range m.Series {
		if row, present := m.Row(i, m.FirstDay); present && row > s.Search(m.Days[m.FirstDay]) {
			return true
		}
	}
	return false
}

// HasPoint reports whether a day's end is a point of the curve after the first.
func (m *Market) HasPoint(day int) bool { return m.point(day) > 0 }

func (m *Market) point(day int) int { return len(m.Dates) - 1 - (m.LastDay - day) }

// Reprice returns the market with other prices on the same clocks. It keeps the real market's costs,
// and its runs are measured against a benchmark that never moves, which is the quickest to track.
func (m *Market) Reprice(series []*market.Series) *Market {
	other := *m
	other.Series = series
	other.instruments = instrumentsOf(series, func(symbol int) bool { return m.instruments[symbol].canLock })
	other.formulas = new(formulaCache)
	other.IsPartial = true
	other.Levels = slices.Repeat([]float64{1}, len(m.Dates))
	other.benchmark.returns = make([]float64, len(m.Dates))
	return &other
}

// PeriodsPerYear returns the number of returns in a year, as set or else as the calendar shows.
func (m *Market) PeriodsPerYear(s *settings.Settings) float64 {
	if s.PeriodsPerYear > 0 {
		return s.PeriodsPerYear
	}
	return m.perYear
}

// Uses returns a test of whether a run could trade on, or learn from, a symbol's move into a date.
func (m *Market) Uses(s *settings.Settings) func(symbol string, date market.Date) bool {
	if s.TrainsApart() {
		if training, err := m.trainingMarket(s); err == nil {
			earlier, later := training.Uses(new(s.Training())), m.Uses(new(s.AfterTraining()))
			return func(symbol string, date market.Date) bool { return earlier(symbol, date) || later(symbol, date) }
		}
	}
	if m.Kind.Uses != nil {
		return m.Kind.Uses(m, s)
	}
	firstRead := sync.OnceValue(func() []int { return m.FirstRowsRead(s) })
	return func(symbol string, date market.Date) bool {
		number, _ := m.Find(symbol)
		series := m.Series[number]
		lookback := max(series.Search(m.Days[m.FirstDay])-s.Lookback, 0)
		if s.State != "" || s.Rule != "" {
			lookback = firstRead()[number]
		}
		return series.Date(min(lookback, series.Len()-1)) < date && date <= m.Days[m.LastDay]
	}
}
