package backtest

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"qtrade/internal/qlearn"
	"qtrade/internal/rng"
	"qtrade/internal/settings"
	"qtrade/internal/state"
)

// Model is what a run on bars has learned.
type Model struct {
	Strategy settings.Strategy `json:"strategy"`
	// Learners has one entry for each symbol if the strategy is supervised, and otherwise one at most.
	Learners []Learner `json:"learners"`
	// Supervisor is in the form that the strategy gave it.
	Supervisor json.RawMessage `json:"supervisor,omitempty"`
}

// Learner is a qlearn.Learner as a model holds it, with the shape of what it reads.
type Learner struct {
	Symbol string         `json:"symbol,omitempty"`
	Agent  settings.Agent `json:"agent"`
	States int            `json:"states"`
	// Features names the inputs of a learner that reads them.
	Features []string `json:"features,omitempty"`
	// Parts says what the states of a table mean, if they are made of formulas.
	Parts state.Parts `json:"parts,omitempty"`
	// What it has learned is under Planner if it sees costs, and otherwise under Table.
	Table   json.RawMessage `json:"table,omitempty"`
	Planner json.RawMessage `json:"planner,omitempty"`

	// fitted stands in for those two between a training run and its frozen runs, which go one at a time.
	// Writing out a long history and reading it back would take longer than the training.
	fitted qlearn.Learner
}

// UnmarshalJSON also reads format 1, in which only the learned part says what the agent and its states are.
func (l *Learner) UnmarshalJSON(text []byte) error {
	type plain Learner
	if err := json.Unmarshal(text, (*plain)(l)); err != nil || l.Agent != "" {
		return err
	}
	var old struct {
		Table   struct{ Q []json.RawMessage }
		Planner struct {
			Config struct {
				Kind   settings.Agent
				States int
			}
		}
	}
	err := json.Unmarshal(text, &old)
	l.Agent, l.States = old.Planner.Config.Kind, old.Planner.Config.States
	if l.Planner == nil {
		l.Agent, l.States = settings.Classic, len(old.Table.Q)
	}
	return err
}

// Agent is a run's learner at work.
type Agent struct {
	qlearn.Learner
	Kind qlearn.Kind
	// Shape is how it would be saved, but for what it has learned.
	Shape Learner

	values []float64
	fits   bool
}

// NewAgent returns a blank learner, or the one that the run's model has for a symbol.
// It reads one of so many states, which may have parts, or else the named features.
func (r *Run) NewAgent(symbol string, states int, parts state.Parts, features func() []string) (*Agent, error) {
	shape := Learner{Symbol: symbol, Agent: r.Agent, States: states}
	kind := r.Agent.Kind()
	if kind.ReadsFeatures {
		shape.Features = features()
	} else {
		shape.Parts = parts
	}
	saved, err := r.savedLearner(symbol)
	switch {
	case err != nil:
		return nil, err
	case saved == nil:
		return &Agent{Learner: kind.New(shape.config(&r.Settings)), Kind: kind, Shape: shape, fits: r.fits}, nil
	case saved.fitted != nil:
		return &Agent{Learner: saved.fitted, Kind: kind, Shape: shape}, nil
	case saved.Agent != r.Agent:
		return nil, fmt.Errorf("the model is of --agent %s, not %s", saved.Agent, r.Agent)
	case !saved.Parts.Match(shape.Parts):
		return nil, fmt.Errorf("the model's state is %v, and this run's is %v", saved.Parts, shape.Parts)
	case !slices.Equal(saved.Features, shape.Features):
		return nil, fmt.Errorf("the model reads the features %v, and this data, --state and --lookback give %v",
			saved.Features, shape.Features)
	}
	shape.Table = saved.Table
	shape.Planner = saved.Planner
	agent, err := shape.Open(&r.Settings)
	if err == nil {
		agent.fits = r.fits
	}
	return agent, err
}

// Open returns a saved learner, which goes on under some settings.
func (l *Learner) Open(s *settings.Settings) (*Agent, error) {
	kind, known := qlearn.Lookup(string(l.Agent))
	if !known || l.States < 0 || l.States > math.MaxUint16 {
		return nil, fmt.Errorf("the model is damaged: it has an agent %q of %d states", l.Agent, l.States)
	}
	learner, err := kind.Load(*l.learned(kind), l.config(s))
	if err != nil {
		return nil, fmt.Errorf("the model does not fit this run: %w", err)
	}
	return &Agent{Learner: learner, Kind: kind, Shape: *l}, nil
}

func (l *Learner) learned(kind qlearn.Kind) *json.RawMessage {
	if kind.SeesCosts {
		return &l.Planner
	}
	return &l.Table
}

func (l *Learner) config(s *settings.Settings) qlearn.Config {
	return qlearn.Config{
		States: l.States, Features: len(l.Features), Positions: s.AgentPositions(),
		Alpha: s.Alpha, Gamma: s.Gamma, RiskAversion: s.RiskAversion, TakenOnly: s.Update == settings.Taken,
		Key: rng.New(s.Seed, "planner"),
	}
}

// Save returns the learner as a model holds it.
func (a *Agent) Save() (Learner, error) {
	saved := a.Shape
	if a.fits {
		if fitter, ok := a.Learner.(qlearn.Fitter); ok {
			fitter.Fit()
		}
		saved.fitted = a.Learner
		return saved, nil
	}
	text, err := json.Marshal(a.Learner)
	if err != nil {
		return saved, fmt.Errorf("the agent cannot be saved: %w", err)
	}
	*saved.learned(a.Kind) = text
	return saved, nil
}

// Q returns the values of Long, Short and Flat, with NaN for one that the learner lacks.
func (a *Agent) Q(seen *qlearn.Observation, held float64) (q [3]float64) {
	a.SetQ(&q, seen, held)
	return q
}

// SetQ is Q for a place that is written at every bar, which a copy would slow.
func (a *Agent) SetQ(q *[3]float64, seen *qlearn.Observation, held float64) {
	positions := a.Positions()
	values := slices.Grow(a.values[:0], len(positions))[:len(positions)]
	a.values = values
	a.Values(seen, held, values)
	*q = NoValues
	for i, position := range positions {
		if position == 0 || math.Abs(position) == 1 {
			q[qlearn.ActionOf(position)] = values[i]
		}
	}
}

// savedLearner returns nil for a symbol that a supervised model has not met, which then starts blank.
func (r *Run) savedLearner(symbol string) (*Learner, error) {
	switch m := r.Model; {
	case m == nil:
		return nil, nil
	case m.Strategy != r.Strategy:
		return nil, fmt.Errorf("the model is of --strategy %s, not %s", m.Strategy, r.Strategy)
	case r.Strategy.Is(settings.Supervised):
		if i := slices.IndexFunc(m.Learners, func(l Learner) bool { return l.Symbol == symbol }); i >= 0 {
			return &m.Learners[i], nil
		}
		return nil, nil
	case len(m.Learners) != 1:
		return nil, fmt.Errorf("the model is damaged: it has %d learners in place of one", len(m.Learners))
	}
	return &r.Model.Learners[0], nil
}
