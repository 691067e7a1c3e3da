package rig

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// Heading starts a Markdown table. Rows follow one at a time, so that a long run shows its progress.
func Heading(w io.Writer, columns ...string) {
	Row(w, columns...)
	fmt.Fprintln(w, "|---"+strings.Repeat("|--:", len(columns)-1)+"|")
}

// Row prints one row of a Markdown table.
func Row(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }

// Time writes a duration in milliseconds or seconds.
func Time(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}
