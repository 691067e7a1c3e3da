package backtest

import (
	"slices"
	"strings"

	"qtrade/internal/market"
)

// Find returns the number of a symbol, or where it would be.
func (d *Data) Find(symbol string) (number int, found bool) { return findSymbol(d.Series, symbol) }

func findSymbol(series []*market.Series, symbol string) (int, bool) {
	return slices.BinarySearchFunc(series, symbol, func(s *market.Series, symbol string) int {
		return strings.Compare(s.Symbol, symbol)
	})
}

// FindAnyCase returns the number of a symbol that another file names, perhaps in capitals or in lower case.
func (d *Data) FindAnyCase(symbol string) (number int, found bool) {
	if number, found := d.Find(symbol); found {
		return number, true
	}
	if number, found := d.Find(strings.ToUpper(symbol)); found {
		return number, true
	}
	return d.Find(strings.ToLower(symbol))
}

// Finder is FindAnyCase for symbols that mostly come in the data's own order, as those of a portfolio do.
type Finder struct {
	*Data
	next int
}

// Next returns the number of a symbol.
func (f *Finder) Next(symbol string) (number int, found bool) {
	number, found = f.next, true
	if number >= len(f.Series) || f.Series[number].Symbol != symbol {
		number, found = f.FindAnyCase(symbol)
	}
	f.next = number + 1
	return number, found
}
