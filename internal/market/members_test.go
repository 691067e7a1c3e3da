package market

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMembershipIncludesItsStartAndNotItsEnd(t *testing.T) {
	members := Members{"A": {{10, 20}, {30, Latest}}}
	for date, want := range map[Date]bool{9: false, 10: true, 19: true, 20: false, 1000: true} {
		assert.Equal(t, want, members.Of("A").Contain(date), date)
	}
	assert.False(t, members.Of("B").Contain(10))
	assert.True(t, Members(nil).Of("B").Contain(10))
}

func TestLookupPrefersTheExactSpelling(t *testing.T) {
	rows := map[string][]int{"TpC": {1}, "TPC": {2}, "abc": {3}}
	for symbol, want := range map[string][]int{"TpC": {1}, "TPC": {2}, "tpc": {2}, "ABC": {3}, "X": nil} {
		assert.Equal(t, want, Lookup(rows, symbol), symbol)
	}
}
