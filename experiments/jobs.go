package experiments

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/experiments/internal/design"
	"github.com/picoworld/picoworld/internal/source"
)

// job is one run.
type job struct {
	*variant
	run, point, replicate int
}

// variant is one arm of one parameter point: what its replicates share.
type variant struct {
	plan    *Plan
	control bool
	varied  []string // name=value, sorted by name
	values  map[string]alife.Value
	program func() (*alife.Program, error) // compiles on first use
}

func (p *Plan) newVariant(points *design.Points, index int, control bool, threads int) *variant {
	v := &variant{plan: p, control: control, values: maps.Clone(p.base)}
	var names []string
	var fault error
	for i, text := range points.At(index) {
		name := points.Factors[i].Name
		value, err := p.parse(name, text)
		if names = append(names, name); err != nil {
			fault = fmt.Errorf("%s: %w", name, err)
			continue
		}
		v.values[name] = value
	}
	slices.Sort(names)
	for _, name := range names {
		v.varied = append(v.varied, name+"="+v.values[name].String())
	}
	v.program = sync.OnceValues(func() (*alife.Program, error) {
		if fault != nil {
			return nil, fault
		}
		options := v.options()
		options.Threads = threads
		program, err := p.e.Model.Compile(options)
		if err == nil {
			err = p.fits(program)
		}
		if err != nil && len(v.varied) > 0 {
			err = fmt.Errorf("%w\n(with %s)", err, strings.Join(v.varied, ", "))
		}
		return program, err
	})
	return v
}

func (v *variant) options() alife.Options {
	e := &v.plan.e
	code := func(what, text string) alife.Code {
		return cmp.Or(e.placed[text], alife.Code{Text: text, At: alife.Pos{File: &source.File{Name: what, Text: text}, Line: 1, Column: 1}})
	}
	o := alife.Options{Params: v.values, Record: v.plan.recorded(), Stop: code("the stop condition", e.Stop), Neutral: v.control, NoMutation: e.NoMutation, Profile: e.profile}
	for _, i := range e.Interventions {
		o.Interventions = append(o.Interventions, alife.Intervention{Ticks: i.Ticks, For: i.For, Do: code("an intervention", i.Do)})
	}
	for _, f := range e.Founders {
		o.Founders = append(o.Founders, alife.Founders(f))
	}
	return o
}

// seed depends on nothing but the experiment's seed, the varied values and the
// replicate, so a run keeps it however the plan grows or is ordered.
func (j job) seed() uint64 {
	e, labels := &j.plan.e, j.varied
	switch {
	case e.Fork != nil && !e.Fork.NewSeeds:
		return e.start.Seed
	case e.Single:
		return e.Seed
	case e.Paired:
		labels = nil
	}
	seed := deriveSeed(e.Seed, labels, j.replicate)
	if e.Fork != nil && seed == e.start.Seed {
		// The saved run's own sweep had this seed too, and its future would be no fresh sample.
		return deriveSeed(seed, []string{"fork"}, j.replicate)
	}
	return seed
}

// world makes the run's world: the saved one if there is one, or else that of its first tick.
func (j job) world(program *alife.Program, saved *alife.Checkpoint) (*alife.World, error) {
	if saved != nil {
		return program.Restore(saved, j.seed())
	} else if start := j.plan.e.start; start != nil {
		return program.Restore(start.Checkpoint, j.seed())
	}
	return program.NewWorld(j.seed())
}

// deriveSeed returns a number below 2^53.
func deriveSeed(seed uint64, labels []string, replicate int) uint64 {
	text := binary.BigEndian.AppendUint64(make([]byte, 0, 128), seed)
	for _, label := range labels {
		text = append(binary.BigEndian.AppendUint64(text, uint64(len(label))), label...)
	}
	sum := sha256.Sum256(binary.BigEndian.AppendUint64(text, uint64(replicate)))
	return binary.BigEndian.Uint64(sum[:]) >> 11
}

// jobs yields, in order, the runs whose numbers are wanted. Each stage numbers
// what it adds: further replicates of the old points, then the new points.
func (p *Plan) jobs(wanted func(run int) bool, threads int) iter.Seq[job] {
	return func(yield func(job) bool) {
		run, arms := 0, p.arms()
		for s, now := range p.stages {
			point := 0
			for origin, index := range p.pointsUpTo(s) {
				from := 0
				if origin < s {
					from = p.stages[s-1].replicates
				}
				for _, control := range arms {
					var v *variant
					for replicate := from; replicate < now.replicates; replicate, run = replicate+1, run+1 {
						if !wanted(run) {
							continue
						}
						if v == nil {
							v = p.newVariant(p.stages[origin].points, index, control, threads)
						}
						if !yield(job{v, run, point, replicate}) {
							return
						}
					}
				}
				point++
			}
		}
	}
}

// pointsUpTo yields the points of a stage in the order of their numbers, each
// as the stage that added it and its index in that stage's design.
func (p *Plan) pointsUpTo(last int) iter.Seq2[int, int] {
	return func(yield func(origin, index int) bool) {
		for origin, s := range p.stages[:last+1] {
			for index := range s.points.Len() {
				if s.isNew(index) && !yield(origin, index) {
					return
				}
			}
		}
	}
}

// job returns the run of the given number.
func (p *Plan) job(run, threads int) (job, error) {
	for j := range p.jobs(func(r int) bool { return r == run }, threads) {
		return j, nil
	}
	return job{}, refuse("there is no run %d: runs are numbered from 0 to %d", run, p.Runs()-1)
}
