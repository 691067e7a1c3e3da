package cli

import (
	"context"

	"github.com/spf13/cobra"

	"qtrade/internal/report"
	"qtrade/internal/study"
	"qtrade/internal/study/sweep"
)

func (a *app) sweepCommand() *cobra.Command {
	var f sweepFlags
	command := &cobra.Command{
		Use:   "sweep",
		Short: "Run a grid of settings, one row for each run",
		Long: `Run a grid of settings, one row for each run.

A setting takes a list, such as 0.1,0.3, or an inclusive range first:last:step, such as 0.05:0.5:0.05.`,
		Example: `  qtrade sweep --strategy meanrev --alpha 0.1:0.5:0.1 --epsilon 0,0.05,0.1 --seeds 20
  qtrade sweep --strategy meanrev --alpha 0.1:0.5:0.1 --epsilon 0,0.05,0.1 --pivot alpha,epsilon --metric annual_return,beta
  qtrade sweep --strategy orderbook --preset paper --levels 1,5,10 --lambda 0.01,0.05 --actions 3,5 --seeds 10
  qtrade sweep --strategy technical --data JNJ.csv --alpha 0.01:1:0.01 --out jnj.csv --resume
  qtrade sweep --strategy technical --data JNJ.csv --alpha 0.01:1:0.01 --seeds 1000 --out jnj.csv --slurm --time 30`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.parse(command, args); err != nil {
				return err
			}
			if err := f.chooseView(command.Flags(), isTerminal(a.stdout)); err != nil {
				return err
			}
			return a.sweep(command.Context(), &f)
		},
	}
	f.declare(command)
	return command
}

func (a *app) sweep(ctx context.Context, f *sweepFlags) error {
	printer, err := a.printer(&f.output)
	if err != nil {
		return err
	}
	request, err := f.request(newSweepGrid)
	if err != nil {
		return err
	}
	if err := f.summary.Check(request.Grid); err != nil {
		return err
	}
	env, err := a.env(&f.inputFlags, false)
	if err != nil {
		return err
	}
	s, err := study.Open(ctx, request, env)
	if err != nil {
		return err
	}
	summary, err := sweep.NewSummary(s, f.summary)
	if err != nil {
		return err
	}
	rows := report.NewRowWriter(printer, s.Grid.Point(0).Strategy)
	if err := sweep.Run(ctx, s, f.shard.Shard, 0, func(row *sweep.Row) error {
		if f.view == viewRows {
			return rows.Write(report.RunRecord(&row.Settings, row.Figures))
		}
		summary.Add(row)
		return nil
	}); err != nil {
		return err
	}
	if f.view == viewRows {
		a.warn(s.Warnings...)
		return rows.Flush()
	}
	result, err := summary.Result(ctx)
	if err != nil {
		return err
	}
	defer a.warn(result.Warnings...)
	return printSweep(printer, f.view, result)
}

func printSweep(printer report.Printer, v view, result *sweep.Result) error {
	switch v {
	case viewRanked:
		return printer.Document(report.Sweep(result))
	case viewPivot:
		return report.PrintPivot(printer, result)
	case viewRankedRows:
		return report.PrintRankedRows(printer, result)
	}
	return nil
}
