//go:build !amd64 || purego

package state

import "qtrade/internal/market"

func bookDistances(distances []float64, levels []market.Level, mid float64) {
	bookDistancesPortably(distances, levels, mid)
}

func scaleBook32(scaled []float32, features, mean, gain []float64) {
	scaleBookPortably(scaled, features, mean, gain)
}
