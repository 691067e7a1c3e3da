package parallel

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func countUpTo(end int) *Ahead[int] {
	next := 0
	return NewAhead(3, func(item *int) bool {
		*item = next
		next++
		return next <= end
	})
}

func TestAheadGivesEveryItemInOrder(t *testing.T) {
	for end := range 40 {
		ahead := countUpTo(end)
		for want := range end {
			require.Equal(t, want, *ahead.Next())
		}
		require.Nil(t, ahead.Next())
		require.Nil(t, ahead.Next())
		ahead.Stop()
	}
}

func TestAheadCanBeStoppedEarly(t *testing.T) {
	ahead := countUpTo(1 << 30)
	require.Zero(t, *ahead.Next())
	ahead.Stop()
}
