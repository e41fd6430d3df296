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
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/experiments/internal/design"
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

// start is the checkpoint that a fork starts from.
type start struct {
	*alife.Checkpoint
	data []byte
}

// startFile is a folder's copy of that checkpoint.
const startFile = "start.checkpoint"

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

// Fork returns an experiment whose runs start from a checkpoint file, with its
// model and parameters. They continue it exactly, unless parameters are changed
// or Reseed is called. Ticks counts from the start of the saved run.
func Fork(path string) (*Experiment, error) {
	s, err := readStart(path)
	if err != nil {
		return nil, err
	}
	model, err := alife.Parse(s.Source)
	if err != nil {
		return nil, err
	}
	e := New(model)
	e.start, e.Fork, e.TwinsOnly, e.NoMutation = s, s.describe(), s.Neutral, s.NoMutation
	return e, nil
}

func readStart(path string) (*start, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, refusal(err)
	}
	defer file.Close() //nolint:errcheck // only read
	var data bytes.Buffer
	checkpoint, err := alife.ReadCheckpoint(io.TeeReader(file, &data))
	if err != nil {
		return nil, refuse("%s: %v", path, err)
	}
	return &start{checkpoint, data.Bytes()}, nil
}

func (s *start) describe() *results.Fork {
	return &results.Fork{SHA256: fmt.Sprintf("%x", sha256.Sum256(s.data)), Tick: s.Tick}
}

// Reseed sets the seed. A fork then gives its runs new seeds, to replay the tape of life.
func (e *Experiment) Reseed(seed uint64) {
	e.Seed = seed
	if e.Fork != nil {
		fork := *e.Fork
		fork.NewSeeds = true
		e.Fork = &fork
	}
}

// param finds a parameter among a model's.
func param(params []alife.Param, name string) (alife.Param, error) {
	if i := slices.IndexFunc(params, func(p alife.Param) bool { return p.Name == name }); i >= 0 {
		return params[i], nil
	}
	var names []string
	for _, p := range params {
		names = append(names, p.Name)
	}
	hint := source.Suggest(name, names)
	if len(names) == 0 {
		hint = "; it has none, so declare one under params"
	} else if hint == "" {
		hint = "; it has " + strings.Join(names, ", ")
	}
	return alife.Param{}, refuse("the model has no parameter %q%s", name, hint)
}

// canonical returns the one spelling of a parameter's value, from which seeds are derived.
func canonical(params []alife.Param, name, text string) (string, error) {
	p, err := param(params, name)
	if err != nil {
		return "", err
	}
	value, err := p.Parse(text)
	if err != nil {
		return "", refuse("%s: %v", name, err)
	}
	return value.String(), nil
}

// Fix sets a parameter for every run, and stops varying it.
func (e *Experiment) Fix(name, value string) error {
	value, err := canonical(e.Model.Params(), name, value)
	if err != nil {
		return err
	}
	if i := e.factor(name); i >= 0 && e.Design.Kind == results.Listed {
		return refuse("%s is a column of the list of points: remove it there to set it", name)
	} else if i >= 0 {
		e.Design.Factors = slices.Delete(slices.Clone(e.Design.Factors), i, i+1)
	}
	if e.Set == nil {
		e.Set = map[string]string{}
	}
	e.Set[name] = value
	return nil
}

func (e *Experiment) factor(name string) int { return factorIndex(e.Design.Factors, name) }

func factorIndex(factors []results.Factor, name string) int {
	return slices.IndexFunc(factors, func(f results.Factor) bool { return f.Name == name })
}

// Vary varies a parameter, in place of any earlier setting of it. For a grid,
// values is "a,b,c", "from:to:step" or "from:to:count:log"; for a sampled
// design it is "from:to", then perhaps ":log" and ":integer".
func (e *Experiment) Vary(name, values string) error {
	p, err := param(e.Model.Params(), name)
	if err != nil {
		return err
	}
	f := results.Factor{Name: name}
	if p.Default.Kind == alife.Number && strings.Contains(values, ":") {
		r, err := design.ParseRange(values)
		if err == nil {
			f, err = r.Factor(name)
		}
		if err != nil {
			return refuse("%s: %v", name, err)
		}
	} else {
		for level := range strings.SplitSeq(values, ",") {
			f.Levels = append(f.Levels, strings.TrimSpace(level))
		}
	}
	return e.vary(f)
}

func (e *Experiment) vary(f results.Factor) error {
	if e.Design.Kind == results.Listed {
		return refuse("a list of points cannot be crossed with other values: add %s to it as a column", f.Name)
	}
	f, err := canonicalFactor(e.Model.Params(), f)
	if err != nil {
		return err
	}
	delete(e.Set, f.Name)
	if i := e.factor(f.Name); i >= 0 {
		e.Design.Factors[i] = f
	} else {
		e.Design.Factors = append(e.Design.Factors, f)
	}
	return nil
}

func canonicalFactor(params []alife.Param, f results.Factor) (results.Factor, error) {
	p, err := param(params, f.Name)
	if err != nil {
		return f, err
	}
	if f.From != f.To && p.Default.Kind != alife.Number {
		return f, refuse("%s is not a number, so it has no range: list its values", f.Name)
	}
	f.Levels = slices.Clone(f.Levels)
	seen := make(map[string]bool, len(f.Levels))
	for i, text := range f.Levels {
		if f.Levels[i], err = canonical(params, f.Name, text); err != nil {
			return f, err
		}
		if seen[f.Levels[i]] {
			return f, refuse("%s takes the value %s twice: for more runs of a point, raise replicates", f.Name, f.Levels[i])
		}
		seen[f.Levels[i]] = true
	}
	return f, nil
}

// PointsFile is a table of parameter points, one to a row.
type PointsFile struct {
	Path string
	// Separator is comma (the default), semicolon, tab or space. With
	// semicolon, a comma in a number is the decimal mark.
	Separator string
	// Columns names the parameters, if the file has no header row.
	Columns []string
}

// ReadPoints makes the rows of a file the experiment's design. The point
// column of the results counts those rows from 0.
func (e *Experiment) ReadPoints(points PointsFile) error {
	file, err := os.Open(points.Path)
	if err != nil {
		return refusal(err)
	}
	defer file.Close() //nolint:errcheck // only read
	params := e.Model.Params()
	if points.Separator == "" {
		points.Separator = design.Separators[0]
	}
	d, err := design.CSV{
		Separator: points.Separator, Columns: points.Columns,
		Name:  func(name string) error { _, err := param(params, name); return err },
		Value: func(name, text string) (string, error) { return canonical(params, name, text) },
	}.Read(file)
	if err != nil {
		return refuse("%s: %v", points.Path, err)
	}
	e.Design = d
	return nil
}
