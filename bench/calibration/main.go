// Command calibration measures how often qtrade validate finds an edge in noise, and how often it finds a planted one.
// It prints the tables of docs/validate.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"

	"qtrade/internal/metrics"
	"qtrade/internal/report"
	"qtrade/internal/study"
	"qtrade/internal/study/validate"
)

func main() {
	var (
		noisy    = flag.Int("noise", 1000, "markets for each row of the table of noise")
		planted  = flag.Int("planted", 100, "markets for each row of the table of power")
		shuffles = flag.Int("shuffles", 39, "shuffles of each market")
		page     report.Document
	)
	flag.Parse()
	for _, part := range []struct {
		heading string
		worlds  []world
		markets int
	}{{"Noise", noiseWorlds(), *noisy}, {"Power", plantedWorlds(), *planted}} {
		table := &report.Table{Header: []string{"Run", "Market", "p ≤ 0.05", "no-edge", "not-tradable", "edge"}}
		for _, w := range part.worlds {
			found, err := w.measure(context.Background(), part.markets, *shuffles, runtime.GOMAXPROCS(0))
			if err != nil {
				log.Fatal(err)
			}
			share := func(x float64) report.Cell { return report.Figure(metrics.Figure(x), study.Fraction) }
			table.Add(report.Words(w.run.name), report.Words(w.name), share(found.rejected),
				share(found.verdicts[validate.NoEdge]), share(found.verdicts[validate.NotTradable]), share(found.verdicts[validate.Edge]))
		}
		page.Show(fmt.Sprintf("%s: %d markets a row", part.heading, part.markets), table)
	}
	if err := (report.Printer{Out: os.Stdout, Format: report.Markdown}).Document(&page); err != nil {
		log.Fatal(err)
	}
}
