// Command qtrade backtests Q-learning traders.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"qtrade/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a tidy end, and a second then has its usual effect.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
