package market

// Dated is a value, such as a P/E ratio, and the date on which it became known.
type Dated struct {
	Date  Date
	Value float64
}

// SideValues holds each symbol's dated values, oldest first.
type SideValues map[string][]Dated
