package portfolio

// SideWeights returns the share of equity in each of some buys and in each of some sells, both positive.
// Each side is worth gross/2. A neutral book shrinks both by min(1, 2 min(buys, sells)/perState),
// so that it holds cash when one side is empty and one stray pick never carries a whole side.
func SideWeights(gross float64, buys, sells, perState int, neutral bool) (buy, sell float64) {
	side := gross / 2
	if neutral {
		side *= min(1, 2*float64(min(buys, sells))/float64(max(perState, 1)))
	}
	return side / float64(max(buys, 1)), side / float64(max(sells, 1))
}
