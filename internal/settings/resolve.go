package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// UsageError is a fault in what the user asked for, as opposed to one in the data or the machine.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// IsUsage reports whether an error is a UsageError.
func IsUsage(err error) bool { return errors.As(err, new(UsageError)) }

// Given is what the user typed, by setting name, along with "strategy", "preset" and "pick".
type Given map[string]string

// Strategy returns the strategy that was asked for.
func (g Given) Strategy() (Strategy, error) {
	strategy := Strategy(g["strategy"])
	if strategy.Known() {
		return strategy, nil
	}
	if strategy == "" {
		return "", Usagef("--strategy is needed: one of %s", strategyNames())
	}
	return "", Usagef("--strategy: %q is not one of %s", strategy, strategyNames())
}

// Inherit fills in, from a saved agent's settings, those that say what its states and actions mean.
func (g Given) Inherit(saved *Settings) {
	if g["strategy"] == "" {
		g["strategy"] = string(saved.Strategy)
	}
	if g["strategy"] != string(saved.Strategy) || g["agent"] != "" && g["agent"] != string(saved.Agent) {
		return
	}
	values := saved.Given()
	for _, name := range [...]string{"agent", "positions", "risk-aversion",
		"quantile", "rebalance", "rank-by", "hold", "lookback", "window", "resample",
		"levels", "features", "lambda", "actions", "max-position", "unit", "state", "bins", "universe",
		"long-only", "hold-for"} {
		if _, typed := g[name]; !typed && values[name] != "" {
			g[name] = values[name]
		}
	}
	g.Prepend("set", values["set"])
	if g["hold"] == "true" && g["update"] == "" {
		g["update"] = values["update"]
	}
}

// Append adds to a setting that is a list, as a repeat of its flag does.
func (g Given) Append(name, text string) { g.join(name, g[name], text) }

// Prepend puts some text ahead of what a list has.
func (g Given) Prepend(name, text string) { g.join(name, text, g[name]) }

func (g Given) join(name, first, second string) {
	if first != "" && second != "" {
		first += ","
	}
	if first+second != "" {
		g[name] = first + second
	}
}

// Resolve returns the settings of one run: the defaults, then the preset, then what was given.
func Resolve(given Given) (Settings, error) {
	grid, err := NewPoint(given)
	if err != nil {
		return Settings{}, err
	}
	return grid.Point(0), nil
}

// Default returns the settings that a strategy and agent have when nothing is given.
func Default(strategy Strategy, agent Agent) Settings { return base(strategy, agent, false) }

func base(strategy Strategy, agent Agent, paper bool) Settings {
	s := Settings{Strategy: strategy}
	kind := agent.Kind()
	for _, d := range Declared(strategy) {
		value := d.Default
		switch {
		case d.Learning == "":
		case kind.SeesCosts:
			value = d.Learning
		case kind.Fixed && d.Kind == Number:
			value = "0"
		}
		if paper && d.Paper != "" && d.Suits(agent) {
			value = d.Paper
		}
		if err := d.Set(&s, value); err != nil {
			panic(fmt.Sprintf("the default of %s: %v", d.Name, err))
		}
	}
	if strategy.Is(Learns) {
		s.Agent = agent
	}
	return s
}

func checkNames(given Given, strategy Strategy) error {
	if preset := given["preset"]; preset != "" && preset != "paper" {
		return Usagef("--preset: %q is not a preset; the only one is paper", preset)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if name == "strategy" || name == "preset" || name == "pick" || Lookup(strategy, name) != nil {
			continue
		}
		if Named(name) != nil {
			return Usagef("--%s has no meaning for --strategy %s", name, strategy)
		}
		return Usagef("%q is not a setting", name)
	}
	return given.checkCosts()
}

// check refuses values that are each in range but make no sense together.
func (s *Settings) check() error {
	switch {
	case s.From > s.To:
		return Usagef("--from %v is after --to %v", s.From, s.To)
	case s.Strategy.Is(OnBook) && s.Agent.Kind().Fixed:
		return Usagef("--agent %s is a fixed rule on bars, and cannot trade a book", s.Agent)
	case s.Agent == Classic && s.Alpha == 0 && Lookup(s.Strategy, "alpha") != nil:
		return Usagef("--alpha must be above 0: at 0 the classic agent learns nothing")
	case s.Agent == Classic && s.Update == Both && s.Gamma != 0:
		return Usagef("--gamma can change no decision with --update both, " +
			"which adds the same amount to both actions; use --update taken")
	case s.Agent == Classic && s.Update == Both && s.Hold && s.CostBps == 0:
		return Usagef("--hold is never the best action with --update both and no costs to save; " +
			"set --cost-bps or use --update taken")
	}
	return cmp.Or(s.checkTraining(), s.checkPortfolio())
}

// Value is one setting of a run, as text: empty if it is unset, or if the agent has no use for it.
type Value struct {
	*Declaration
	Text string
}

// Key returns the setting's name as a JSON key or CSV column.
func (d *Declaration) Key() string { return strings.ReplaceAll(d.Name, "-", "_") }

// Values lists the settings that the run's strategy has, in order.
func (s *Settings) Values() []Value {
	declared := Declared(s.Strategy)
	values := make([]Value, len(declared))
	for i, d := range declared {
		values[i] = Value{d, d.TextIn(s)}
	}
	return values
}

// TextIn returns the Text of the setting's Value in a run.
func (d *Declaration) TextIn(s *Settings) string {
	if !d.Suits(s.Agent) {
		return ""
	}
	return d.Get(s)
}

// Given returns what a user could type to get these settings.
func (s *Settings) Given() Given {
	given := Given{"strategy": string(s.Strategy)}
	for _, value := range s.Values() {
		if value.Text != "" {
			given[value.Name] = value.Text
		}
	}
	return given
}
