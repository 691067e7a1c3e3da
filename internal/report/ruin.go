package report

import (
	"fmt"
	"slices"
)

// ruinNote follows a name or a figure where a table has no room for a column.
const ruinNote = " (ruined)"

// markRuins adds a last column that says which rows lost everything, if any did.
func (t *Table) markRuins(count func(row int) (ruins, runs int)) {
	cells := make([]Cell, len(t.Rows))
	for i := range cells {
		switch ruins, runs := count(i); {
		case ruins == 0:
			cells[i] = Cell{Text: "no"}
		case runs == 1:
			cells[i] = Cell{Text: "yes", Tone: Loss}
		default:
			cells[i] = Cell{Text: fmt.Sprintf("%s of %s", Whole(ruins), Whole(runs)), Tone: Loss}
		}
	}
	if !slices.Contains(t.Header, "Ruined") && slices.ContainsFunc(cells, func(c Cell) bool { return c.Tone == Loss }) {
		t.Header = append(t.Header, "Ruined")
		for i, cell := range cells {
			t.Rows[i] = append(t.Rows[i], cell)
		}
	}
}

// accountName is the name of an account's row or column.
func accountName(name string, ruined bool) string {
	if ruined {
		return name + ruinNote
	}
	return name
}
