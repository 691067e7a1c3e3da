package portfolio

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"qtrade/internal/market"
)

func TestLiquidityWalksTheBook(t *testing.T) {
	book := Liquidity{Levels: []market.Level{
		{BidPrice: 99, BidSize: 2, AskPrice: 100, AskSize: 1},
		{BidPrice: 98, BidSize: 1, AskPrice: 101, AskSize: 2},
		{BidPrice: 98, BidSize: 0, AskPrice: 103, AskSize: 5},
	}}
	for _, step := range []struct{ order, filled, value float64 }{
		{4, 4, 405}, {-2.5, -2.5, 247}, {10, 4, 412}, {1, 0, 0}, {-1, -0.5, 49},
	} {
		filled, value := book.Take(step.order)
		assert.Equal(t, step.filled, filled, step)
		assert.Equal(t, step.value, value, step)
	}
}
