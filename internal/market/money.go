package market

// MoneyTraded is what each bar of a series traded, whether or not it has that as a column.
type MoneyTraded struct {
	// Amounts is nil if that is not known. It is in money, unless InShares.
	Amounts  []float64
	InShares bool
}

// MoneyTraded returns DollarVolume, or what stands for it.
func (s *Series) MoneyTraded() MoneyTraded {
	if s.VolumeIsShares {
		return MoneyTraded{s.Volume, true}
	}
	return MoneyTraded{Amounts: s.DollarVolume}
}

// Unit returns the worth of one of the Amounts of a bar with some close.
func (m *MoneyTraded) Unit(closePrice float64) float64 {
	if m.InShares {
		return closePrice
	}
	return 1
}
