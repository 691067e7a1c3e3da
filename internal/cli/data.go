package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"qtrade/internal/market/save"
	"qtrade/internal/settings"
)

func (a *app) dataCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "data COMMAND",
		Short:   "Inspect, normalise or make market data",
		Example: `  qtrade data generate --kind minute --edge none --out noise.csv`,
		Args:    cobra.NoArgs,
		// Without it, a misspelt command would print the help and succeed.
		RunE: func(*cobra.Command, []string) error {
			return settings.Usagef("data needs a command: check, convert or generate")
		},
	}
	command.AddCommand(a.generateCommand())
	return command
}

// targetFlags say where market data is written.
type targetFlags struct{ save.Target }

func (f *targetFlags) declare(command *cobra.Command) {
	group(command, outputGroup, func(flags *pflag.FlagSet) {
		flags.StringVar(&f.Path, "out", "", "`path` of a .csv, .csv.gz, .csv.zst or .parquet file, or of a folder for a file a symbol (default stdout)")
		flags.Var(&f.Format, "format", "csv, csv.gz, csv.zst or parquet (default by the extension, or else csv)")
		flags.BoolVar(&f.Replace, "force", false, "let --out replace files")
	})
	complete(command, "format", save.Formats...)
}

// saveData gives write a draft, which it puts in place if that succeeds.
func (a *app) saveData(f *targetFlags, workers int, write func(save.Draft) error) error {
	if err := f.Check(); err != nil {
		return settings.Usagef("%w", err)
	}
	f.Stdout, f.Workers = a.stdout, workers
	if f.IsStream() && isTerminal(a.stdout) {
		if f.Stdout = (afterProgress{a}); f.Format != "" && f.Format != save.CSV {
			return settings.Usagef("--format %s is not text: give --out, or redirect the output", f.Format)
		}
	}
	draft, err := f.Begin()
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := write(draft); err != nil {
		return err
	}
	warnings, err := draft.Commit()
	a.warn(warnings...)
	return err
}
