package load

import (
	"fmt"
	"io"
	"time"
	_ "time/tzdata" // --tz must mean the same on every machine

	"qtrade/internal/market"
	"qtrade/internal/market/load/layout"
	"qtrade/internal/parallel"
)

// Fields is a set of a bar's columns. The close is always read.
type Fields uint16

// The columns that can be asked for.
const (
	Open Fields = 1 << iota
	HighLow
	Volume
	// Price is the close as written, and Quotes the bid and the ask.
	Price
	DollarVolume
	Quotes
	// OtherColumns fills Series.Columns with all that Origin.Columns lists.
	OtherColumns
	// NoRange is what Series.HasNoRange needs on daily or slower bars. It costs far less than HighLow.
	NoRange
	// MoneyTraded is what Series.MoneyTraded needs. It saves the memory of DollarVolume where it can.
	MoneyTraded

	Everything = Open | HighLow | Volume | Price | DollarVolume | Quotes | OtherColumns
)

// has reports whether any of some fields is in the set.
func (f Fields) has(some Fields) bool { return f&some != 0 }

// Options says what to read. The zero value reads every symbol's closes.
type Options struct {
	Stdin io.Reader
	// Workers is 0 for one a core.
	Workers int
	// Symbols keeps only these. A single one also names a single file that has no symbol column.
	Symbols []string
	// Keep, unless nil, passes over the symbols that it refuses, as for one shard of a job. None need be left.
	Keep func(symbol string) bool
	// Columns and DateFormat are the text of --columns and --date-format.
	Columns, DateFormat string
	Zone                string
	Hours               market.Hours
	Resample            time.Duration
	Splits              Splits
	// Beside names symbols that are loaded apart and that Splits may have rows for, such as a benchmark.
	// IsBeside marks the load of one, for which the rows of other symbols are not looked at.
	Beside   []string
	IsBeside bool
	// Used is the dates of the run. A bad row outside them, or outside Hours, is left out and counted.
	Used Dates
	// Adjusted takes every overnight gap as a real move.
	Adjusted bool
	Want     Fields
	// Named lists other columns for Series.Columns, which keep these names. One that a symbol's files lack is absent.
	Named []string
	// Exact is like Named, for names that must match in all but case.
	Exact []string
	// Depth is the most levels of a book to read, or 0 for all.
	Depth int
	// WantTrades fills Book.Trades from the book's own files, if they have any. Trades names files to use instead.
	WantTrades bool
	Trades     []string
	// Hash fills Source.Hash.
	Hash bool
	// GoOn leaves out a symbol that cannot be read, and lists it in Origin.Unread, as long as another can be.
	// It is for EachSeries and a Survey.
	GoOn bool
	// Lines is for a checker: it fills Places, and lists in Origin.Faults the rows that are left out,
	// among them those that would otherwise be errors.
	Lines bool
}

// Check reports options that no file could make right.
func (o Options) Check() error {
	_, err := newLoader(o)
	return err
}

// loader is the state of one call.
type loader struct {
	Options
	hints layout.Hints
	// tradeFiles gathers a book's trades, under the lock of the log. tradeHints are for those of Options.Trades.
	tradeFiles []*tradeFile
	tradeHints layout.Hints
	// zone is nil without --tz.
	zone *time.Location
	log
	// passedOver holds the symbols that were not wanted, under the lock of the log.
	passedOver map[string]bool
	// skipped holds, under the same lock, why each file that holds no data was skipped. inputCount counts all files.
	skipped    map[string]error
	inputCount int
	// labels holds the texts of all other columns.
	labels dictionary
	// splitMatcher is nil if there are no splits to match.
	splitMatcher *splitMatcher
}

func newLoader(o Options) (*loader, error) {
	l := &loader{Options: o, passedOver: map[string]bool{}, skipped: map[string]error{}}
	l.log = log{listFaults: o.Lines, unread: map[string]error{}, layouts: map[string][]string{}}
	if len(o.Splits) > 0 && !o.IsBeside {
		l.splitMatcher = newSplitMatcher(o.Splits)
	}
	l.Workers = parallel.Workers(o.Workers)
	var err error
	l.hints, err = layout.ParseHints(o.Columns, o.DateFormat)
	if err != nil {
		return nil, err
	}
	if len(o.Trades) > 0 {
		l.hints, l.tradeHints = l.hints.ForBook(), l.hints.ForTrades()
	}
	if o.Zone != "" {
		// The machine's own zone would make a result depend on where it is run.
		l.zone, err = time.LoadLocation(o.Zone)
		if err != nil || o.Zone == "Local" {
			return nil, fmt.Errorf("--tz: %q is not a time zone such as America/New_York or UTC", o.Zone)
		}
	}
	if day := time.Duration(market.Day); o.Resample < 0 || o.Resample > day && o.Resample%day != 0 {
		return nil, fmt.Errorf("--resample: %v is neither a part of a day nor a whole number of days", o.Resample)
	}
	return l, nil
}
