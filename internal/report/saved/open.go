package saved

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gocarina/gocsv"

	"qtrade/internal/backtest/scalper"
	"qtrade/internal/settings"
	"qtrade/internal/study"
)

// Run is a saved run. Open reads its manifest, and the other files are read when asked for.
type Run struct {
	Dir string
	Manifest
}

// Open opens a saved run of this format or an earlier one.
func Open(dir string) (*Run, error) {
	r := &Run{Dir: dir}
	text, err := os.ReadFile(filepath.Join(dir, ManifestFile))
	if _, statErr := os.Stat(dir); errors.Is(statErr, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such folder", dir)
	} else if err != nil {
		return nil, fmt.Errorf("%s is not a saved run, which backtest --out makes: %w", dir, err)
	}
	// The version is read alone first, since a later format may have any shape.
	var version struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(text, &version); err != nil {
		return nil, r.damaged(ManifestFile, err)
	}
	if version.Format > Format {
		return nil, fmt.Errorf("%s was saved in format %d by a newer qtrade, and this one reads up to format %d: upgrade qtrade", dir, version.Format, Format)
	}
	if err := json.Unmarshal(text, &r.Manifest); err != nil {
		return nil, r.damaged(ManifestFile, err)
	}
	if !r.whole() {
		return nil, r.damaged(ManifestFile, errors.New("parts are missing"))
	}
	return r, nil
}

func (m *Manifest) whole() bool {
	b := m.Result
	switch {
	case m.Format < 1 || b == nil || b.Strategy == "" || b.Strategy != b.Config.Strategy:
		return false
	case b.Strategy == settings.OrderBook:
		return b.OnBook != nil && b.OnBars == nil && b.Data.AboutBook != nil && b.Baseline != nil && b.Baselines.Foresight != nil
	}
	return b.OnBars != nil && b.OnBook == nil && b.Data.AboutBars != nil && b.Data.AboutBook == nil
}

// damaged does not wrap the cause: a bad setting in a file is no fault of the command line.
func (r *Run) damaged(name string, cause error) error {
	return fmt.Errorf("%s is damaged: %s", filepath.Join(r.Dir, name), cause.Error())
}

func (*Run) incomplete(cause error) error { return fmt.Errorf("the saved run is not whole: %w", cause) }

// Agent reads what the run learned.
func (r *Run) Agent() (*study.Agent, error) {
	text, err := os.ReadFile(filepath.Join(r.Dir, modelFile))
	if err != nil {
		return nil, r.incomplete(err)
	}
	if hashOfModel(text) != r.ModelHash {
		return nil, r.damaged(modelFile, errors.New("it is not the model that was saved with this run"))
	}
	agent := new(study.Agent)
	if err := json.Unmarshal(text, agent); err != nil {
		return nil, r.damaged(modelFile, err)
	}
	if onBook := r.Result.OnBook != nil; onBook && agent.Book == nil || !onBook && (agent.Bars == nil || agent.Checkpoint == nil) {
		return nil, r.damaged(modelFile, errors.New("parts are missing"))
	}
	return agent, nil
}

// eachRecord reads the rows of one of the run's CSV files.
func eachRecord[Record any](r *Run, name string, visit func(Record) error) error {
	file, err := os.Open(filepath.Join(r.Dir, name))
	if err != nil {
		return r.incomplete(err)
	}
	defer file.Close()
	if err := gocsv.UnmarshalToCallbackWithError(file, visit); err != nil {
		return r.damaged(name, err)
	}
	return nil
}

func readRecords[Record any](r *Run, name string, records *[]Record) error {
	*records = nil
	return eachRecord(r, name, func(record Record) error {
		*records = append(*records, record)
		return nil
	})
}

// LoadCharts fills in the parts of the result that study.Options.Charts keeps.
func (r *Run) LoadCharts() error {
	b := r.Result
	if b.OnBook != nil {
		b.Record = new(scalper.Record)
		return cmp.Or(
			readRecords(r, learningFile, &b.Record.Curve), readRecords(r, thetaFile, &b.Weights),
			readRecords(r, decisionsFile, &b.Record.Steps), readRecords(r, tradesFile, &b.Record.Fills),
		)
	}
	if err := readRecords(r, equityFile, &b.Days); err != nil {
		return err
	}
	if len(b.Days) < 2 || b.Days[len(b.Days)-1].Date != b.Data.To {
		return r.damaged(equityFile, errors.New("it stops before the run's last day"))
	}
	switch b.Strategy {
	case settings.MeanRev:
		return readRecords(r, policiesFile, &b.Timeline)
	case settings.Technical:
		return readRecords(r, stancesFile, &b.Stances)
	}
	return nil
}

// States reads what a run on bars did in each state that it met.
func (r *Run) States() (records []StateRecord, err error) {
	err = readRecords(r, statesFile, &records)
	return records, err
}
