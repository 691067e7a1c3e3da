package layout

import (
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"qtrade/internal/table/source"
)

// SymbolOf returns the symbol that a file's name gives: the name less its extensions, and less the
// period that tells apart the files of one symbol, as in AAPL_2020-01.csv or FILUSDT-1m-2023-08.zip.
func SymbolOf(path string) string {
	// A Parquet data set that is partitioned by symbol has it in a folder's name alone.
	for folder := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(path)), "/") {
		if column, value, ok := strings.Cut(folder, "="); ok && value != "" && roleOf(Key(column)) == Symbol {
			if symbol, err := url.PathUnescape(value); err == nil {
				return symbol
			}
		}
	}
	stem := source.Stem(path)
	// A year alone may be a ticker.
	if len(stem) > 6 && isPeriod(stem) {
		if whole, err := filepath.Abs(path); err == nil {
			return source.Stem(filepath.Dir(whole))
		}
	}
	name := stem
	for range 2 {
		name = cutSuffix(name, isPeriod)
	}
	if name == stem {
		return stem
	}
	return cutSuffix(name, isBarSize)
}

// cutSuffix takes off the longest end of a name that passes a test, and the separator ahead of it.
func cutSuffix(name string, is func(string) bool) string {
	for i := 1; i < len(name); i++ {
		if strings.IndexByte("-_ .", name[i]) >= 0 && is(name[i+1:]) {
			return name[:i]
		}
	}
	return name
}

func isPeriod(text string) bool {
	if number, ok := strings.CutPrefix(strings.ToLower(text), "part"); ok {
		return number != "" && strings.Trim(number, "-_0123456789") == ""
	}
	if len(text) < 4 || text[0]-'0' > 9 {
		return false
	}
	text = strings.NewReplacer("_", "-", ".", "-", "-Q", "-0", "_Q", "-0", "Q", "-0").Replace(text)
	for _, layout := range [...]string{"2006", "2006-01", "200601", "2006-01-02", "20060102", "2006-Jan", "02-01-2006"} {
		if t, err := time.Parse(layout, text); err == nil && t.Year() >= 1950 && t.Year() < 2070 {
			return true
		}
	}
	return false
}

func isBarSize(text string) bool {
	unit := strings.TrimLeft(text, "0123456789")
	return unit != text && hasWord("s m h d w mo min", unit)
}
