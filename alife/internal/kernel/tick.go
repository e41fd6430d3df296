// Package kernel owns the running of a compiled model: the tick, and the loops
// over columns that its expressions and statements are made of.
//
// A compiled Plan is an immutable tree. Whatever changes during a run is in the
// state.World, or is scratch in an Exec.
package kernel

import (
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
)

// StateChange is a node of the schedule: a Composite or a Rule.
type StateChange interface {
	Change(x *Exec)
}

// Composite changes state by changing that of its components, in order. With
// none, it does nothing.
type Composite struct {
	Name       string
	Components []StateChange
}

// Change implements StateChange.
func (c *Composite) Change(x *Exec) {
	for _, component := range c.Components {
		component.Change(x)
	}
}

// Tick advances the world by one tick: the schedule, then the audit.
func (x *Exec) Tick() error {
	x.World.Tick++
	for t := range x.World.Herds {
		if x.World.Untidy(t) {
			x.World.Tidy(t)
		}
	}
	return x.Apply(x.Plan.Schedule)
}

// Start makes tick 0: the ground and the founders, then the set-up rules.
// What they hold opens the ledger.
func (x *Exec) Start(seed uint64) error {
	x.Reset(seed)
	err := x.Apply(x.Plan.Setup)
	for q := range x.World.Ledgers {
		x.World.Ledgers[q].RowIn, x.World.Ledgers[q].RowOut = 0, 0
	}
	x.World.Births, x.World.Died = 0, 0
	clear(x.World.Moved)
	return err
}

// Apply runs a state change at the present tick, then audits the ledger.
func (x *Exec) Apply(change StateChange) (err error) {
	defer x.catch(&err)
	x.begin()
	change.Change(x)
	return x.World.Audit()
}

// Observe evaluates measures or stop conditions, into values. In a neutral
// control they see the traits that drift, as the tables do.
func (x *Exec) Observe(probes []Probe, values []float64) error {
	if x.Plan.Neutral && len(probes) > 0 {
		defer x.unmask()()
	}
	return x.ObserveRow(probes, state.Globe, 0, values)
}

// ObserveRow evaluates expressions for one row of a realm, into values.
func (x *Exec) ObserveRow(probes []Probe, realm state.Realm, row int32, values []float64) (err error) {
	defer x.catch(&err)
	x.begin()
	x.realm = realm
	f := x.root(x.span(row, 1), true)
	for i := range probes {
		x.at = &probes[i].At
		values[i] = probes[i].Value.Eval(x, f, values[i:i+1])[0]
	}
	return nil
}

// ObserveAll appends an expression's value for every row of a realm, in the
// order of state.World.Living if they are entities.
func (x *Exec) ObserveAll(p Probe, realm state.Realm, types []uint8, values []float64) (_ []float64, err error) {
	defer x.catch(&err)
	x.begin()
	x.realm, x.at = realm, &p.At
	sel := x.members(realm, types)
	for m := x.mark(); len(sel) > 0; x.release(m) {
		batch := sel[:min(len(sel), x.batch)]
		values, sel = append(values, x.eval(p.Value, x.root(batch, consecutive(batch)))...), sel[len(batch):]
	}
	return values, nil
}

// begin forgets whatever an earlier tick or a failure left behind.
func (x *Exec) begin() {
	x.release(mark{})
	x.epoch++
	x.depth, x.notices = 0, x.notices[:0]
	x.salt = keyed.Join(x.World.Stream, uint64(x.World.Tick))
}
