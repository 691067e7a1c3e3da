package cli

import (
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"qtrade/internal/parallel"
	"qtrade/internal/settings"
	"qtrade/internal/study"
)

const (
	runGroup  = "Run"
	dataGroup = "Data"
	// maxWorkers bounds the results that wait in memory for their turn.
	maxWorkers = 1024
)

// inputFlags name the files to read.
type inputFlags struct {
	study.Inputs
	workers int
	// flags are all those of the command.
	flags *pflag.FlagSet
}

// declareReading adds the flags that say how to read a file.
func (f *inputFlags) declareReading(command *cobra.Command) {
	f.flags = command.Flags()
	group(command, dataGroup, func(flags *pflag.FlagSet) {
		flags.Var((*listFlag)(&f.Symbols), "symbol", "keep only these symbols; a list, or repeated")
		inputFlag(flags, &f.Splits, "splits", "`file` of symbol,date,ratio that settles large overnight gaps")
		flags.StringVar(&f.Columns, "columns", "",
			"`names` of columns that are not recognised, such as close=Last,time=Day")
		flags.StringVar(&f.DateFormat, "date-format", "",
			"`order` of dates that could be read two ways, such as DD/MM/YYYY")
		flags.IntVar(&f.workers, "workers", 0, "threads to use, which changes no result (default one a core)")
	})
}

func (f *inputFlags) declare(command *cobra.Command) {
	f.declareFiles(command, " (default synthetic data)")
	group(command, dataGroup, func(flags *pflag.FlagSet) {
		inputFlag(flags, &f.Benchmark, "benchmark",
			"`file` of the benchmark's bars (default the stock, or the members equal-weighted)")
	})
}

// declareFiles adds the flags of all that an agent sees. withoutData says what happens if there is no --data.
func (f *inputFlags) declareFiles(command *cobra.Command, withoutData string) {
	group(command, dataGroup, func(flags *pflag.FlagSet) {
		inputsFlag(flags, &f.Data, "data", "`path` of a file, folder or glob, or - for stdin; repeats"+withoutData)
		inputsFlag(flags, &f.Trades, "trades",
			"`path` of a book's trades: timestamp,price,size,side (the aggressor's); repeats")
		inputFlag(flags, &f.Members, "members", "`file` of ticker,start_date,end_date: who was in the index when")
		inputFlag(flags, &f.Weights, "weights",
			"`file` of date,symbol,weight, or of dates and a column a symbol: portfolios to trade; "+
				"implies --strategy rule")
		inputFlag(flags, &f.RankData, "rank-data", "`file` as for --with, whose only column is ranked on")
		inputsFlag(flags, &f.With, "with", "`file` of columns for formulas, by date, by symbol or by both; repeats")
	})
	f.declareReading(command)
}

// addPaths takes the words after --data *.csv, which the shell has made into arguments.
func (f *inputFlags) addPaths(args []string) error {
	if len(args) > 0 && len(f.Data) == 0 {
		if settings.Strategy(args[0]).Known() {
			return settings.Usagef("%q is not a flag: write --strategy %[1]s", args[0])
		}
		return settings.Usagef("%q is not a flag: give data with --data", args[0])
	}
	f.Data = append(f.Data, args...)
	return nil
}

// env returns what a study needs from the process.
func (a *app) env(f *inputFlags, hash bool) (study.Env, error) {
	env := study.Env{Stdin: a.stdin, Workers: f.workers, Hash: hash, Meter: a.meter()}
	if f.workers < 0 || f.workers > maxWorkers {
		return env, settings.Usagef("--workers: %d is not from 1 to %d", f.workers, maxWorkers)
	}
	env.Workers = parallel.Workers(f.workers)
	if a.ownsProcess && 1 < f.workers && f.workers < runtime.GOMAXPROCS(0) {
		// Each of several workers may share its job with a second goroutine, which must take no further core.
		runtime.GOMAXPROCS(f.workers)
	}
	return env, nil
}

// listFlag takes commas as separators and nothing else as special, since a symbol may hold quotes.
type listFlag []string

func (l *listFlag) Set(text string) error {
	*l = append(*l, strings.Split(text, ",")...)
	return nil
}

func (l *listFlag) String() string { return strings.Join(*l, ",") }

func (*listFlag) Type() string { return "names" }
