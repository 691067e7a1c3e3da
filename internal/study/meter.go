package study

import "sync"

// Meter counts work for a progress display. It is safe for concurrent use, and a nil one counts nothing.
type Meter struct {
	lock    sync.Mutex
	reading Reading
}

// Reading is the state of a Meter. Total is 0 for work of unknown size.
type Reading struct {
	Stage       string
	Done, Total int
}

// Begin starts a stage of work.
func (m *Meter) Begin(stage string, total int) {
	if m != nil {
		m.lock.Lock()
		defer m.lock.Unlock()
		m.reading = Reading{Stage: stage, Total: total}
	}
}

// Add counts more of the stage as done.
func (m *Meter) Add(done int) {
	if m != nil {
		m.lock.Lock()
		defer m.lock.Unlock()
		m.reading.Done += done
	}
}

// Read returns the present state.
func (m *Meter) Read() Reading {
	m.lock.Lock()
	defer m.lock.Unlock()
	return m.reading
}
