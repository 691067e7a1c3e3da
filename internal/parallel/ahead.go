package parallel

// chunksAhead is how many chunks of an Ahead can wait to be read.
const chunksAhead = 4

// Ahead makes a sequence of items on another core, ahead of their use. Their memory is used over and over.
type Ahead[T any] struct {
	made, spare chan []T
	// chunk is being read, and taken counts the items of it that have been.
	chunk []T
	taken int
}

// NewAhead calls fill on one item after another, until it reports that there are no more. An item is zero at its
// first use, and later as it was left. They pass between the cores so many at a time. The caller must call Stop.
func NewAhead[T any](together int, fill func(item *T) bool) *Ahead[T] {
	a := &Ahead[T]{made: make(chan []T, chunksAhead), spare: make(chan []T, chunksAhead)}
	for range chunksAhead {
		a.spare <- make([]T, together)
	}
	go func() {
		defer close(a.made)
		for chunk := range a.spare {
			for i := range chunk {
				if !fill(&chunk[i]) {
					a.made <- chunk[:i]
					return
				}
			}
			a.made <- chunk
		}
	}()
	return a
}

// Next returns the next item, which is good until the next call, or nil after the last.
func (a *Ahead[T]) Next() *T {
	if a.taken == len(a.chunk) {
		if a.taken > 0 {
			a.spare <- a.chunk
		}
		a.chunk = <-a.made
		a.taken = 0
		if len(a.chunk) == 0 {
			return nil
		}
	}
	a.taken++
	return &a.chunk[a.taken-1]
}

// Stop waits for the other core to leave off.
func (a *Ahead[T]) Stop() {
	close(a.spare)
	for range a.made {
		continue
	}
}
