package cli

import (
	"os"
	"runtime/debug"
	"time"
)

const usualGCPercent = 100

// delayFirstCollection lets the heap reach 128 MB uncollected, for a moment. A short run's memory is mostly
// its data, so the collections at 4 MB and each doubling would take a tenth of its time and free next to nothing.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// The first collection comes at this percentage of 4 MB.
	const delayed = 3200
	const shortRun = 100 * time.Millisecond
	debug.SetGCPercent(delayed)
	time.AfterFunc(shortRun, func() {
		if current := debug.SetGCPercent(usualGCPercent); current != delayed {
			// A command has chosen its own setting since.
			debug.SetGCPercent(current)
		}
	})
}
