package portfolio

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARoundTripPaysEachFeeOnce(t *testing.T) {
	l := Ledger{Cash: 2000, Rate: 0.001}
	basket := Basket{}.Then([]int32{0}, []float64{100})
	l.Rebalance(&basket, []float64{0.5})
	assert.Equal(t, []float64{10}, l.Shares)
	l.Close()
	assert.InDelta(t, 1998, l.Equity(), 1e-9)
	assert.Equal(t, []float64{2, 2000}, []float64{float64(l.Fills), l.Traded()})

	stake := NewStake(100)
	stake.Take(Net, 1, 100, 0.01)
	stake.Take(Net, 0, 101, 0.01)
	assert.InDelta(t, 100-1.01, stake.Accounts[Net].Cash, 1e-12)
}

func TestANameThatStaysPaysOnTheChange(t *testing.T) {
	trades := map[int32]Trade{}
	first := Basket{}.Then([]int32{1, 2}, []float64{10, 20})
	second := first.Then([]int32{0, 2}, []float64{50, 25})
	l := Ledger{Cash: 1000}
	l.Rebalance(&first, []float64{-0.5, 0.5})
	l.Prices, l.Rate, l.OnTrade = []float64{7.5, 25}, 0.5, func(name int32, trade Trade) { trades[name] = trade }
	assert.Equal(t, 1250.0, l.Equity())
	l.Rebalance(&second, []float64{-0.2, 0.6})
	assert.Equal(t, map[int32]Trade{0: {-5, 50, 125, -5}, 1: {50, 7.5, 187.5, 0}, 2: {5, 25, 62.5, 30}}, trades)
	long, short := l.Values()
	assert.Equal(t, []float64{750, 250, 875}, []float64{long, short, l.Equity()})
}

func TestRoundingIsNoFill(t *testing.T) {
	stake := NewStake(77)
	assert.True(t, stake.Take(Net, 1, 3, 0))
	for price := 3.1; price < 9; price += 0.1 {
		assert.False(t, stake.Take(Net, 1, price, 0), price)
	}
}

func TestSideWeights(t *testing.T) {
	for _, c := range []struct {
		buys, sells int
		neutral     bool
		long, short float64
	}{{25, 25, true, 1, 1}, {49, 1, true, 0.08, 0.08}, {50, 0, true, 0, 0}, {49, 1, false, 1, 1}, {50, 0, false, 1, 0}} {
		buy, sell := SideWeights(2, c.buys, c.sells, 25, c.neutral)
		assert.InDeltaSlice(t, []float64{c.long, c.short}, []float64{buy * float64(c.buys), sell * float64(c.sells)}, 1e-15)
	}
}

func TestBorrowCountsCalendarDaysOver360(t *testing.T) {
	assert.InDelta(t, 3, Borrow(10_000, 0.036, 3), 1e-12)
}

// Each way of trading the two extreme prices is tried, from positions up to the edge of what the margin allows.
func TestAStakeThatSurvivesIsNeverRuined(t *testing.T) {
	const rate, steps = 0.01, 5
	prices, allowed := [2]float64{100, 125}, 0
	for shares := -5.0; shares <= 5; shares += 0.125 {
		start := Stake{Accounts: [2]Position{{Cash: 100 - shares*110, Shares: shares}}}
		if !NewMargin(prices[0], prices[1], rate).Passes(&start) {
			continue
		}
		allowed++
		for path := range 1 << (2 * steps) {
			stake, lowest := start, math.Inf(1)
			for step := range steps {
				stake.Take(Net, side(uint64(path), 2*step), prices[path>>(2*step+1)&1], rate)
				lowest = min(lowest, stake.Accounts[Net].Equity(prices[0]), stake.Accounts[Net].Equity(prices[1]))
			}
			if lowest <= 0 {
				t.Fatalf("ruined from %v shares along %b", shares, path)
			}
		}
	}
	assert.Greater(t, allowed, 20)
}
