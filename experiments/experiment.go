// Package experiments runs a model many times and keeps what happened.
//
// An [Experiment], from [Load] or [New], says what to run. Its [Plan] numbers
// the runs and gives each a seed, and [Plan.Run] does those that a results
// folder lacks. [Inspect], [Verify], [Replay] and [Assay] work from a folder alone.
//
// A fault in what the user asked for is an [*alife.Error], and nothing has
// been written when one is returned.
package experiments

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/experiments/results"
	"github.com/picoworld/picoworld/internal/source"
)

// Version is the program's version, as manifests record it. It changes
// whenever the same model, parameters and seed would give other bits.
const Version = "0.1.0"

// Settings is everything in an experiment but the model.
type Settings = results.Experiment

// Experiment is a model and what to do with it. Set its fields freely: Plan checks them.
type Experiment struct {
	Model *alife.Model
	Settings

	start   *start
	placed  map[string]alife.Code // each piece of code as it stands in the experiment's file, by its text
	profile bool
}

func refuse(format string, args ...any) error { return source.Pos{}.Errorf(format, args...) }

// refusal marks err as the user's to put right.
func refusal(err error) error {
	if err == nil || errors.As(err, new(*alife.Error)) {
		return err
	}
	return refuse("%v", err)
}

// New returns one replicate of the model as it stands, with seed 1.
func New(model *alife.Model) *Experiment {
	return &Experiment{Model: model, Settings: Settings{
		Name: stem(model.Source().Name), Seed: 1, Replicates: 1, Ticks: model.Ticks(), Every: model.Every(),
		Set: map[string]string{}, Design: results.Design{Kind: results.Grid},
	}}
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Reseed sets the seed. A fork then gives its runs new seeds, to replay the tape of life.
func (e *Experiment) Reseed(seed uint64) {
	e.Seed = seed
	if e.Fork != nil {
		fork := *e.Fork
		fork.NewSeeds = true
		e.Fork = &fork
	}
}
