// Package null makes null markets: copies of a real market in which no return can be predicted from anything.
//
// Every bar stays where it is, with its volume and its other columns. One coin is tossed for each time, for all
// symbols, and on tails the bar's moves are reflected about the drift that the symbols share. All moves are then
// shifted alike, so that they add up to what the real ones do, and the prices are rebuilt. Volatility and each time's
// cross-section survive. The direction of a move does not, and so neither does a symbol's own drift, a premium at some
// time of day, or a tie to a column that was made elsewhere.
//
// Moves are simple returns, because those are what a position earns: reflected logarithms would pay a premium for
// volatility. A price that did not move still does not, since states tell a tie from a rise.
//
// A Market holds the real moves and is shared. Each worker draws from it into a Buffer of its own.
package null

import (
	"slices"

	"qtrade/internal/market"
	"qtrade/internal/rng"
)

// Market is a real market made ready for reflection. It never changes.
type Market struct {
	coins   rng.Key
	symbols []symbol
}

// New prepares the null markets of a seed. Only bars dated from one date to another, both included, are reflected.
// The others stay as they are, as does a symbol's very first bar, which has no move.
//
// A coin depends on the seed and the time alone, so Markets made from different series with one seed move together.
func New(series []*market.Series, from, to market.Date, seed int64) *Market {
	m := &Market{coins: rng.New(seed, "null markets"), symbols: make([]symbol, len(series))}
	for i, s := range series {
		lo, hi := s.Span(from, to)
		m.symbols[i] = newSymbol(s, min(max(lo, 1), hi), hi)
	}
	return m
}

// Columns says which of a series' columns a Buffer keeps in step with its closes.
type Columns uint8

const (
	// AllPrices is every column that has a price in it.
	AllPrices Columns = iota
	// OpensAndCloses is quicker, for runs that read no more than those and the price as written. Highs and lows
	// stay the real ones, which still tell a bar that has no range. Quotes and the money traded are left out.
	OpensAndCloses
)

// Buffer holds one null market at a time.
type Buffer struct {
	market  *Market
	columns Columns
	series  []*market.Series
	// number is that of the null market in series.
	number int
	// tosses has one for each reflected bar of each symbol, and tallies sums them up. They serve all the null
	// markets of one round.
	tosses  [][]toss
	tallies tallyTable
	round   int
	rules   ruleTable
}

// NewBuffer returns a buffer for any number of draws.
func (m *Market) NewBuffer(columns Columns) *Buffer {
	b := &Buffer{market: m, columns: columns, number: -1, round: -1}
	for _, symbol := range m.symbols {
		s := *symbol.real
		rebuilt := []*[]float64{&s.Open, &s.Close, &s.Price}
		if columns == AllPrices {
			rebuilt = append(rebuilt, &s.High, &s.Low, &s.DollarVolume, &s.Bid, &s.Ask)
		} else {
			s.DollarVolume = nil
			s.VolumeIsShares = false
			s.Bid = nil
			s.Ask = nil
		}
		for _, column := range rebuilt {
			*column = slices.Clone(*column)
		}
		b.series = append(b.series, &s)
		b.tosses = append(b.tosses, make([]toss, len(symbol.moves)))
	}
	return b
}

// Draw returns a null market, which depends only on the data, the seed and the number. Its series are in the order
// given to New. They are overwritten by the next draw, and must not be changed.
func (b *Buffer) Draw(number int) []*market.Series {
	if number == b.number {
		return b.series
	}
	b.number = number
	m := b.market
	if round := number / coinsPerToss; round != b.round {
		b.round = round
		b.tallies = tallyTable{}
		for i := range m.symbols {
			m.symbols[i].toss(m.coins.Sub(uint64(round)), b.tosses[i], &b.tallies)
		}
	}
	b.rules.fill(&b.tallies, number%coinsPerToss)
	for i := range m.symbols {
		m.symbols[i].rebuild(b.series[i], b.tosses[i], &b.rules, b.columns)
	}
	return b.series
}
