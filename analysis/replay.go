package analysis

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/analysis/phylo"
	"github.com/picoworld/picoworld/analysis/stats"
	"github.com/picoworld/picoworld/experiments"
)

// errReplay marks a result that needs a run redone, where this program cannot redo it.
var errReplay = errors.New("the run cannot be redone")

// replay redoes a run and hands over its tree at each of the rising ticks. The
// recorded tree would not do: it has lost every lineage that later died out.
// The run's digest must come out as recorded.
func (s *Study) replay(place int, ticks []int64, visit func(sample int, t phylo.Tree, p *alife.Program) error) error {
	r := s.runs[place]
	if r.failed() {
		return refuse("run %d failed, so its lineages cannot be followed: choose another", r.number)
	}
	program, world, err := s.reopen(r.number)
	if err != nil {
		return fmt.Errorf("%w: %w", errReplay, err)
	}
	rows := table.New(program.Schema("phylogeny"))
	var tree phylo.Tree
	for sample := 0; ; {
		if sample < len(ticks) && int64(world.Tick()) == ticks[sample] {
			rows.Truncate(0)
			if err := world.Record("phylogeny", rows); err != nil {
				return err
			}
			if tree, err = tree[:0].Append(rows, 0, rows.Len()); err != nil {
				return err
			}
			if err := visit(sample, tree, program); err != nil {
				return err
			}
			sample++
		}
		if int64(world.Tick()) >= r.lastTick {
			break
		}
		if err := s.ctx.Err(); err != nil {
			return err
		}
		if err := world.Step(); err != nil {
			return fmt.Errorf("%w: %w", errReplay, err)
		}
	}
	if world.Digest() != r.digest {
		return fmt.Errorf("%w: run %d came out differently; check the folder with `picoworld verify`", errReplay, r.number)
	}
	return nil
}

// reopen records nothing but the phylogeny: other rows would pile up in the world, unread.
func (s *Study) reopen(run int) (*alife.Program, *alife.World, error) {
	e, err := experiments.Replay(s.folder.Dir, run)
	if err != nil {
		return nil, nil, err
	}
	e.Record, e.CheckpointEvery = []string{"phylogeny"}, 0
	plan, err := e.Plan()
	if err != nil {
		return nil, nil, err
	}
	return plan.World(0)
}

// modesSample is the MODES metrics of a run at one tick.
type modesSample struct {
	tick       int64
	generation float64
	phylo.Hallmarks
}

// usualFilter is the persistence filter, in generations, that gives a typical
// run about twenty samples.
func (s *Study) usualFilter() int {
	var reached stats.Moments
	for _, generation := range s.values["final_generation"] {
		reached.Add(generation)
	}
	if reached.N == 0 {
		return 1
	}
	return max(1, int(math.Round(reached.Mean()/20)))
}

// modes samples a run at the first row of series and then at the first row at
// which the mean generation has risen by filter. Each sample is judged by the
// tree at the next, so the last has no metrics.
func (s *Study) modes(place, filter int) ([]modesSample, error) {
	var samples []modesSample
	err := s.scan("series", []string{"tick", "generation"}, []int{place}, func(st stretch) error {
		for i := st.from; i < st.to; i++ {
			generation := st.Columns[1].Floats[i]
			if n := len(samples); n == 0 && !math.IsNaN(generation) || n > 0 && generation >= samples[n-1].generation+float64(filter) {
				samples = append(samples, modesSample{tick: st.Columns[0].Ints[i], generation: generation})
			}
		}
		return nil
	})
	if err != nil || len(samples) < 2 {
		return nil, err
	}
	var modes phylo.MODES
	err = s.replay(place, each(samples[1:], func(m modesSample) int64 { return m.tick }), func(k int, t phylo.Tree, p *alife.Program) error {
		var persistent []phylo.Component
		for _, n := range t.Persistent(float64(samples[k].tick)) {
			if g := p.Genome(n.Type); g != nil && n.Genotype != "" {
				genotype, err := g.Parse(n.Genotype)
				if err != nil {
					return err
				}
				c := genotype.Informative()
				persistent = append(persistent, phylo.Component{Key: n.Type + " " + c.Text, Sites: c.Sites})
			}
		}
		samples[k].Hallmarks = modes.Next(persistent)
		return nil
	})
	return samples[:len(samples)-1], err
}

// MODES redoes the given runs, or all, and returns the four metrics of
// open-ended evolution at samples filter generations apart. They count the
// components that still have descendants at the next sample. A filter of 0
// chooses a twentieth of a typical run. Sites are informative if they affect
// the phenotype, where the original definition asks that they affect fitness.
func (s *Study) MODES(filter int, runs ...int) (*table.Rows, error) {
	places, err := s.chooseRuns(runs)
	if err != nil {
		return nil, err
	}
	rows, _, err := s.measureMODES(filter, places)
	return rows, err
}

func (s *Study) measureMODES(filter int, places []int) (*table.Rows, [][]modesSample, error) {
	if !s.hasGenome() {
		return nil, nil, refuse("the model has no genome, so MODES has nothing to count")
	}
	if filter < 0 {
		return nil, nil, refuse("the filter is %d generations: give at least 1", filter)
	}
	if filter == 0 {
		filter = s.usualFilter()
	}
	all, err := inParallel(len(places), func(i int) ([]modesSample, error) { return s.modes(places[i], filter) })
	rows := newSheet(s.runFields(), ints("filter_generations", "tick"), floats("generation"), ints("change", "novelty", "complexity"), floats("ecology_bits"))
	for i, samples := range all {
		for _, m := range samples {
			s.addRun(rows, places[i]).Int(int64(filter)).Int(m.tick).Float(m.generation).
				Int(int64(m.Change)).Int(int64(m.Novelty)).Int(int64(m.Complexity)).Float(m.Ecology)
		}
	}
	return rows, all, err
}

// affordable returns the numbers of the example runs that a report can redo
// within a few seconds: as many as fit, evenly spaced.
func (s *Study) affordable() []int {
	const budget = 40e6 // entity-ticks
	places, _, _ := s.examples(Request{}, 6)
	for n := len(places); n > 0; n-- {
		steps := 0.0
		for _, p := range spaced(places, n) {
			steps += s.runs[p].steps
		}
		if steps <= budget {
			return each(spaced(places, n), func(p int) int { return s.runs[p].number })
		}
	}
	return nil
}

// sampleTicks returns about n ticks of a run, evenly spaced from its first to its last.
func (s *Study) sampleTicks(place, n int) []int64 {
	first, last := s.firstTick(), s.runs[place].lastTick
	return slices.Compact(each(indexes(n+1), func(i int) int64 { return first + (last-first)*int64(i)/int64(n) }))
}
