package backtest

import (
	"math"
	"math/bits"

	"qtrade/internal/market"
	"qtrade/internal/portfolio"
)

// holder fills one symbol's decisions one at a time, in a net and a gross account.
type holder struct {
	*portfolio.Stake
	tape    *tape
	rates   [2]float64
	side    int
	fills   [2]int
	onTrade func(Trade)
	netOnly bool
}

// follow carries out a decision: shares change only if the side does.
func (h *holder) follow(decision, side int) {
	bar := h.tape.fillBar(decision)
	if side != h.side {
		h.take(bar, side, h.tape.prices[bar])
	}
	h.guard(bar)
}

// followWord carries out up to 64 decisions. Where no price can ruin it, it visits only those that change the side.
func (h *holder) followWord(first, count int, s sides, prices priceBounds) {
	h.follow(first, sideAt(s.short, s.flat, 0))
	changes := ^uint64(0)
	safe := portfolio.NewMargin(prices.low, prices.high, h.rates[portfolio.Net]).Passes(h.Stake)
	if safe {
		changes = (s.short ^ s.short<<1) | (s.flat ^ s.flat<<1)
	}
	for changes &= 1<<count - 2; changes != 0; changes &= changes - 1 {
		i := bits.TrailingZeros64(changes)
		if side, bar := sideAt(s.short, s.flat, i), h.tape.fillBar(first+i); safe {
			h.take(bar, side, h.tape.prices[bar])
		} else {
			h.follow(first+i, side)
		}
	}
}

// guard closes an account that has nothing left at a bar's close.
func (h *holder) guard(bar int) {
	price := h.tape.series.Close[bar]
	for account := range h.Accounts {
		if p := &h.Accounts[account]; p.Equity(price) <= 0 && p.Shares != 0 {
			h.fill(account, bar, 0, price)
		}
	}
}

// take puts all of the equity on a side.
func (h *holder) take(bar, side int, price float64) {
	h.side = side
	h.fill(portfolio.Net, bar, side, price)
	if !h.netOnly {
		h.fill(portfolio.Gross, bar, side, price)
	}
}

func (h *holder) fill(account, bar, side int, price float64) {
	before := h.Accounts[account].Shares
	if !h.Take(account, float64(side), price, h.rates[account]) {
		return
	}
	h.fills[account]++
	if h.onTrade != nil && account == portfolio.Net {
		after, series := h.Accounts[account].Shares, h.tape.series
		h.onTrade(Trade{Moment{&series.Clock, bar}, series.Symbol, portfolio.Trade{
			Shares: after - before, Price: price, Cost: math.Abs(after-before) * price * h.rates[account], Position: after,
		}})
	}
}

// report tells a recorder of the net position at a day's end.
func (h *holder) report(recorder *Recorder, bar int, date market.Date) {
	if shares := h.Accounts[portfolio.Net].Shares; recorder.Position != nil && shares != 0 {
		recorder.Position(Position{Event{date, h.tape.series.Symbol}, shares, h.tape.series.Close[bar]})
	}
}
