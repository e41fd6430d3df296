package experiments

import (
	"fmt"
	"maps"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/experiments/results"
)

// Replay returns an experiment that is one run of a folder, with its
// parameters and seed. Change what it records, then plan and run it.
func Replay(dir string, run int) (*Experiment, error) {
	p, _, err := openPlan(dir)
	if err != nil {
		return nil, err
	}
	j, err := p.job(run, 1)
	if err != nil {
		return nil, err
	}
	return j.alone(), nil
}

func (j job) alone() *Experiment {
	e := j.plan.e
	e.Name, e.Set = fmt.Sprintf("%s-run-%d", e.Name, j.run), maps.Clone(e.Set)
	for _, f := range e.Design.Factors {
		e.Set[f.Name] = j.values[f.Name].String()
	}
	e.Design, e.Replicates, e.Single, e.Paired = results.Design{Kind: results.Grid}, 1, true, false
	e.Neutral, e.TwinsOnly = false, j.control
	e.Reseed(j.seed())
	return &e
}

// World returns one run's program and its world at the first tick, to step and look at by hand.
func (p *Plan) World(run int) (*alife.Program, *alife.World, error) {
	j, err := p.job(run, 1)
	if err != nil {
		return nil, nil, err
	}
	program, err := j.program()
	if err != nil {
		return nil, nil, err
	}
	world, err := j.world(program, nil)
	return program, world, err
}
