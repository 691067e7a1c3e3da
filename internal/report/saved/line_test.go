package saved

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"qtrade/internal/backtest"
	"qtrade/internal/table/csvescape"
)

func TestASymbolOfAnyLengthReadsBackWhole(t *testing.T) {
	var part block[backtest.Position]
	for length := 1; length < 3*rowRoom; length += 1 + length/(2*fieldRoom) {
		for _, letter := range []string{"A", `"`, "="} {
			position := backtest.Position{Shares: -0.25, Price: 3}
			position.Symbol = strings.Repeat(letter, length)
			part.rows = append(part.rows, position)
		}
	}
	positionFormat.format(&part)
	records, err := csv.NewReader(bytes.NewReader(part.text())).ReadAll()
	require.NoError(t, err)
	require.Len(t, records, len(part.rows))
	for i, record := range records {
		require.Equal(t, part.rows[i].Symbol, csvescape.Restore(record[1]))
		require.Equal(t, []string{"-0.25", "3", "-0.75"}, record[2:])
	}
}
