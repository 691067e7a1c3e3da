package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachRunsEveryJobOnce(t *testing.T) {
	for _, workers := range []int{1, 3, 500} {
		for _, n := range []int{0, 1, 200} {
			done := make([]int, n)
			require.NoError(t, Each(t.Context(), workers, n, func(i int) error { done[i]++; return nil }))
			assert.Equal(t, slices.Repeat([]int{1}, n), done)
		}
	}
}

func TestTheLowestFailureWinsEvenIfItComesLast(t *testing.T) {
	failing := func() func(int) error {
		later := make(chan struct{})
		return func(i int) error {
			switch i {
			case 0:
				<-later
			case 1:
				close(later)
			}
			return fmt.Errorf("job %d", i)
		}
	}
	assert.EqualError(t, Each(t.Context(), 2, 100, failing()), "job 0")
	job := failing()
	assert.EqualError(t, Ordered(t.Context(), 2, 100, func(i int) (int, error) { return i, job(i) }, func(int) error { return nil }), "job 0")
}

func TestOrderedEmitsInOrderAndHoldsFewResults(t *testing.T) {
	for _, workers := range []int{1, 4} {
		var started atomic.Int64
		emitted := 0
		require.NoError(t, Ordered(t.Context(), workers, 300, func(i int) (int, error) {
			started.Add(1)
			for range i % 7 {
				runtime.Gosched()
			}
			return i, nil
		}, func(i int) error {
			assert.Equal(t, emitted, i)
			assert.LessOrEqual(t, int(started.Load()), i+workers+1)
			emitted++
			return nil
		}))
		assert.Equal(t, 300, emitted)
	}
}

func TestWorkStopsOnCancellationOrAFailureToEmit(t *testing.T) {
	const endless = 1 << 40
	ctx, cancel := context.WithCancel(t.Context())
	assert.ErrorIs(t, Each(ctx, 3, endless, func(int) error { cancel(); return nil }), context.Canceled)

	job, full := func(i int) (int, error) { return i, nil }, errors.New("disk full")
	ctx, cancel = context.WithCancel(t.Context())
	assert.ErrorIs(t, Ordered(ctx, 3, endless, job, func(int) error { cancel(); return nil }), context.Canceled)
	assert.ErrorIs(t, Ordered(t.Context(), 3, endless, job, func(int) error { return full }), full)
}
