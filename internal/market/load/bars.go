package load

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"qtrade/internal/market"
	"qtrade/internal/market/load/layout"
	"qtrade/internal/parallel"
	"qtrade/internal/table"
	"qtrade/internal/table/source"
)

// MaxSymbols is the most symbols that one load may hold.
const MaxSymbols = table.MaxLabels

var errManySymbols = fmt.Errorf("the data has more than the limit of %d symbols", MaxSymbols)

// Bars reads files, folders, globs or "-" into one series a symbol, in byte order of symbol.
func Bars(ctx context.Context, paths []string, o Options) ([]*market.Series, Origin, error) {
	l, inputs, err := start(paths, o)
	if err != nil {
		return nil, Origin{}, err
	}
	return l.bars(ctx, inputs)
}

func (l *loader) bars(ctx context.Context, inputs []source.Input) ([]*market.Series, Origin, error) {
	var (
		lock sync.Mutex
		all  []*market.Series
	)
	origin, err := l.visitGroups(ctx, [][]source.Input{inputs}, func(s *market.Series) error {
		lock.Lock()
		defer lock.Unlock()
		all = append(all, s)
		return nil
	})
	if err != nil {
		return nil, Origin{}, err
	}
	slices.SortFunc(all, func(a, b *market.Series) int { return strings.Compare(a.Symbol, b.Symbol) })
	return all, origin, nil
}

// EachSeries is Bars for more symbols than fit in memory. It reads together only the files that share
// a symbol, and calls visit from up to Workers goroutines, in no set order.
func EachSeries(ctx context.Context, paths []string, o Options, visit func(*market.Series) error) (Origin, error) {
	l, inputs, err := start(paths, o)
	if err != nil {
		return Origin{}, err
	}
	return l.eachSeries(ctx, inputs, visit)
}

func (l *loader) eachSeries(ctx context.Context, inputs []source.Input, visit func(*market.Series) error) (Origin, error) {
	groups, err := l.groupBySymbol(ctx, inputs)
	if err != nil {
		return Origin{}, err
	}
	return l.visitGroups(ctx, groups, visit)
}

func (l *loader) visitGroups(ctx context.Context, groups [][]source.Input, visit func(*market.Series) error) (Origin, error) {
	var (
		lock    sync.Mutex
		visited = map[string]bool{}
	)
	alone := len(groups) == 1 && len(groups[0]) == 1
	workers := max(1, l.Workers/len(groups))
	err := parallel.Each(ctx, l.Workers, len(groups), func(g int) error {
		bySymbol, err := l.readGroup(ctx, groups[g], alone, workers)
		if err != nil {
			return err
		}
		symbols := slices.Sorted(maps.Keys(bySymbol))
		return parallel.Each(ctx, workers, len(symbols), func(i int) error {
			series, err := l.build(ctx, symbols[i], bySymbol[symbols[i]], max(1, workers/len(symbols)))
			lock.Lock()
			visited[symbols[i]] = series != nil
			tooMany := len(visited) > MaxSymbols
			lock.Unlock()
			if tooMany {
				return errManySymbols
			}
			if series == nil {
				return err
			}
			return visit(series)
		})
	})
	if err == nil {
		l.warnOfCase(maps.Keys(visited))
		err = l.requireSymbols(visited)
	}
	return l.origin(), err
}

func (l *loader) readGroup(ctx context.Context, inputs []source.Input, alone bool, workers int) (map[string][]piece, error) {
	pieces := make([][]piece, len(inputs))
	err := parallel.Each(ctx, workers, len(inputs), func(i int) (err error) {
		// A few files may differ greatly in size, so each may use every worker.
		pieces[i], err = l.readBars(ctx, inputs[i], alone, max(1, min(workers, 4*workers/len(inputs))))
		return err
	})
	bySymbol := map[string][]piece{}
	for _, ofFile := range pieces {
		for _, p := range ofFile {
			bySymbol[p.symbol] = append(bySymbol[p.symbol], p)
		}
	}
	if err == nil && len(bySymbol) > MaxSymbols {
		err = errManySymbols
	}
	return bySymbol, err
}

