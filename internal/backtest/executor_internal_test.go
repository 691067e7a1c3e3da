package backtest

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnExecutorForgetsTakenOrdersWhileOthersWait(t *testing.T) {
	var x Executor
	const lag = 3
	for step := range int32(10_000) {
		x.Place(Order{Step: step})
		for ; x.orders[x.due].Step <= step-lag; x.due++ {
			require.Equal(t, step-lag, x.orders[x.due].Step)
		}
		require.LessOrEqual(t, len(x.orders), 2*lag+1)
	}
}
