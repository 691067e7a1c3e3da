package formula

import "math"

// across is an operation on the values that the symbols have at one time.
type across struct {
	// kernel replaces some values, of which there is at least one.
	kernel func(values []float64, memory *scratch)
	// whole, unless nil, does the same to every time of a tile at once, or else reports that it cannot.
	whole func(t *tile, memory *scratch) bool
}

func acrossSymbols(op across) func(*call) *node {
	return func(c *call) *node {
		c.takes(1, 2)
		args := []*node{c.value(0)}
		if universe := c.scope.Universe; universe != nil {
			args[0] = newPointwise("--universe", choose, universe.root, args[0], number(undefined))
		}
		if c.count() == 2 {
			args = append(args, c.group(1))
		}
		return newNode(c.function.name(), op, args...)
	}
}

// group returns an argument that tells groups apart: a column of labels, or any formula.
func (c *call) group(i int) *node {
	n := c.value(i)
	if name, isColumn := c.columnName(c.tree.Arguments[i]); isColumn {
		return groupsOf(name)
	}
	return n
}

func (op across) evaluate(e *evaluation, n *node) (column, error) {
	if err := e.refuseMixedBars(n); err != nil {
		return column{}, err
	}
	out, x := e.overwrite(n.args[0]), e.values(n.args[0])
	var groups Values
	if len(n.args) > 1 {
		groups = e.values(n.args[1])
	}
	times := e.timeline()
	// A job is some tiles in a row, since finding where one begins takes a search for each symbol.
	width := tileTimes * max(spanRows/tileTimes/len(e.series), 8)
	return out, e.each((len(times.times)+width-1)/width, func(job int, memory *scratch) {
		t := &memory.tile
		t.begin(times, job*width)
		for end := min((job+1)*width, len(times.times)); t.next < end; {
			t.advance()
			t.gather(&t.values, x)
			if groups != nil {
				t.gather(&t.groups, groups)
			}
			if groups != nil || op.whole == nil || !op.whole(t, memory) {
				op.eachTime(t, groups != nil, memory)
			}
			t.scatter(out.Values)
		}
	})
}

// eachTime applies the kernel to the defined values of each of a tile's times.
func (op across) eachTime(t *tile, grouped bool, memory *scratch) {
	rows := t.values
	values := grow(&t.listed, len(rows))
	keys := grow(&t.keys, len(rows))
	owners := grow(&t.owners, len(rows))
	for time := range tileTimes {
		n := 0
		for i := range rows {
			if grouped {
				keys[n] = t.groups[i][time]
				rows[i][time] += taint(keys[n])
			}
			if value := rows[i][time]; !math.IsNaN(value) {
				values[n], owners[n] = value, i
				n++
			}
		}
		switch {
		case grouped:
			op.byGroup(values[:n], keys[:n], memory)
		case n > 0:
			op.kernel(values[:n], memory)
		}
		for k, i := range owners[:n] {
			rows[i][time] = values[k]
		}
	}
}

// byGroup applies the operation to each set of values that share a key, in the order of the symbols.
func (op across) byGroup(values, keys []float64, memory *scratch) {
	members := map[float64][]int{}
	for i, key := range keys {
		members[key] = append(members[key], i)
	}
	for _, indexes := range members {
		group := grow(&memory.numbers, len(indexes))
		for k, i := range indexes {
			group[k] = values[i]
		}
		op.kernel(group, memory)
		for k, i := range indexes {
			values[i] = group[k]
		}
	}
}
