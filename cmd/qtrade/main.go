// Command qtrade backtests Q-learning traders.
package main

import (
	"os"

	"qtrade/internal/cli"
)

func main() { os.Exit(cli.Process()) }
