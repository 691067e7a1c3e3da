package rig

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
)

// Main runs a benchmark on the process's arguments until it ends or is interrupted, and exits if it fails.
func Main(name string, run func(ctx context.Context, args []string, out io.Writer) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, name+":", err)
		os.Exit(1)
	}
}
