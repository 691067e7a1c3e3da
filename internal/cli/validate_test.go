package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestValidateSaysTheSameInEveryFormat(t *testing.T) {
	const flags = " --strategy meanrev --to 2016-06-30 --seeds 2"
	const line = "validate --alpha 0.1,0.9 --shuffles 19" + flags
	page := runJSON[struct {
		PValue  float64 `json:"p_value"`
		Verdict string
		Config  struct{ Alpha float64 }
		Grid    struct{ Overfitting float64 }
		Walk    struct{ Profit float64 } `json:"walk_forward"`
	}](t, line)
	rows := runCSV(t, line)
	require.Len(t, rows, 1)
	row := rows[0]
	assert.Equal(t, page.Verdict, row["verdict"])
	assert.Equal(t, page.PValue, row.number(t, "p_value"))
	assert.Equal(t, page.Config.Alpha, row.number(t, "alpha"))
	assert.Equal(t, page.Grid.Overfitting, row.number(t, "overfitting"))
	assert.Equal(t, page.Walk.Profit, row.number(t, "walk_forward_profit"))
	assert.Contains(t, run(t, line), row["sentence"])
	for column, want := range runCSV(t, "backtest --alpha "+row["alpha"]+flags)[0] {
		assert.Equal(t, want, row[column], column)
	}
}
