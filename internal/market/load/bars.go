package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"qtrade/internal/market"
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
	return l.collectSeries(func(visit func(*market.Series) error) (Origin, error) {
		return l.visitGroups(ctx, []group{{inputs: inputs}}, visit)
	})
}

// collectSeries returns the series that a function visits, in order.
func (l *loader) collectSeries(
	each func(visit func(*market.Series) error) (Origin, error),
) ([]*market.Series, Origin, error) {
	var (
		lock sync.Mutex
		all  []*market.Series
	)
	origin, err := each(func(s *market.Series) error {
		lock.Lock()
		defer lock.Unlock()
		all = append(all, s)
		return nil
	})
	if err != nil {
		return nil, Origin{}, err
	}
	slices.SortFunc(all, func(a, b *market.Series) int { return strings.Compare(a.Symbol, b.Symbol) })
	l.shareZone(all)
	return all, origin, nil
}

// EachSeries is Bars for more symbols than fit in memory. It reads together only the files that share
// a symbol, and calls visit from up to Workers goroutines, in no set order.
func EachSeries(ctx context.Context, paths []string, o Options, visit func(*market.Series) error) (Origin, error) {
	l, inputs, err := start(paths, o)
	if err != nil {
		return Origin{}, err
	}
	if len(inputs) == 1 {
		return l.visitGroups(ctx, []group{{inputs: inputs}}, visit)
	}
	s, err := l.survey(ctx, inputs)
	if err != nil {
		return Origin{}, err
	}
	return s.eachSeries(ctx, s.all, visit)
}

func (l *loader) visitGroups(ctx context.Context, groups []group, visit func(*market.Series) error) (Origin, error) {
	var (
		lock    sync.Mutex
		hasBars = map[string]bool{}
	)
	alone := len(groups) == 1 && len(groups[0].inputs) == 1
	workers := max(1, l.Workers/len(groups))
	err := parallel.Each(ctx, l.Workers, len(groups), func(g int) error {
		bySymbol, stacks, err := l.readGroup(ctx, groups[g].inputs, alone, workers)
		if err != nil && l.GoOn && groups[g].symbols != nil && ctx.Err() == nil {
			// A symbol with a file missing would have a hole in its history.
			l.giveUp(err, groups[g].symbols...)
			return nil
		}
		if err != nil {
			return err
		}
		defer l.recycleOpens(stacks)
		symbols := slices.DeleteFunc(slices.Sorted(maps.Keys(bySymbol)), l.gaveUp)
		return parallel.Each(ctx, workers, len(symbols), func(i int) error {
			symbol := symbols[i]
			l.noteLayouts(symbol, bySymbol[symbol])
			series, err := l.build(ctx, symbol, bySymbol[symbol], max(1, workers/len(symbols)))
			if err != nil && l.GoOn && ctx.Err() == nil {
				l.giveUp(err, symbol)
				return nil
			}
			lock.Lock()
			hasBars[symbol] = series != nil
			tooMany := len(hasBars) > MaxSymbols
			lock.Unlock()
			switch {
			case tooMany:
				return errManySymbols
			case series == nil:
				return err
			}
			return visit(series)
		})
	})
	if err == nil {
		l.warnOfCase(maps.Keys(hasBars))
		err = cmp.Or(l.requireSymbols(hasBars), l.matchSplits(maps.Keys(hasBars)))
	}
	return l.origin(), err
}

// recycleOpens offers the memory of opens that served only the split rule, once their series are built.
func (l *loader) recycleOpens(stacks []*stack) {
	for _, s := range stacks {
		if s.opens != nil && !l.Want.has(Open|DollarVolume) {
			table.Recycle(s.opens)
		}
	}
}

// readGroup reads some files, and returns each symbol's chunks and the stacks that any were cut from.
func (l *loader) readGroup(
	ctx context.Context, inputs []source.Input, alone bool, workers int,
) (map[string][]chunk, []*stack, error) {
	// A few files may differ greatly in size, so each may use every worker.
	workersEach := max(1, min(workers, 4*workers/len(inputs)))
	r := barReader{loader: l, alone: alone, melts: len(inputs) > 1, workers: workersEach}
	chunks := make([][]chunk, len(inputs))
	panels := make([]*panel, len(inputs))
	err := parallel.Each(ctx, workers, len(inputs), func(i int) (err error) {
		chunks[i], panels[i], err = r.readFile(ctx, inputs[i])
		if errors.Is(err, errSkipped) {
			return nil
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	stacks := stackAlike(slices.DeleteFunc(panels, func(p *panel) bool { return p == nil }))
	for _, s := range stacks {
		cut, err := l.cutBySymbol(ctx, s, r.symbols.Names(), workers)
		if err != nil {
			return nil, nil, err
		}
		chunks = append(chunks, cut)
	}
	bySymbol := map[string][]chunk{}
	for _, some := range chunks {
		for _, p := range some {
			bySymbol[p.symbol] = append(bySymbol[p.symbol], p)
		}
	}
	if len(bySymbol) > MaxSymbols {
		return nil, nil, errManySymbols
	}
	return bySymbol, stacks, nil
}
