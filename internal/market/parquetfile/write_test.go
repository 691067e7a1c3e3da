package parquetfile

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"qtrade/internal/market/load"
	"qtrade/internal/testkit"
)

var everything = load.Options{Want: load.Open | load.HighLow | load.Volume}

func TestBarsComeBackUnchanged(t *testing.T) {
	long := "timestamp,symbol,close\n"
	var rows strings.Builder
	for i := range groupRows + 100 {
		fmt.Fprintf(&rows, "%d,S%d,%d.25\n", 1700000000+60*(i/3), i%3, 100+i%7)
	}
	for name, text := range map[string]string{
		"dates":      "date,symbol,open,high,low,close,volume\n2024-01-02,=A,1,3,0.5,2,10\n2024-01-03,=A,2,3,1,2.1,0\n2024-01-02,B,5,5,5,5,1\n",
		"wall clock": "timestamp,symbol,close\n2024-01-02 09:30:00.5,A,1\n2024-01-02 09:31:00,A,1.1\n",
		"offsets":    "timestamp,symbol,close\n2024-03-08T19:30:00-05:00,A,1\n2024-03-11T20:31:00-04:00,A,1.1\n",
		"row groups": long + rows.String(),
	} {
		want, _, err := load.Bars(t.Context(), []string{testkit.WriteFile(t, "bars.csv", text)}, everything)
		require.NoError(t, err, name)
		var file bytes.Buffer
		w := NewWriter(&file, 2)
		require.NoError(t, cmp.Or(w.WriteBars(t.Context(), want), w.Close()), name)
		got, _, err := load.Bars(t.Context(), []string{testkit.WriteFile(t, "bars.parquet", file.String())}, everything)
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
}

const bookText = "timestamp,bid_price_1,bid_size_1,ask_price_1,ask_size_1,bid_price_2,bid_size_2,ask_price_2,ask_size_2\n" +
	"1700000000123,99,1,101,2,98,3,102,4\n1700000000123,99.5,1,101,2,,,102,4\n"

func bookFile(t *testing.T) []byte {
	book, _, err := load.Book(t.Context(), []string{testkit.WriteFile(t, "X.csv", bookText)}, load.Options{})
	require.NoError(t, err)
	var file bytes.Buffer
	w := NewWriter(&file, 2)
	require.NoError(t, cmp.Or(w.WriteBook(t.Context(), book), w.Close()))
	return file.Bytes()
}

func TestBookComesBackUnchanged(t *testing.T) {
	want, _, err := load.Book(t.Context(), []string{testkit.WriteFile(t, "X.csv", bookText)}, load.Options{})
	require.NoError(t, err)
	got, _, err := load.Book(t.Context(), []string{"-"}, load.Options{Stdin: bytes.NewReader(bookFile(t)), Symbols: []string{"X"}})
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestDamagedFilesGetOneLine(t *testing.T) {
	whole, random := bookFile(t), rand.New(rand.NewPCG(1, 2))
	_, _, err := load.Book(t.Context(), []string{"-"}, load.Options{Stdin: bytes.NewReader(whole[:len(whole)/2])})
	require.ErrorContains(t, err, "stdin: the Parquet file is damaged or cut off")
	for range 300 {
		damaged := bytes.Clone(whole)
		damaged[4+random.IntN(len(whole)-12)] = byte(random.IntN(256))
		if _, _, err := load.Book(t.Context(), []string{"-"}, load.Options{Stdin: bytes.NewReader(damaged)}); err != nil {
			require.Regexp(t, `^stdin[^\n]*$`, err.Error())
		}
	}
}
