package main

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAPeerMustFindWhatQtradeFinds(t *testing.T) {
	ours := []figures{{Alpha: 0.3, TotalReturn: 0.5, Sharpe: 1, MaxDrawdown: -0.1}, {Alpha: 0.3, Epsilon: 0.05, Sharpe: 2}}
	assert.NoError(t, agree(ours, []figures{ours[0], {Sharpe: -7}}), "runs that explore have other draws")
	for _, sharpe := range []float64{1.0001, math.NaN()} {
		wrong := ours[0]
		wrong.Sharpe = sharpe
		assert.ErrorContains(t, agree(ours, []figures{wrong}), "the peer found")
	}
	assert.ErrorContains(t, agree(ours, nil), "no run")
	assert.ErrorContains(t, agree(ours[1:], ours[1:]), "no run")
	assert.ErrorContains(t, agree(ours[:1], ours), "2 runs")
	assert.NoError(t, agree([]figures{{FinalReward: 10}}, []figures{{FinalReward: 9}}))
	assert.Error(t, agree([]figures{{FinalReward: 10}}, []figures{{FinalReward: 1}}))
}

func TestAPartOfASweepIsScaledUpAndSaysSo(t *testing.T) {
	var pairs []pair
	for _, compute := range []time.Duration{3, 1, 2} {
		pairs = append(pairs, pair{
			ours:   outcome{Compute: 2 * time.Second, CPU: time.Second, Runs: make([]figures, 100)},
			theirs: outcome{Load: time.Second, Compute: compute * time.Second, Runs: make([]figures, 10)},
		})
	}
	want := []string{"sweep, scaled up from 10 of 100 runs", "2.00 s", "21.00 s", "1.00 s", "10.50", "5.50 to 15.50", ""}
	assert.Equal(t, want, cells("sweep", pairs))
}
