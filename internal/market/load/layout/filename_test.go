package layout

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSymbolOf(t *testing.T) {
	for path, want := range map[string]string{
		"data/BRK.B.csv.gz": "BRK.B", "AAPL_2020-01.csv": "AAPL", "FILUSDT-1m-2023-08.zip": "FILUSDT", "A_2020-01-01_2020-06-30.csv": "A",
		"set/symbol=%5EX/year=2020/0.parquet": "^X",
		"A_part2.parquet":                     "A", "A_2020Q1.csv": "A", "MSFT/2020-01-02.csv": "MSFT", "2002.csv": "2002", "7203.T.csv": "7203.T", "XBTUSD_1440.csv": "XBTUSD_1440",
	} {
		assert.Equal(t, want, SymbolOf(path), path)
	}
}
