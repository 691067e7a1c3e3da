package market

// Spell is one stay in an index: from Start up to, not including, End.
type Spell struct {
	Start, End Date
}

// Members is dated index membership by symbol. Nil means that every symbol is always a member.
type Members map[string][]Spell

// Spells is the stays of one symbol.
type Spells []Spell

// Of returns a symbol's stays.
func (m Members) Of(symbol string) Spells {
	if m == nil {
		return Spells{{Earliest, Latest}}
	}
	return Lookup(m, symbol)
}

// Contain reports whether the symbol is a member on a date.
func (s Spells) Contain(d Date) bool { return s.Cover(d, d) }

// Cover reports whether one stay lasts from a date to a later one, both included.
func (s Spells) Cover(from, to Date) bool {
	for _, spell := range s {
		if spell.Start <= from && to < spell.End {
			return true
		}
	}
	return false
}
