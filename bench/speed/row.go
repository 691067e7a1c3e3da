package main

import (
	"fmt"

	"qtrade/bench/speed/rig"
)

// tolerance is how much faster than the data a figure may grow unmarked, to allow for noise and processor caches.
const tolerance = 1.2

// A row is one case at each size. A failure is a nil usage.
type row struct {
	line   string
	sizes  []rig.Size
	usages []*rig.Usage
}

func columns(sizes []rig.Size) []string {
	names := []string{"qtrade"}
	for _, size := range sizes {
		names = append(names, "Time at "+size.String(), "MB")
	}
	for i := 1; i < len(sizes); i++ {
		names = append(names, fmt.Sprintf("Growth to %s: time, memory", sizes[i]))
	}
	return names
}

// cells returns the row's text, and whether time or memory grew faster than the data.
func (r row) cells() (cells []string, steep bool) {
	cells = []string{"`" + r.line + "`"}
	for _, usage := range r.usages {
		switch {
		case usage == nil:
			cells = append(cells, "failed", "")
		case usage.PeakBytes == 0:
			cells = append(cells, rig.Time(usage.Wall), "")
		default:
			cells = append(cells, rig.Time(usage.Wall), fmt.Sprintf("%.0f", float64(usage.PeakBytes)/1e6))
		}
	}
	for i := 1; i < len(r.sizes); i++ {
		before, after := r.usages[i-1], r.usages[i]
		if before == nil || after == nil {
			cells = append(cells, "")
			continue
		}
		growth := func(from, to int64) string {
			ratio := float64(to) / float64(from)
			if ratio > tolerance*float64(r.sizes[i]/r.sizes[i-1]) {
				steep = true
				return fmt.Sprintf("**%.1f (!)**", ratio)
			}
			return fmt.Sprintf("%.1f", ratio)
		}
		cell := growth(int64(before.Wall), int64(after.Wall))
		if before.PeakBytes > 0 {
			cell += ", " + growth(before.PeakBytes, after.PeakBytes)
		}
		cells = append(cells, cell)
	}
	return cells, steep
}
