package synth

import (
	"math"
	"time"

	"qtrade/internal/draw"
	"qtrade/internal/market"
)

// BookEdge is how the hidden pressure that tilts a generated book's sizes moves its price.
type BookEdge string

// The edges. Under BookPressure the price drifts towards the thinner side. Under BookNonLinear it
// rises while the book is lopsided either way and falls while it is level, which no line can fit.
// Under BookNoise the sizes tilt and the price ignores them.
const (
	BookPressure  BookEdge = "pressure"
	BookNonLinear BookEdge = "nonlinear"
	BookNoise     BookEdge = "none"
)

// BookOptions describes a generated order book of one snapshot a second.
type BookOptions struct {
	Seed      int64
	Snapshots int
	Levels    int
	Edge      BookEdge
	// Drift is the standard deviation of the planted move, and Noise that of the rest, in ticks a snapshot.
	Drift, Noise float64
	// Persistence is the correlation of the pressure from one snapshot to the next, below 1.
	Persistence float64
}

// DefaultBook returns a book whose planted pressure is strong enough to pay the default fee.
func DefaultBook() BookOptions {
	return BookOptions{Seed: 1, Snapshots: 60_000, Levels: 10, Edge: BookPressure, Drift: 1.5, Noise: 4, Persistence: 0.95}
}

const (
	bookTicksPerDollar = 100
	bookStartTicks     = 3000
	bookTilt           = 0.4
	bookSizeNoise      = 0.3
	bookTypicalSize    = 4
)

// Book generates snapshots. Pressure tilts the sizes of level k by 1/k of what it tilts the best.
func Book(o BookOptions) *market.Book {
	book := &market.Book{Symbol: "SYNTHETIC", Depth: o.Levels, Levels: make([]market.Level, o.Snapshots*o.Levels)}
	book.Time = make([]int64, o.Snapshots)
	key := draw.New(o.Seed, "book")
	prices, sizes := key.Named("prices").Stream(), key.Named("sizes").Stream()
	size := func(tilt float64) float64 {
		// A cheap stand-in for a log-normal size that rounds alike on every processor.
		u := tilt + float64(bookSizeNoise*sizes.NormFloat64())
		return max(math.Round(bookTypicalSize*1000*(u+math.Sqrt(1+float64(u*u)))), 1) / 1000
	}
	opening := market.NewDate(2020, time.January, 6).Start()
	lowest, highest := float64(bookStartTicks/2+2*o.Levels), float64(2*bookStartTicks+2*o.Levels)
	value, pressure := float64(bookStartTicks+2*o.Levels), prices.NormFloat64()
	renewal := math.Sqrt(1 - float64(o.Persistence*o.Persistence))
	for i := range o.Snapshots {
		book.Time[i] = opening + int64(i)*int64(time.Second)
		spread := float64(1 + prices.IntN(2))
		bid := math.Round(value - spread/2)
		ask := bid + spread
		for k := range o.Levels {
			tilt := float64(bookTilt*pressure) / float64(k+1)
			book.At(i)[k] = market.Level{
				BidPrice: (bid - float64(2*k)) / bookTicksPerDollar, BidSize: size(tilt),
				AskPrice: (ask + float64(2*k)) / bookTicksPerDollar, AskSize: size(-tilt),
			}
		}
		value += float64(o.Drift*o.Edge.push(pressure)) + float64(o.Noise*prices.NormFloat64())
		// Distant walls keep a long run's price positive.
		value = min(max(value, lowest), highest)
		pressure = float64(o.Persistence*pressure) + float64(renewal*prices.NormFloat64())
	}
	return book
}

// push maps a standard normal pressure to a drift with mean 0 and standard deviation 1.
func (e BookEdge) push(pressure float64) float64 {
	switch e {
	case BookPressure:
		return pressure
	case BookNonLinear:
		return (math.Abs(pressure) - math.Sqrt(2/math.Pi)) / math.Sqrt(1-2/math.Pi)
	default:
		return 0
	}
}
