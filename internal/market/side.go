package market

import "strings"

// Dated is a value, such as a P/E ratio, and the date on which it became known.
type Dated struct {
	Date  Date
	Value float64
}

// SideValues holds each symbol's dated values, oldest first.
type SideValues map[string][]Dated

// Lookup returns a side file's rows for a symbol, which the file may have in capitals or in lower case.
func Lookup[Row any](bySymbol map[string][]Row, symbol string) []Row {
	for _, spelling := range [...]string{symbol, strings.ToUpper(symbol), strings.ToLower(symbol)} {
		if rows, ok := bySymbol[spelling]; ok {
			return rows
		}
	}
	return nil
}
