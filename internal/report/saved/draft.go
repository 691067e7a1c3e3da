package saved

import (
	"encoding/json"
	"io"
	"maps"

	"golang.org/x/sync/errgroup"

	"qtrade/internal/backtest"
	"qtrade/internal/report"
	"qtrade/internal/settings"
	"qtrade/internal/study"
)

// Draft is a run being saved. Nothing appears at its destination until Commit succeeds.
type Draft struct {
	*folder
	// journal is nil on a book, and once it is closed.
	journal *journal
}

// Begin refuses a destination that is taken, unless it holds a saved run and replace is set.
// The caller must call Discard, which does nothing after Commit.
func Begin(dir string, replace bool, strategy settings.Strategy, workers int) (*Draft, error) {
	var names []string
	for _, t := range tablesOf(strategy) {
		names = append(names, t.name)
	}
	onBars := !strategy.Is(settings.OnBook)
	if onBars {
		names = append(names, decisionsFile, tradesFile, positionsFile, statesFile)
	}
	f, err := newFolder(dir, replace, names)
	if err != nil {
		return nil, err
	}
	d := &Draft{folder: f}
	if onBars {
		d.journal = newJournal(f, strategy, workers)
	}
	return d, nil
}

// Recorder returns what a run on bars must report to.
func (d *Draft) Recorder() backtest.Recorder {
	if d.journal == nil {
		return backtest.Recorder{}
	}
	return d.journal.recorder()
}

// Discard removes what is left of the draft.
func (d *Draft) Discard() {
	if d.journal != nil {
		_ = d.journal.close() // its files are about to go
	}
	d.draft.Discard()
}

// Commit saves a backtest that was run with study.Options.Keep. config is the text of config.toml.
func (d *Draft) Commit(b *study.Backtest, origin Origin, config []byte) error {
	if err := d.writeTables(b); err != nil {
		return err
	}
	return d.commitAgent(b.Agent, Manifest{Origin: origin, Result: b}, config)
}

// BeginAgent is Begin for an agent that has gone on since its run, whose folder has no CSV files.
func BeginAgent(dir string, replace bool) (*Draft, error) {
	f, err := newFolder(dir, replace, nil)
	return &Draft{folder: f}, err
}

// CommitAgent saves an agent that has gone on from a saved run.
func (d *Draft) CommitAgent(agent *study.Agent, from *Run, origin Origin, config []byte) error {
	return d.commitAgent(agent, Manifest{Origin: origin, Result: from.Result, CaughtUp: agent.CaughtUp}, config)
}

func (d *Draft) commitAgent(agent *study.Agent, manifest Manifest, config []byte) error {
	model, err := json.Marshal(agent)
	if err != nil {
		return err
	}
	manifest.Format = Format
	manifest.ModelHash = hashOfText(model)
	manifest.Hashes = maps.Clone(d.hashes)
	if err := d.writeBytes(modelFile, model, []byte{'\n'}); err != nil {
		return err
	}
	if err := d.writeBytes(ConfigFile, config); err != nil {
		return err
	}
	writeManifest := func(file io.Writer) error { return report.WriteJSON(file, manifest) }
	if err := d.write(ManifestFile, writeManifest); err != nil {
		return err
	}
	return d.commit()
}

// writeTables writes all the CSV files at once, since each ends by waiting for the disk.
func (d *Draft) writeTables(b *study.Backtest) error {
	var files errgroup.Group
	for _, t := range tablesOf(b.Strategy) {
		files.Go(func() error {
			return d.write(t.name, func(file io.Writer) error { return t.write(b, file) })
		})
	}
	if j := d.journal; j != nil {
		d.journal = nil
		files.Go(j.close)
		files.Go(func() error { return d.write(statesFile, j.writeStates) })
	}
	return files.Wait()
}

func (d *Draft) writeBytes(name string, texts ...[]byte) error {
	return d.write(name, func(file io.Writer) error {
		for _, text := range texts {
			if _, err := file.Write(text); err != nil {
				return err
			}
		}
		return nil
	})
}
