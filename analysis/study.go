// Package analysis turns a results folder into findings: statistics by
// parameter point, figures, a report, and tables for other tools.
//
// Open a folder as a Study. Its Report does everything that suits the design,
// and its other methods give one table or figure. Tables are streamed, so memory
// grows with the number of runs and not with their length.
//
// The unit of every statistic is the run. A run's outcome for a series column is
// its mean over the run's late window. Failed runs have no outcomes, and are
// counted wherever runs are. A request that the folder cannot meet is an
// *alife.Error.
package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/experiments/results"
	"github.com/picoworld/picoworld/internal/source"
)

// DefaultWindow is the usual late window: the last quarter of each run.
const DefaultWindow = 0.25

// Study is a results folder with each run's outcomes worked out. It is safe for
// concurrent use.
type Study struct {
	ctx      context.Context
	folder   *results.Folder
	manifest *results.Manifest
	window   float64

	runs    []run         // by rising number; elsewhere a run is its place here
	places  map[int64]int // by run number
	factors []*factor
	columns []string // of series, without run and tick
	heads   []string // those of columns that count a type, even one that is only a parent
	types   []string // see seenTypes

	values  map[string][]float64 // each run's outcome, by column and by final_<column>
	extinct map[string][]float64 // by type: see seriesPass.finish
	spans   map[string]*span     // by column
	ledgers []*ledger
	program func() *alife.Program // at its defaults, or nil if this binary cannot compile it
	effects func() []effect       // on the main outcomes
}

type run struct {
	number, point, replicate int
	control                  bool // it is the twin of another run here
	status, fault, digest    string
	seed                     int64
	lastTick                 int64
	steps                    float64 // about how many entity-ticks it took
	extinct                  bool    // it had entities, and ended with none
}

func (r *run) failed() bool { return r.status == results.Failed }

// counts reports whether the run is evidence for its point, or with control
// set, for its point's neutral control.
func (r *run) counts(control bool) bool { return !r.failed() && r.control == control }

// Open reads the committed runs of a results folder. window is the share of
// each run's ticks, counted back from its own end, that its outcomes average.
// Once ctx ends, Open and the Study's methods return its error.
func Open(ctx context.Context, dir string, window float64) (*Study, error) {
	if !(0 <= window && window <= 1) {
		return nil, refuse("the window is %v: give a share of the run from 0 (the last row) to 1 (all of it)", window)
	}
	folder, err := results.Open(dir)
	if err != nil {
		return nil, refuse("%v", err)
	}
	s := &Study{ctx: ctx, folder: folder, manifest: folder.Manifest, window: window, types: folder.Manifest.Types, places: map[int64]int{}}
	if err := s.readRuns(); err != nil {
		return nil, err
	}
	if err := s.readSeries(); err != nil {
		return nil, err
	}
	s.types = s.seenTypes()
	s.program = sync.OnceValue(func() *alife.Program { return s.compile(nil) })
	s.effects = sync.OnceValue(func() []effect { return s.measureEffects(s.Outcomes()) })
	return s, nil
}

func refuse(format string, args ...any) error { return source.Pos{}.Errorf(format, args...) }

// unknown refuses a name that is not among those known.
func unknown(what, name string, known []string) error {
	if len(known) == 0 {
		return refuse("there is no %s %q: this folder has none", what, name)
	}
	if hint := source.Suggest(name, known); hint != "" {
		return refuse("there is no %s %q%s", what, name, hint)
	}
	return refuse("there is no %s %q: choose from %s", what, name, strings.Join(known, ", "))
}

// choose returns names if all are known, or usual if there are none.
func choose(what string, names, known, usual []string) ([]string, error) {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, unknown(what, name, known)
		}
	}
	if len(names) == 0 {
		return usual, nil
	}
	return names, nil
}

func (s *Study) readRuns() error {
	columns := []string{"run", "point", "replicate", "control", "status", "error", "digest", "seed", "ticks"}
	fixed := len(columns)
	for _, f := range s.manifest.Experiment.Design.Factors {
		columns = append(columns, f.Name)
	}
	rows, err := s.folder.Read("runs", columns...)
	if err != nil {
		return err
	}
	c := rows.Columns
	order := indexes(rows.Len())
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(c[0].Ints[a], c[0].Ints[b]) })
	for place, i := range order {
		s.places[c[0].Ints[i]] = place
		s.runs = append(s.runs, run{
			number: int(c[0].Ints[i]), point: int(c[1].Ints[i]), replicate: int(c[2].Ints[i]), control: c[3].Bools[i] && !s.manifest.Experiment.TwinsOnly,
			status: c[4].Texts[i], fault: c[5].Texts[i], digest: c[6].Texts[i], seed: c[7].Ints[i], lastTick: c[8].Ints[i],
		})
	}
	for i, planned := range s.manifest.Experiment.Design.Factors {
		column := &table.Column{Field: table.Field{Kind: table.Float}}
		if len(c) > 0 {
			column = &c[fixed+i]
		}
		s.factors = append(s.factors, newFactor(planned, column, order))
	}
	return nil
}

