package load

import (
	"math"
	"slices"
	"strings"

	"qtrade/internal/market"
	"qtrade/internal/market/load/layout"
	"qtrade/internal/table"
	"qtrade/internal/table/source"
)

// numbers holds a bar's columns: first by role, with nil for any that was not read, and then the other columns.
type numbers [][]float64

// otherColumn is a column that has no role. One of text is held as numbers too: the codes of its labels.
type otherColumn struct {
	name   string
	isText bool
}

// planColumns asks for the columns that are needed, in order of role, and strikes out the rest.
func (l *loader) planColumns(found *layout.Layout, columns *layout.Columns, withRange bool) {
	for role := range layout.BarRoles {
		isRange := role == layout.High || role == layout.Low
		if !l.needs(role, found, columns) && (!isRange || !withRange) {
			columns[role] = table.Absent
		}
		if columns[role] == table.Absent {
			continue
		}
		column := table.Numbers{Columns: []int{columns[role]}}
		if role == layout.Return || role == layout.Delisting {
			// CRSP puts letter codes where it has no return.
			column.Tolerate = table.LetterCode
		} else if role.StatesSteps() {
			column.Tolerate = table.AnyText
		}
		found.Plan.Numbers = append(found.Plan.Numbers, column)
	}
}

func (l *loader) needs(role layout.Role, found *layout.Layout, columns *layout.Columns) bool {
	switch role {
	case layout.Open:
		// The split rule looks at the open, and must not depend on what was asked for.
		adjusted := columns[layout.AdjClose] != table.Absent || l.Adjusted || found.Adjusted
		return l.Want.has(Open) || !adjusted && !found.NeverCloses
	case layout.High, layout.Low:
		return l.Want.has(HighLow)
	case layout.Volume:
		return l.Want.has(Volume | DollarVolume | MoneyTraded)
	case layout.Unadjusted:
		return l.Want.has(Price)
	case layout.DollarVolume:
		return l.Want.has(DollarVolume | MoneyTraded)
	case layout.Bid, layout.Ask:
		return l.Want.has(Quotes) || found.AtMid
	}
	return true
}

// planOthers asks for the other columns that are wanted. It must be called once the roles are planned.
// Labels go ahead of the symbol's, which stay last.
func (l *loader) planOthers(in source.Input, found *layout.Layout) (others []otherColumn) {
	present := found.Others()
	l.otherNames.add(present...)
	names := l.Named
	if l.Want.has(OtherColumns) {
		names = slices.Concat(names, present)
	}
	names = slices.Concat(names, l.exactAmong(found.Plan.Names))
	var labels []int
	for _, name := range names {
		column := found.Find(name)
		isRepeat := slices.ContainsFunc(others, func(other otherColumn) bool { return other.name == name })
		if column == table.Absent || len(found.Tickers) > 0 || isRepeat {
			continue
		}
		other := otherColumn{name: strings.Clone(name), isText: l.holdsText(in, found, column)}
		isNamed := slices.Contains(l.Named, name) || slices.Contains(l.Exact, name)
		// A column that nobody named must not stop the load.
		if other.isText && !isNamed && !in.Once && l.preview(in, found, []int{column}) == nil {
			l.warn(warnNotLabels, other.name, 1)
			continue
		}
		others = append(others, other)
		switch {
		case other.isText:
			labels = append(labels, column)
		case isNamed:
			found.Plan.Numbers = append(found.Plan.Numbers, table.Numbers{Columns: []int{column}})
		default:
			tolerant := table.Numbers{Columns: []int{column}, Tolerate: table.AnyText}
			found.Plan.Numbers = append(found.Plan.Numbers, tolerant)
		}
	}
	found.Plan.Labels = append(labels, found.Plan.Labels...)
	return others
}

// exactAmong returns those of Options.Exact that are among some names.
func (l *loader) exactAmong(names []string) []string {
	return slices.DeleteFunc(slices.Clone(l.Exact), func(wanted string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
	})
}

// takeNumbers takes one symbol's columns off the front of a frame, in the order in which they were planned.
func (l *loader) takeNumbers(
	frame *table.Frame, found *layout.Layout, columns *layout.Columns, others []otherColumn,
) numbers {
	next := func() []float64 {
		column := frame.Numbers[0]
		frame.Numbers = frame.Numbers[1:]
		return column
	}
	taken := make(numbers, layout.BarRoles, int(layout.BarRoles)+len(others))
	for role := range layout.BarRoles {
		if columns[role] != table.Absent {
			taken[role] = next()
		}
		if role.IsPrice() {
			decodePrices(taken[role], 1, found)
		}
	}
	if found.AtMid {
		taken[layout.Close] = midpoints(taken[layout.Bid], taken[layout.Ask])
	}
	for _, other := range others {
		if other.isText {
			taken = append(taken, l.labels.encode(frame.Labels[0]))
			frame.Labels = frame.Labels[1:]
		} else {
			taken = append(taken, next())
		}
	}
	return taken
}

// decodePrices undoes a vendor's way of writing every step-th value.
func decodePrices(values []float64, step int, found *layout.Layout) {
	if found.Scale == 1 && !found.SignedPrices {
		return
	}
	for i := 0; i < len(values); i += step {
		switch price := values[i]; {
		case found.FixedPoint && price == math.MaxInt64, found.SignedPrices && price == 0:
			values[i] = math.NaN()
		case found.SignedPrices:
			values[i] = math.Abs(price)
		default:
			values[i] = price / found.Scale
		}
	}
}

// joinOthers joins the other columns by name. Rows from a file that lacks one have no value in it.
func (b *seriesBuilder) joinOthers(chunks []chunk) {
	find := func(others []otherColumn, name string) int {
		return slices.IndexFunc(others, func(other otherColumn) bool { return other.name == name })
	}
	for _, p := range chunks {
		for _, other := range p.others {
			if k := find(b.others, other.name); k >= 0 {
				b.others[k].isText = b.others[k].isText || other.isText
			} else {
				b.others = append(b.others, other)
			}
		}
	}
	for _, other := range b.others {
		columns := make([][]float64, len(chunks))
		for i, p := range chunks {
			switch k := find(p.others, other.name); {
			case k < 0:
				columns[i] = blanks(len(p.times))
			case other.isText && !p.others[k].isText:
				columns[i] = b.labels.encodeNumbers(p.numbers[int(layout.BarRoles)+k])
			default:
				columns[i] = p.numbers[int(layout.BarRoles)+k]
			}
		}
		b.numbers = append(b.numbers, concat(columns, b.ends))
	}
}

func blanks(rows int) []float64 { return slices.Repeat([]float64{math.NaN()}, rows) }

func (b *seriesBuilder) otherColumns() (columns []market.Column) {
	for k, other := range b.others {
		values := b.numbers[int(layout.BarRoles)+k]
		if other.isText {
			columns = append(columns, b.labels.decode(other.name, values))
		} else {
			columns = append(columns, market.Column{Name: other.name, Values: values})
		}
	}
	return columns
}
