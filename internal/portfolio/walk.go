package portfolio

import "qtrade/internal/market"

// Liquidity is what is left of one snapshot for the orders that meet it.
type Liquidity struct {
	// Levels are the levels that orders may reach, best first.
	Levels       []market.Level
	bought, sold float64
}

// Take fills a market order as far as the levels allow, and keeps that size from later orders.
// It returns the quantity filled, negative for a sale, and its value, which is never negative.
func (l *Liquidity) Take(quantity float64) (filled, value float64) {
	side, gone := 1.0, &l.bought
	if quantity < 0 {
		side, gone = -1, &l.sold
	}
	wanted, skip := side*quantity, *gone
	for i := range l.Levels {
		price, size := l.Levels[i].AskPrice, l.Levels[i].AskSize
		if quantity < 0 {
			price, size = l.Levels[i].BidPrice, l.Levels[i].BidSize
		}
		if size <= skip {
			skip -= size
			continue
		}
		size, skip = size-skip, 0
		if size >= wanted-filled {
			filled, value = wanted, value+float64((wanted-filled)*price)
			break
		}
		filled, value = filled+size, value+float64(size*price)
	}
	*gone += filled
	return side * filled, value
}
