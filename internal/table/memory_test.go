package table

import (
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestALargeColumnIsZerosEvenInMemoryThatWasUsedBefore(t *testing.T) {
	for extra := range 4 {
		column := reserve[int64](minUntouched/8 + extra)
		require.Len(t, column, minUntouched/8+extra)
		require.False(t, slices.ContainsFunc(column, func(x int64) bool { return x != 0 }))
		for i := range column {
			column[i] = -1
		}
		runtime.GC()
	}
}