// Outcomes names the columns that statistics and figures cover unless told
// otherwise: each type that ever had a member, each measure, and each trait's
// mean. Those that never change are left out, unless none changes.
func (s *Study) Outcomes() []string { return s.varying(s.candidates()) }

func (s *Study) outcomesAmong(columns []string) []string {
	return only(s.Outcomes(), func(name string) bool { return slices.Contains(columns, name) })
}

func (s *Study) candidates() []string { return slices.Concat(s.populations(), s.traitMeans()) }

// varying returns those of columns that differ between some two rows, or all if none does.
func (s *Study) varying(columns []string) []string {
	if kept := only(columns, s.varies); len(kept) > 0 {
		return kept
	}
	return columns
}

func (s *Study) varies(column string) bool { return s.spans[column] != nil && s.spans[column].varies }

// moves reports whether a column changes in the course of some run.
func (s *Study) moves(column string) bool { return s.spans[column] != nil && s.spans[column].moves }

// constants names the outcomes that shown lacks because they never change.
func (s *Study) constants(among, shown []string) string {
	left := only(among, func(name string) bool {
		return s.spans[name] != nil && !s.varies(name) && !slices.Contains(shown, name)
	})
	return when(len(left) > 0, "Constant, and not shown: "+list(each(left, func(name string) string {
		return name + " (" + number(s.spans[name].first) + ")"
	}))+".")
}

// neutral returns what a table's control column says of an arm. In a folder of
// twins alone they are the runs under study, and no run's control.
func (s *Study) neutral(control bool) bool { return control || s.manifest.Experiment.TwinsOnly }

func (s *Study) populations() []string { return slices.Concat(s.types, s.manifest.Measures) }

// seenTypes returns the types that ever had a member, or all if none had.
func (s *Study) seenTypes() []string {
	seen := slices.DeleteFunc(slices.Clone(s.manifest.Types), func(name string) bool {
		return !slices.ContainsFunc(s.extinct[name], func(tick float64) bool { return !math.IsNaN(tick) })
	})
	if len(seen) == 0 {
		return s.manifest.Types
	}
	return seen
}

func (s *Study) traitMeans() []string {
	return each(s.manifest.Traits, func(t results.Trait) string { return t.Name + "_mean" })
}

// chooseOutcomes checks the named columns, or returns the main outcomes if none are named.
func (s *Study) chooseOutcomes(columns []string) ([]string, error) {
	for _, name := range columns {
		if _, ok := s.values[name]; !ok {
			return nil, unknown("column", name, s.columns)
		}
	}
	if len(columns) == 0 {
		return s.Outcomes(), nil
	}
	return columns, nil
}

// chooseRuns returns the places of the numbered runs, or if none are given, of
// all that did not fail.
func (s *Study) chooseRuns(numbers []int) ([]int, error) {
	if len(numbers) == 0 {
		return slices.DeleteFunc(indexes(len(s.runs)), func(i int) bool { return s.runs[i].failed() }), nil
	}
	var places []int
	for _, n := range numbers {
		place, ok := s.places[int64(n)]
		if !ok {
			return nil, missingRun(s.folder, n)
		}
		if !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places, nil
}

func missingRun(f *results.Folder, n int) error {
	return refuse("%s holds no run %d: it has %d of the runs 0 to %d", f.Dir, n, f.Len(), f.Manifest.Runs-1)
}

// firstTick is where every run starts.
func (s *Study) firstTick() int64 {
	if fork := s.manifest.Experiment.Fork; fork != nil {
		return int64(fork.Tick)
	}
	return 0
}

// late reports whether a tick lies in a run's late window.
func (s *Study) late(place int, tick int64) bool {
	last := s.runs[place].lastTick
	return float64(last-tick) <= s.window*float64(last-s.firstTick())+1e-9
}

// windowPhrase completes "the mean over".
func (s *Study) windowPhrase() string {
	switch s.window {
	case 0:
		return "the last row"
	case 0.25:
		return "the last quarter"
	case 1:
		return "the whole"
	}
	return "the last " + number(100*s.window) + "%"
}

// final returns the series column of an outcome, and whether the outcome is its last row.
func (s *Study) final(outcome string) (column string, is bool) {
	if slices.Contains(s.columns, outcome) {
		return outcome, false
	}
	return strings.CutPrefix(outcome, finalPrefix)
}

// outcomePhrase completes "a run's" with what the outcomes are.
func (s *Study) outcomePhrase(outcomes []string) string {
	finals := only(outcomes, func(name string) bool { _, is := s.final(name); return is })
	if s.window == 0 || len(finals) > 0 && len(finals) == len(outcomes) {
		return "value at its last tick"
	}
	return "mean over " + s.windowPhrase() + " of its ticks" + when(len(finals) > 0, ", or for "+list(finals)+" its last value")
}
