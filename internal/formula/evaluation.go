package formula

import (
	"context"
	"slices"

	"qtrade/internal/market"
	"qtrade/internal/parallel"
	"qtrade/internal/table"
)

// evaluation computes some formulas on a market, one node after another, with all workers on each node.
type evaluation struct {
	*Market
	ctx    context.Context
	series []*market.Series
	// rows counts those of all series, and longest those of one.
	rows, longest int
	// keep says that the caller holds on to the values of the formulas.
	keep bool
	// columns has the nodes that are computed and still needed, and spare the memory of those that are done with.
	columns map[Key]column
	spare   []column
	// readers counts, for each node, the uses of it that are still to come.
	readers map[Key]int
	// idle has the working memory that no job is using, with room for one for each worker. A sync.Pool would keep
	// the whole evaluation alive through two collections, and many small ones would then outgrow the collector.
	idle  chan *scratch
	times *timeline
}

// column is a node's values. memory is the array that holds them all, or nil if they are the data's own.
type column struct {
	Values
	memory []float64
}

// scratch is the working memory of one job at a time.
type scratch struct {
	numbers []float64
	// argument is a copy of one that is being written over, and terms has the parts of a result.
	argument  []float64
	terms     [2][]float64
	moments   []moments
	comoments []comoments
	tile      tile
	keys      []sortKeys
	ranks     []float64
	sorter
}

// grow gives a buffer a length, with any contents, and returns it.
func grow[T any](buffer *[]T, length int) []T {
	if cap(*buffer) < length {
		*buffer = make([]T, length)
	}
	*buffer = (*buffer)[:length]
	return *buffer
}

func newEvaluation(ctx context.Context, m *Market) *evaluation {
	e := &evaluation{Market: m, ctx: ctx, series: m.all(), columns: map[Key]column{}}
	e.idle = make(chan *scratch, parallel.Workers(m.Workers))
	for _, s := range e.series {
		e.rows += s.Len()
		e.longest = max(e.longest, s.Len())
	}
	return e
}

func (e *evaluation) run(formulas []*Formula, use func(i int, values Values) error) error {
	order := inOrder(formulas)
	readers, asked := map[Key]int{}, map[Key][]int{}
	e.readers = readers
	for _, n := range order {
		for _, arg := range n.args {
			readers[arg.key]++
		}
	}
	for i, f := range formulas {
		asked[f.Key()] = append(asked[f.Key()], i)
		if e.keep {
			readers[f.Key()]++
		}
	}
	release := func(key Key) {
		if readers[key] > 0 {
			return
		}
		if done := e.columns[key]; done.memory != nil {
			e.spare = append(e.spare, done)
		}
		delete(e.columns, key)
	}
	for _, n := range order {
		result, err := n.op.evaluate(e, n)
		if err != nil {
			return err
		}
		e.columns[n.key] = result
		for _, i := range asked[n.key] {
			if err := use(i, result.Values); err != nil {
				return err
			}
		}
		for _, arg := range n.args {
			readers[arg.key]--
			release(arg.key)
		}
		release(n.key)
	}
	e.discardSpare(slices.ContainsFunc(formulas, func(f *Formula) bool { return len(f.Numbers) > 0 }))
	return nil
}

func (e *evaluation) values(n *node) Values { return e.columns[n.key].Values }

func (e *evaluation) dropped(symbol int) int { return e.Dropped[e.series[symbol].Symbol] }

// newColumn returns a column with any contents.
func (e *evaluation) newColumn() column {
	if last := len(e.spare) - 1; last >= 0 {
		reused := e.spare[last]
		e.spare = e.spare[:last]
		return reused
	}
	out := column{make(Values, len(e.series)), e.newMemory()}
	rest := out.memory
	for i, s := range e.series {
		out.Values[i] = rest[:s.Len():s.Len()]
		rest = rest[s.Len():]
	}
	return out
}

func (e *evaluation) newMemory() []float64 {
	if recycled := table.Recycled(e.rows); recycled != nil {
		return recycled
	}
	const part = 4 * spanRows
	memory := make([]float64, e.rows)
	// A cancelled job is reported by the work that follows.
	_ = e.each((e.rows+part-1)/part, func(i int, _ *scratch) {
		table.Prefault(memory[i*part : min((i+1)*part, e.rows)])
	})
	return memory
}

// overwrite returns the column of one of some arguments, if nothing else is to read it, and otherwise a new one.
// Working in place halves the memory that an operation passes through.
func (e *evaluation) overwrite(args ...*node) column {
	for _, arg := range args {
		if own := e.columns[arg.key]; e.readers[arg.key] == 1 && own.memory != nil {
			e.columns[arg.key] = column{Values: own.Values}
			return own
		}
	}
	return e.newColumn()
}

// discardSpare gives back large working columns while the caller goes on. A formula with numbers of --set
// may be one of a sweep, and leaves them to the next.
func (e *evaluation) discardSpare(mayRepeat bool) {
	for _, done := range e.spare {
		switch {
		case e.rows <= 4*spanRows:
		case mayRepeat:
			table.Recycle(done.memory)
		default:
			go table.Discard(done.memory)
		}
	}
	e.spare = nil
}

func (e *evaluation) timeline() *timeline {
	if e.times == nil {
		e.times = newTimeline(e.Market)
	}
	return e.times
}

// spanRows is about how many rows are worth a job of their own.
const spanRows = 1 << 15

func (e *evaluation) each(jobs int, job func(i int, memory *scratch)) error {
	return parallel.Each(e.ctx, min(cap(e.idle), e.rows/spanRows+1), jobs, func(i int) error {
		var memory *scratch
		select {
		case memory = <-e.idle:
		default:
			memory = new(scratch)
		}
		job(i, memory)
		e.idle <- memory
		return nil
	})
}

// span is some rows of one symbol.
type span struct {
	symbol, from, to int
}

// eachSpan covers every symbol's rows with spans of at most some length.
func (e *evaluation) eachSpan(length int, job func(s span, memory *scratch)) error {
	var spans []span
	for symbol, s := range e.series {
		for from := 0; from < s.Len(); from += length {
			spans = append(spans, span{symbol, from, min(from+length, s.Len())})
		}
	}
	// Short spans go together, since handing out a job takes as long as a few hundred rows do.
	together := max(spanRows/4*len(spans)/max(e.rows, 1), 1)
	return e.each((len(spans)+together-1)/together, func(i int, memory *scratch) {
		for _, s := range spans[i*together : min((i+1)*together, len(spans))] {
			job(s, memory)
		}
	})
}
