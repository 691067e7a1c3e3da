package study

import (
	"qtrade/internal/market"
	"qtrade/internal/market/synth"
	"qtrade/internal/settings"
)

// Generated data does not follow --seed, so that every seed of a run trades the same market.

func generatedBars(strategy settings.Strategy) (series []*market.Series, label string) {
	minutes := synth.DefaultMinute()
	switch strategy {
	case settings.MeanRev:
		return synth.Daily(synth.DefaultPanel()), "synthetic daily bars with a planted one-week reversal"
	case settings.Technical:
		return synth.Minute(minutes), "synthetic minute bars with a planted edge"
	}
	minutes.Symbols, minutes.EdgeSymbols = 6, 3
	return synth.Minute(minutes), "synthetic minute bars with a planted edge in the first three symbols"
}

func generatedBook() (book *market.Book, label string) {
	return synth.Book(synth.DefaultBook()), "a synthetic order book with planted pressure"
}

func generatedWarning(label string) string {
	return "no --data: this is " + label + ", not a real market"
}
