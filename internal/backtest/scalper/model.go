package scalper

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"qtrade/internal/settings"
)

// Model is a trained agent, with the scaling it was trained under.
type Model struct {
	Agent settings.Agent `json:"agent"`
	Scaling
	// Theta is the classic agent's weights: one for each feature, then the bias.
	Theta []float32 `json:"theta,omitempty"`
}

// Weight is one weight of a model, on a standardised feature.
type Weight struct {
	Feature string  `csv:"feature" json:"feature"`
	Side    string  `csv:"side" json:"side"`
	Level   int     `csv:"level" json:"level"`
	Theta   float64 `csv:"theta" json:"theta"`
}

// Weights lists the weights by feature. Level is 0 for a feature that belongs to no one level.
func (m *Model) Weights() []Weight {
	if m.Check() != nil {
		return nil
	}
	var rows []Weight
	for i, feature := range m.Layout.Features() {
		rows = append(rows, Weight{feature.Name, feature.Side, feature.Level, float64(m.Theta[i])})
	}
	return append(rows, Weight{Feature: "bias", Theta: float64(m.Theta[len(rows)])})
}

// maxLevels keeps a damaged file from asking for a huge layout.
const maxLevels = 1000

// Check returns an error if the model has the wrong shape or a number that is not finite.
func (m *Model) Check() error {
	if m.Layout.Levels < 1 || m.Layout.Levels > maxLevels {
		return fmt.Errorf("the model has %d levels", m.Layout.Levels)
	}
	width := len(m.Layout.Features())
	if width == 0 || len(m.Scaler.Mean) != width || len(m.Scaler.Gain) != width {
		return fmt.Errorf("the model scales %d and %d numbers, but has %d features", len(m.Scaler.Mean), len(m.Scaler.Gain), width)
	}
	if !finite(m.Scaler.Mean...) || !finite(m.Scaler.Gain...) || !finite(m.Move, m.Spread, m.Layout.BucketWidth) ||
		min(m.Move, m.Spread, m.Layout.BucketWidth) < 0 {
		return errors.New("the model's scales are negative or not finite")
	}
	if m.Agent != settings.Classic {
		return fmt.Errorf("the model's agent %q is not known", m.Agent)
	}
	if len(m.Theta) != width+1 {
		return fmt.Errorf("the model has %d weights, but %d features and a bias", len(m.Theta), width)
	}
	if !finite(m.Theta...) {
		return errors.New("the model's weights are not finite")
	}
	return nil
}

// fits returns an error if the model cannot run under the settings.
func (m *Model) fits(s *settings.Settings) error {
	if err := m.Check(); err != nil {
		return err
	}
	layout := layoutOf(s.Features, s.Levels)
	layout.BucketWidth = m.Layout.BucketWidth
	switch {
	case m.Agent != s.Agent:
		return settings.Usagef("the model was trained with --agent %s, not %s", m.Agent, s.Agent)
	case m.Layout.Levels != s.Levels:
		return settings.Usagef("the model was trained with --levels %d, not %d", m.Layout.Levels, s.Levels)
	case m.Layout != layout:
		return settings.Usagef("the model was trained with other --features than %v", s.Features)
	}
	return nil
}

func finite[F float32 | float64](values ...F) bool {
	return !slices.ContainsFunc(values, func(x F) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) })
}
