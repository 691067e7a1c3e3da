package shuffle

import "qtrade/internal/market"

// symbol is one series with the moves of its bars from lo up to hi. Prices are held as ratios to the close before, so a
// close that did not change is a ratio of exactly 1 and still does not change, wherever it lands.
type symbol struct {
	real   market.Series
	lo, hi int
	moves
}

// moves packs the columns that most runs read, so that a bar costs one trip to memory. Only one field is in use.
type moves struct {
	closes      []float64
	withOpen    []priceMove
	withVolumes []fullMove
}

// stage copies a short symbol's moves into the cache. Memory streams in order far faster than it serves random reads.
func (near *moves) stage(far *moves) *moves {
	const fits = 1 << 13
	if len(far.closes)+len(far.withOpen)+len(far.withVolumes) > fits {
		return far
	}
	near.closes = append(near.closes[:0], far.closes...)
	near.withOpen = append(near.withOpen[:0], far.withOpen...)
	near.withVolumes = append(near.withVolumes[:0], far.withVolumes...)
	return near
}

type priceMove struct{ open, close float64 }

type fullMove struct{ open, close, volume float64 }

func newSymbol(s market.Series, lo, hi int) symbol {
	sym := symbol{real: s, lo: lo, hi: hi}
	switch {
	case s.Open == nil:
		sym.closes = make([]float64, hi-lo)
		for i := lo; i < hi; i++ {
			sym.closes[i-lo] = s.Close[i] / s.Close[i-1]
		}
	case s.Volume == nil:
		sym.withOpen = make([]priceMove, hi-lo)
		for i := lo; i < hi; i++ {
			sym.withOpen[i-lo] = priceMove{s.Open[i] / s.Close[i-1], s.Close[i] / s.Close[i-1]}
		}
	default:
		sym.withVolumes = make([]fullMove, hi-lo)
		for i := lo; i < hi; i++ {
			sym.withVolumes[i-lo] = fullMove{s.Open[i] / s.Close[i-1], s.Close[i] / s.Close[i-1], s.Volume[i]}
		}
	}
	return sym
}

// rebuild writes the series in which moved bar i makes the move of bar order[i].
func (s *symbol) rebuild(out *market.Series, order []int32, near *moves) {
	lo, price := s.lo, s.real.Close[s.lo-1]
	order = order[:s.hi-lo]
	switch m := near.stage(&s.moves); {
	case len(m.closes) > 0:
		rebuildCloses(out.Close[lo:], price, m.closes, order)
		s.carry(out.Volume, s.real.Volume, order)
	case len(m.withOpen) > 0:
		rebuildPrices(out.Open[lo:], out.Close[lo:], price, m.withOpen, order)
	default:
		rebuildBars(out.Open[lo:], out.Close[lo:], out.Volume[lo:], price, m.withVolumes, order)
	}
	s.scale(out.High, s.real.High, out.Close, order)
	s.scale(out.Low, s.real.Low, out.Close, order)
	s.carry(out.Extra, s.real.Extra, order)
}

func rebuildCloses(closes []float64, price float64, moves []float64, order []int32) {
	closes = closes[:len(order)]
	for i, from := range order {
		price *= moves[from]
		closes[i] = price
	}
}

func rebuildPrices(opens, closes []float64, price float64, moves []priceMove, order []int32) {
	opens, closes = opens[:len(order)], closes[:len(order)]
	for i, from := range order {
		move := &moves[from]
		opens[i] = price * move.open
		price *= move.close
		closes[i] = price
	}
}

func rebuildBars(opens, closes, volumes []float64, price float64, moves []fullMove, order []int32) {
	opens, closes, volumes = opens[:len(order)], closes[:len(order)], volumes[:len(order)]
	for i, from := range order {
		move := &moves[from]
		opens[i] = price * move.open
		price *= move.close
		closes[i], volumes[i] = price, move.volume
	}
}

// carry moves a column's values with their bars. Volume goes as a level: its ratios would compound without bound.
func (s *symbol) carry(out, column []float64, order []int32) {
	if column == nil {
		return
	}
	out, column = out[s.lo:s.hi], column[s.lo:s.hi]
	for i, from := range order {
		out[i] = column[from]
	}
}

// scale moves a column of prices with their bars, against the rebuilt closes.
func (s *symbol) scale(out, column, closes []float64, order []int32) {
	if column == nil {
		return
	}
	for i, from := range order {
		source := s.lo + int(from)
		out[s.lo+i] = closes[s.lo+i-1] * (column[source] / s.real.Close[source-1])
	}
}
