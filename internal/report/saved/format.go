// Package saved keeps a run in a folder, and opens it again.
package saved

import (
	"encoding/hex"

	"github.com/zeebo/xxh3"

	"qtrade/internal/market/load"
	"qtrade/internal/study"
)

// Format is the version of the folder's layout. Every earlier one must still open.
const Format = 1

// The files of a saved run. Each strategy has some of the CSV files.
const (
	ManifestFile  = "run.json"
	ConfigFile    = "config.toml"
	modelFile     = "model.json"
	equityFile    = "equity.csv"
	positionsFile = "positions.csv"
	tradesFile    = "trades.csv"
	decisionsFile = "decisions.csv"
	statesFile    = "states.csv"
	policiesFile  = "policies.csv"
	stancesFile   = "stances.csv"
	switchesFile  = "switches.csv"
	learningFile  = "learning.csv"
	thetaFile     = "theta.csv"
)

var files = []string{ManifestFile, ConfigFile, modelFile, equityFile, positionsFile, tradesFile, decisionsFile,
	statesFile, policiesFile, stancesFile, switchesFile, learningFile, thetaFile}

// Manifest is run.json.
type Manifest struct {
	Format int `json:"format"`
	Origin
	// ModelHash shows damage that would leave model.json well-formed.
	ModelHash string          `json:"model_hash"`
	Result    *study.Backtest `json:"result"`
}

// Origin is what it takes to make a result again.
type Origin struct {
	Version string `json:"version"`
	// Command is the arguments as they were typed.
	Command []string      `json:"command"`
	Inputs  []load.Source `json:"inputs"`
}

// hashOfModel passes over white space at the ends of lines, which copying between systems may change.
func hashOfModel(text []byte) string {
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	sum := xxh3.Hash128(text).Bytes()
	return "xxh3-128:" + hex.EncodeToString(sum[:])
}
