// Package parallel spreads numbered jobs over workers without letting their timing reach the result.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Workers returns a number of workers, or one for each core if it is 0.
func Workers(asked int) int { return cmp.Or(asked, runtime.GOMAXPROCS(0)) }

// Parts does some parts of a job at once, and at least one.
func Parts(parts int, work func(part int)) {
	if parts <= 1 {
		work(0)
		return
	}
	// The caller does no part itself. Go keeps the newest goroutine for the core that made it,
	// and an idle core sleeps for a while before it takes that one.
	var group sync.WaitGroup
	for part := range parts {
		group.Go(func() { work(part) })
	}
	group.Wait()
}

// Each runs jobs 0 to n-1. Of several failures it returns the lowest-numbered one, as a plain loop would.
func Each(ctx context.Context, workers, n int, job func(i int) error) error {
	var (
		next     atomic.Int64
		lock     sync.Mutex
		failedAt = n
		failure  error
	)
	work := func() {
		for i := int(next.Add(1) - 1); i < n && ctx.Err() == nil; i = int(next.Add(1) - 1) {
			if err := job(i); err != nil {
				next.Store(int64(n))
				lock.Lock()
				if i < failedAt {
					failedAt, failure = i, err
				}
				lock.Unlock()
			}
		}
	}
	Parts(min(workers, n), func(int) { work() })
	if failure != nil {
		return failure
	}
	return ctx.Err()
}

// Ordered runs jobs 0 to n-1 and hands their results to emit in order, holding only a few at a time.
func Ordered[T any](ctx context.Context, workers, n int, job func(i int) (T, error), emit func(T) error) error {
	type outcome struct {
		value T
		err   error
	}
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan chan outcome, workers)
	running := make(chan struct{}, max(workers, 1))
	group.Go(func() error {
		defer close(queue)
		for i := 0; i < n && ctx.Err() == nil; i++ {
			slot := make(chan outcome, 1)
			select {
			case queue <- slot:
			case <-ctx.Done():
				return ctx.Err()
			}
			running <- struct{}{}
			group.Go(func() error {
				value, err := job(i)
				<-running
				slot <- outcome{value, err}
				return nil
			})
		}
		return ctx.Err()
	})
	group.Go(func() error {
		for slot := range queue {
			done := <-slot
			if done.err != nil {
				return done.err
			}
			if err := emit(done.value); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}
