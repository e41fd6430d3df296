package kernel

import (
	"fmt"

	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/alife/plugin"
)

// Plugin calls a plug-in's state change or function for each member.
type Plugin struct {
	Site
	Name             string
	Call             func(*plugin.Bearer)
	FirstGene, Genes int   // its part of the phenotype
	State            []int // columns
	Args             []Num // which read no other entity's state columns
	Results          []int // local numbers
}

func (p *Plugin) Run(x *Exec, sel []int32) { x.each(sel, p, nil, true) }

func (p *Plugin) do(x *Exec, f *Frame, _ int, _ *Turn) {
	w, n := x.World, len(p.Args)
	args, buffer := x.floats.take(n*f.N), x.floats.take(f.N)
	for j, arg := range p.Args {
		for i, v := range arg.Eval(x, f, buffer) {
			args[i*n+j] = v
		}
	}
	genes, kept, results := x.floats.take(p.Genes), x.floats.take(len(p.State)), x.floats.take(len(p.Results))
	columns, acting, row := w.Tables[state.Entities].Nums, x.acting(), int32(-1)
	defer func() {
		if cause := recover(); cause != nil {
			x.fail(row, fmt.Sprintf("the plug-in's %s failed: %v", p.Name, cause))
		}
	}()
	b := &x.bearer
	for i, bits := range p.draws(x, f, forOutcome) {
		row = f.self[i]
		copy(genes, acting[row].Phenotype()[p.FirstGene:])
		for j, column := range p.State {
			kept[j] = columns[column][row]
		}
		if len(results) > 0 {
			clear(results)
		}
		// Field by field: a whole Bearer would be built aside, and the copy would stall on it.
		b.Tick, b.Genes, b.State, b.Args, b.Results, b.Random = w.Tick, genes, kept, args[i*n:(i+1)*n:(i+1)*n], results, plugin.Random(bits)
		p.Call(b)
		for j, column := range p.State {
			columns[column][row] = storable(b.State[j])
		}
		for j, local := range p.Results {
			x.locals.nums[local][row] = storable(b.Results[j])
		}
	}
}

func storable(v float64) float64 {
	if !finite(v) {
		panic(notFinite(v))
	}
	return v
}

type notFinite float64

func (v notFinite) String() string {
	return fmt.Sprintf("it gave %v, which is not a finite number", float64(v))
}
