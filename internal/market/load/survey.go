package load

import (
	"context"
	"maps"
	"slices"

	"qtrade/internal/market"
	"qtrade/internal/market/load/layout"
	"qtrade/internal/parallel"
	"qtrade/internal/table/source"
)

// Survey is some files sorted by what they hold, for a caller that does not know. They can be read once.
type Survey struct {
	loader      *loader
	all, bars   []source.Input
	booksByName map[string][]source.Input
}

// NewSurvey looks at the head of each file.
func NewSurvey(ctx context.Context, paths []string, o Options) (*Survey, error) {
	l, inputs, err := start(paths, o)
	if err != nil {
		return nil, err
	}
	isBook, names := make([]bool, len(inputs)), make([]string, len(inputs))
	err = parallel.Each(ctx, l.Workers, len(inputs), func(i int) (err error) {
		var look source.Input
		if look, inputs[i], err = inputs[i].Twice(); err != nil {
			return err
		}
		file, found, err := l.open(look)
		if err == nil {
			isBook[i], names[i] = found.Kind != layout.Bars, found.Symbol
			file.Close()
		}
		return err
	})
	s := &Survey{loader: l, all: inputs, booksByName: map[string][]source.Input{}}
	for i, in := range inputs {
		if isBook[i] {
			s.booksByName[names[i]] = append(s.booksByName[names[i]], in)
		} else {
			s.bars = append(s.bars, in)
		}
	}
	return s, err
}

// HasBars reports whether any file holds bars.
func (s *Survey) HasBars() bool { return len(s.bars) > 0 }

// HasBooks reports whether any file holds an order book.
func (s *Survey) HasBooks() bool { return len(s.booksByName) > 0 }

// Bars reads every file as Bars does.
func (s *Survey) Bars(ctx context.Context) ([]*market.Series, Origin, error) {
	return s.loader.bars(ctx, s.all)
}

// Book reads every file as Book does.
func (s *Survey) Book(ctx context.Context) (*market.Book, Origin, error) {
	return s.loader.book(ctx, s.all)
}

// Each reads the books one at a time, joining the files whose names give the same symbol, and then the bars as EachSeries does.
// Symbols picks among the bars or, if there are none, as it does for Book.
func (s *Survey) Each(ctx context.Context, visitBars func(*market.Series) error, visitBook func(*market.Book)) (origin Origin, err error) {
	books := s.booksByName
	if len(s.loader.Symbols) > 0 {
		if books = nil; !s.HasBars() {
			books = map[string][]source.Input{"": s.all}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(books)) {
		var book *market.Book
		if book, origin, err = s.loader.book(ctx, books[name]); err != nil {
			return origin, err
		}
		visitBook(book)
	}
	if !s.HasBars() {
		return origin, nil
	}
	return s.loader.eachSeries(ctx, s.bars, visitBars)
}
