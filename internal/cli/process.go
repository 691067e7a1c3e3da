package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// Process runs Main on this process's arguments, streams and signals.
func Process() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a tidy end, and a second then has its usual effect.
	context.AfterFunc(ctx, stop)
	return Main(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}