func (l *loader) wants(symbol string) bool {
	return (len(l.Symbols) == 0 || slices.Contains(l.Symbols, symbol)) && (l.Keep == nil || l.Keep(symbol))
}

// requireSymbols fails unless every symbol asked for has bars, and at least one has.
func (l *loader) requireSymbols(hasBars map[string]bool) error {
	for _, symbol := range l.Symbols {
		if _, seen := hasBars[symbol]; !l.wants(symbol) {
			continue
		} else if !seen {
			return noSuchSymbol(symbol, slices.AppendSeq(l.passedOver, maps.Keys(hasBars)))
		} else if !hasBars[symbol] {
			return l.noBars("symbol " + table.Quote(symbol))
		}
	}
	if slices.Contains(slices.Collect(maps.Values(hasBars)), true) || len(l.faults) > 0 || l.Keep != nil {
		return nil
	}
	if len(l.sources) == 1 {
		return l.noBars(l.sources[0].Path + ": the file")
	}
	return l.noBars("the data")
}

func (l *loader) noBars(subject string) error {
	if l.Hours != (market.Hours{}) {
		return fmt.Errorf("%s has no bars within --hours %s; for times in UTC, give the market's --tz", subject, l.Hours)
	}
	return errors.New(subject + " has no bars with a price")
}

func noSuchSymbol(symbol string, present []string) error {
	if len(present) == 0 {
		return fmt.Errorf("the data has no symbol %s", table.Quote(symbol))
	}
	slices.Sort(present)
	return fmt.Errorf("the data has no symbol %s; it has %s", table.Quote(symbol), layout.List(slices.Compact(present), 6))
}

// keeps reports whether a symbol is wanted, and remembers it for a message if not.
func (l *loader) keeps(symbol string) bool {
	if l.wants(symbol) {
		return true
	}
	l.lock.Lock()
	defer l.lock.Unlock()
	l.passedOver = append(l.passedOver, symbol)
	return false
}

// groupBySymbol parts the inputs into the smallest groups that share no symbol.
func (l *loader) groupBySymbol(ctx context.Context, inputs []source.Input) ([][]source.Input, error) {
	if len(inputs) == 1 || slices.ContainsFunc(inputs, func(in source.Input) bool { return in.Once }) {
		return [][]source.Input{inputs}, nil
	}
	symbols := make([][]string, len(inputs))
	err := parallel.Each(ctx, l.Workers, len(inputs), func(i int) (err error) {
		symbols[i], err = l.symbolsIn(ctx, inputs[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	// Each input points to an earlier one of its group, or to itself.
	earlier := make([]int, len(inputs))
	leader := func(i int) int {
		for ; earlier[i] != i; i = earlier[i] {
			earlier[i] = earlier[earlier[i]]
		}
		return i
	}
	firstWith := map[string]int{}
	for i := range inputs {
		earlier[i] = i
		for _, symbol := range symbols[i] {
			if other, seen := firstWith[symbol]; seen {
				a, b := leader(i), leader(other)
				earlier[max(a, b)] = min(a, b)
			} else {
				firstWith[symbol] = i
			}
		}
	}
	groups := make([][]source.Input, len(inputs))
	for i, in := range inputs {
		groups[leader(i)] = append(groups[leader(i)], in)
	}
	return slices.DeleteFunc(groups, func(group []source.Input) bool { return group == nil }), nil
}

// symbolsIn lists a file's symbols. Only a file with a symbol column is read past its head.
func (l *loader) symbolsIn(ctx context.Context, in source.Input) ([]string, error) {
	file, found, err := l.open(in)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if column := found.Columns[layout.Symbol]; column != table.Absent {
		found.Plan.Labels = []int{column}
		frame, err := file.Read(ctx, &found.Plan, 1)
		if err != nil {
			return nil, err
		}
		return frame.Labels[0].Names, nil
	}
	var symbols []string
	for _, ticker := range tickersOf(found) {
		symbols = append(symbols, strings.Clone(ticker.Symbol))
	}
	return symbols, nil
}
