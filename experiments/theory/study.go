package main

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/experiments"
	"github.com/picoworld/picoworld/experiments/results"
	"github.com/picoworld/picoworld/internal/statcheck"
)

//go:embed *.yaml
var models embed.FS

// study is one sweep of a model, and what theory says of it.
type study struct {
	result, setting string
	file            string
	set             map[string]string
	runs            int
	ticks           int    // if not the model's
	table           string // if not series
	// A run's figure is the mean of its rows from this tick on.
	from int
	// absorbing says that every run must reach the model's stop condition.
	absorbing bool
	claims    []claim
	fault     fault
}

// claim is the value that theory gives for the mean of a column.
type claim struct {
	what, column string
	theory       float64
}

// fault is an edit of a model that must put every claim of its study out of reach.
type fault struct {
	what, old, new string
	runs           int // enough to notice it
}

// source returns the text of the study's model.
func (s study) source() (alife.Source, error) {
	text, err := models.ReadFile(s.file)
	return alife.Source{Name: s.file, Text: string(text)}, err
}

// plant returns the model with the fault in it.
func (f fault) plant(src alife.Source) (alife.Source, error) {
	if n := strings.Count(src.Text, f.old); n != 1 {
		return src, fmt.Errorf("%s has %q %d times, so the fault has no one place", src.Name, f.old, n)
	}
	src.Text = strings.Replace(src.Text, f.old, f.new, 1)
	return src, nil
}

// measure sweeps a model into a temporary folder, and returns the runs' figures for each claim.
func (s study) measure(ctx context.Context, src alife.Source, runs int) (_ []statcheck.Summary, err error) {
	plan, err := s.plan(src, runs)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "picoworld-theory-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	status, err := plan.Run(ctx, dir, experiments.Options{})
	switch {
	case err != nil:
		return nil, err
	case status.Failed > 0:
		return nil, fmt.Errorf("%d runs failed: %s", status.Failed, status.Failures[0].Error)
	case s.absorbing && status.Stopped < runs:
		return nil, fmt.Errorf("%d runs of %s ended undecided", runs-status.Stopped, s.file)
	}
	folder, err := results.Open(dir)
	if err != nil {
		return nil, err
	}
	summaries := make([]statcheck.Summary, len(s.claims))
	for i, c := range s.claims {
		if summaries[i], err = s.summarize(folder, c.column); err != nil {
			return nil, err
		}
	}
	return summaries, nil
}

func (s study) plan(src alife.Source, runs int) (*experiments.Plan, error) {
	model, err := alife.Parse(src)
	if err != nil {
		return nil, err
	}
	e := experiments.New(model)
	e.Replicates, e.Ticks = runs, cmp.Or(s.ticks, e.Ticks)
	// Varying a parameter over one value, unlike fixing it, gives each setting seeds of its own.
	for name, value := range s.set {
		if err := e.Vary(name, value); err != nil {
			return nil, err
		}
	}
	return e.Plan()
}

func (s study) summarize(folder *results.Folder, column string) (statcheck.Summary, error) {
	rows, err := folder.Read(cmp.Or(s.table, "series"), "run", "tick", column)
	if err != nil {
		return statcheck.Summary{}, err
	}
	runs, ticks, values := rows.Columns[0].Ints, rows.Columns[1].Ints, rows.Columns[2].Floats
	means, counts := make([]float64, folder.Len()), make([]float64, folder.Len())
	for i, run := range runs {
		if ticks[i] >= int64(s.from) {
			means[run] += values[i]
			counts[run]++
		}
	}
	for run, count := range counts {
		means[run] /= count
	}
	return statcheck.Summarize(means), nil
}

// check compares the runs' figures with theory.
func (c claim) check(ours statcheck.Summary) statcheck.Result {
	return statcheck.Near(ours.Mean, c.theory, ours.StandardError())
}
