package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"qtrade/internal/settings"
)

// settingFlag keeps a setting as it was typed. What it means depends on the strategy, so it is checked later.
type settingFlag struct {
	given settings.Given
	name  string
	kind  settings.Kind
}

func (f settingFlag) Set(text string) error {
	f.given[f.name] = text
	return nil
}

func (f settingFlag) String() string { return f.given[f.name] }

func (f settingFlag) Type() string { return string(f.kind) }

// declareSettings adds a flag for each setting. Those that none of the strategies has are left out of the help.
func declareSettings(command *cobra.Command, given settings.Given, strategies []settings.Strategy) {
	group(command, runGroup, func(flags *pflag.FlagSet) {
		flags.Var(settingFlag{given, "strategy", settings.Choice}, "strategy", strings.Join(names(strategies), ", "))
		flags.Var(settingFlag{given, "preset", settings.Choice}, "preset", "paper: the papers' settings, which have no costs and no delay")
	})
	complete(command, "strategy", names(strategies)...)
	complete(command, "preset", "paper")
	for all := settings.Declarations; len(all) > 0; {
		same := 1
		for same < len(all) && all[same].Name == all[0].Name {
			same++
		}
		declareSetting(command, given, all[:same], strategies)
		all = all[same:]
	}
}

// declareSetting adds the flag of the declarations that share a name.
func declareSetting(command *cobra.Command, given settings.Given, declarations []settings.Declaration, strategies []settings.Strategy) {
	var users, choices, defaults []string
	first := &declarations[0]
	for _, d := range declarations {
		theirs := names(slices.DeleteFunc(slices.Clone(d.Strategies), func(s settings.Strategy) bool { return !slices.Contains(strategies, s) }))
		if len(theirs) == 0 {
			continue
		}
		users, choices = append(users, theirs...), append(choices, d.Choices...)
		if len(defaults) > 0 {
			defaults = append(defaults, strings.Join(theirs, ", ")+" "+d.Default)
		} else if d.Default != "" && d.Kind != settings.Toggle {
			defaults = []string{d.Default}
		}
	}
	help, heading := first.Help, "Settings"
	if first.Kind == settings.Choice && len(choices) > 0 {
		help += ": " + strings.Join(choices, ", ")
	}
	if len(defaults) > 0 {
		help += fmt.Sprintf(" (default %s)", strings.Join(defaults, "; "))
	}
	if len(users) < len(strategies) {
		heading += " of " + strings.Join(users, ", ")
	}
	group(command, heading, func(flags *pflag.FlagSet) {
		flag := flags.VarPF(settingFlag{given, first.Name, first.Kind}, first.Name, "", help)
		if flag.Hidden = len(users) == 0; first.Kind == settings.Toggle {
			flag.NoOptDefVal = "true"
		}
	})
	if first.Kind != settings.Toggle {
		complete(command, first.Name, choices...)
	}
}

func names(strategies []settings.Strategy) []string {
	list := make([]string, len(strategies))
	for i, strategy := range strategies {
		list[i] = string(strategy)
	}
	return list
}
