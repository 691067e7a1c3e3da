package cli

import (
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"qtrade/internal/report"
	"qtrade/internal/settings"
)

const outputGroup = "Output"

// outputFlags say how a result is printed.
type outputFlags struct {
	format   report.Format
	noHeader bool
}

func (o *outputFlags) declare(command *cobra.Command) {
	o.format = report.Text
	group(command, outputGroup, func(flags *pflag.FlagSet) {
		flags.Var(&o.format, "format", "table, json, csv or markdown")
		flags.BoolVar(&o.noHeader, "no-header", false, "leave out the CSV header")
	})
	complete(command, "format", report.Formats...)
}

// printer returns a printer on stdout, which clears the progress bar before it writes.
func (a *app) printer(o *outputFlags) (report.Printer, error) {
	if o.noHeader && o.format != report.CSV {
		return report.Printer{}, settings.Usagef("--no-header needs --format csv")
	}
	p := report.Printer{Out: a.stdout, Format: o.format, NoHeader: o.noHeader}
	if isTerminal(a.stdout) {
		p.Out, p.Colour = afterProgress{a}, os.Getenv("NO_COLOR") == ""
	}
	return p, nil
}

type afterProgress struct{ *app }

func (w afterProgress) Write(text []byte) (int, error) {
	w.endProgress()
	return w.stdout.Write(text)
}
