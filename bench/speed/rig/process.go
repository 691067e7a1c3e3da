// Package rig is what the benchmarks share: generated inputs, timed processes and a description of the machine.
package rig

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Usage is what one process took.
type Usage struct {
	Wall, CPU time.Duration
	// PeakBytes is the largest resident size, or 0 where the system does not tell.
	PeakBytes int64
}

// Run runs a program in a folder to its end. A nil stdout discards the output.
func Run(ctx context.Context, dir string, stdout io.Writer, program string, args ...string) (Usage, error) {
	var messages bytes.Buffer
	process := exec.CommandContext(ctx, program, args...)
	process.Dir = dir
	process.Stdout = stdout
	process.Stderr = &messages
	forgetOwnPeak()
	start := time.Now()
	err := process.Run()
	wall := time.Since(start)
	if err != nil {
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		return Usage{}, fmt.Errorf("%s %s: %w: %s",
			filepath.Base(program), strings.Join(args, " "), err, bytes.TrimSpace(messages.Bytes()))
	}
	state := process.ProcessState
	return Usage{Wall: wall, CPU: state.UserTime() + state.SystemTime(), PeakBytes: peakBytes(state)}, nil
}

// Median returns the median of one figure of at least one sample.
func Median[S any, N ~int64 | ~float64](samples []S, figure func(S) N) N {
	sorted := make([]N, len(samples))
	for i, sample := range samples {
		sorted[i] = figure(sample)
	}
	slices.Sort(sorted)
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
