package market

// MoneyTraded is what each bar of a series traded, whether or not it has that as a column.
type MoneyTraded struct {
	// Amounts is nil if that is not known. It is in money, or else in shares at the prices.
	Amounts []float64
	prices  []float64
}

// MoneyTraded returns DollarVolume, or what stands for it.
func (s *Series) MoneyTraded() MoneyTraded {
	if s.VolumeIsShares {
		return MoneyTraded{s.Volume, s.Close}
	}
	return MoneyTraded{Amounts: s.DollarVolume}
}

// Unit returns the worth of one of a row's Amounts.
func (m *MoneyTraded) Unit(row int) float64 {
	if m.prices == nil {
		return 1
	}
	return m.prices[row]
}

// At returns the money that a row traded.
func (m *MoneyTraded) At(row int) float64 { return m.Amounts[row] * m.Unit(row) }
