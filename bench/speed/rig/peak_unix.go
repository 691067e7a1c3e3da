//go:build unix

package rig

import (
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
)

func peakBytes(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}

// forgetOwnPeak is for Linux, where a child's peak starts from its parent's. Elsewhere there is no such file.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	const resetPeak = "5"
	if file, err := os.OpenFile("/proc/self/clear_refs", os.O_WRONLY, 0); err == nil {
		_, _ = file.WriteString(resetPeak) // at worst a small peak is overstated
		_ = file.Close()
	}
}
