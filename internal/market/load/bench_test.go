package load

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"qtrade/internal/market/parquetfile"
)

// benchmarkBars reports throughput against a size of text, so that compressed forms compare with plain ones.
func benchmarkBars(b *testing.B, name string, size int, contents files, o Options) {
	b.Run(name, func(b *testing.B) {
		paths := folder(b, contents)
		b.SetBytes(int64(size))
		for b.Loop() {
			mustBars(b, paths, o)
		}
	})
}

func minuteFile(bars int) string {
	return strings.Replace(strings.ReplaceAll(longFile(longRows(1, bars, time.Minute)), "S000,", ""), "symbol,", "", 1)
}

func BenchmarkDailyPanel(b *testing.B) {
	text := longFile(longRows(500, 1400, 24*time.Hour))
	benchmarkBars(b, "700k", len(text), files{"X.csv": text}, Options{Resample: 24 * time.Hour})
}

func BenchmarkSavedForms(b *testing.B) {
	plain := minuteFile(500_000)
	semicolons := strings.ReplaceAll(plain, ",", ";")
	for _, form := range [][2]string{
		{"plain", plain},
		{"quoted", eachCell(plain, func(cell string) string { return `"` + cell + `"` })},
		{"semicolons", semicolons},
		{"decimal-commas", strings.ReplaceAll(semicolons, ".", ",")},
		{"17-digits", regexp.MustCompile(`\.\d\d`).ReplaceAllString(plain, "${0}999450683594")},
		{"epochs", eachCell(plain, func(cell string) string {
			if when, err := time.Parse(time.RFC3339, cell); err == nil {
				return fmt.Sprint(when.UnixMilli())
			}
			return cell
		})},
	} {
		benchmarkBars(b, form[0], len(form[1]), files{"X.csv": form[1]}, Options{Want: Open | Volume})
	}
}

func BenchmarkGrowth(b *testing.B) {
	o := Options{Want: Volume}
	for _, bars := range []int{200_000, 2_000_000} {
		text := minuteFile(bars)
		series, _ := mustBars(b, file(b, text), Options{Want: allFields})
		var columns bytes.Buffer
		w := parquetfile.NewWriter(&columns, 2)
		require.NoError(b, w.WriteBars(b.Context(), series))
		require.NoError(b, w.Close())
		small, many := gzipped(b, minuteFile(4000)), files{}
		for i := range bars / 4000 {
			many[fmt.Sprintf("S%d.csv.gz", i)] = small
		}
		benchmarkBars(b, fmt.Sprint("plain/", bars), len(text), files{"X.csv": text}, o)
		benchmarkBars(b, fmt.Sprint("gzip/", bars), len(text), files{"X.csv.gz": gzipped(b, text)}, o)
		benchmarkBars(b, fmt.Sprint("parquet/", bars), len(text), files{"X.parquet": columns.String()}, o)
		benchmarkBars(b, fmt.Sprint("gzip-files/", bars), len(text), many, o)
	}
}

func BenchmarkBook(b *testing.B) {
	var text, levels strings.Builder
	text.WriteString("timestamp")
	for i := 1; i <= 10; i++ {
		fmt.Fprintf(&text, ",bid_price_%d,bid_size_%[1]d,ask_price_%[1]d,ask_size_%[1]d", i)
		fmt.Fprintf(&levels, ",%.2f,1.2345,%.2f,0.6789", 1200-0.03*float64(i), 1200+0.03*float64(i))
	}
	for i := range 200_000 {
		fmt.Fprint(&text, "\n", 1491868800+i, levels.String())
	}
	paths := file(b, text.String())
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		mustBook(b, paths, Options{})
	}
}

func BenchmarkRealGzipFiles(b *testing.B) {
	for _, name := range []string{"sp500", "minute/AAPL.csv.gz"} {
		b.Run(name, func(b *testing.B) {
			for paths := realData(b, name); b.Loop(); {
				mustBars(b, paths, Options{Want: Open})
			}
		})
	}
}
