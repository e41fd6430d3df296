package kernel

import (
	"slices"

	"github.com/picoworld/picoworld/alife/internal/pages"
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/source"
)

// Routine is statements for the members of a community, with locals of their own.
type Routine struct {
	At     source.Pos
	Realm  state.Realm
	Types  []uint8
	Filter Cond // membership beyond type, or nil
	Body   Block
	Locals Locals
}

// Locals counts a routine's locals of each kind.
type Locals struct{ Nums, Refs, Paths, Sets int }

// locals holds them, by the member's row.
type locals struct {
	nums  [][]float64
	refs  [][]int32
	paths [][]uint64
	sets  []kept
}

func provide[T state.Scalar](columns [][]T, count, rows int) [][]T {
	for len(columns) < count {
		columns = append(columns, nil)
	}
	for i, column := range columns[:count] {
		if rows > cap(column) {
			columns[i], column = nil, nil // freed first
		}
		columns[i] = pages.Sized(column, rows)
	}
	return columns
}

// context is what a routine changes in an Exec, to be put back when it ends.
type context struct {
	at     *source.Pos
	realm  state.Realm
	herds  []uint8
	locals *locals
	mark   mark
}

// enter makes r the routine at hand, inside any other.
func (x *Exec) enter(r *Routine) context {
	outer := context{x.at, x.realm, x.herds, x.locals, x.mark()}
	if x.depth == len(x.stack) {
		x.stack = append(x.stack, new(locals))
	}
	l, rows := x.stack[x.depth], x.World.Size(r.Realm)
	l.nums, l.refs = provide(l.nums, r.Locals.Nums, rows), provide(l.refs, r.Locals.Refs, rows)
	l.paths = provide(l.paths, r.Locals.Paths, rows)
	for len(l.sets) < r.Locals.Sets {
		l.sets = append(l.sets, kept{})
	}
	for i := range l.sets[:r.Locals.Sets] {
		k := &l.sets[i]
		k.from, k.to = pages.Sized(k.from, rows), pages.Sized(k.to, rows)
	}
	x.at, x.realm, x.herds, x.locals = &r.At, r.Realm, r.Types, l
	x.depth++
	return outer
}

func (x *Exec) leave(outer context) {
	x.at, x.realm, x.herds, x.locals = outer.at, outer.realm, outer.herds, outer.locals
	x.depth--
	x.epoch++
	x.release(outer.mark)
}

// admit returns the rows that pass the routine's filter.
func (r *Routine) admit(x *Exec, sel []int32) []int32 {
	if r.Filter == nil || len(sel) == 0 {
		return sel
	}
	x.at = &r.At
	x.epoch++
	return x.holding(r.Filter, sel)
}

// perform runs the body of the routine at hand.
func (r *Routine) perform(x *Exec, sel []int32) {
	for i := range r.Locals.Sets {
		x.locals.sets[i].rows = x.locals.sets[i].rows[:0]
	}
	r.Body.Run(x, sel)
}

// runFor runs the routine for those of sel that it admits.
func (r *Routine) runFor(x *Exec, sel []int32) {
	if len(r.Body) > 0 && len(sel) > 0 {
		outer := x.enter(r)
		r.perform(x, r.admit(x, sel))
		x.leave(outer)
	}
}

// members returns the rows of a realm, or of some types of entity, in order.
func (x *Exec) members(realm state.Realm, types []uint8) []int32 {
	w := x.World
	if realm != state.Entities {
		return x.span(0, w.Size(realm))
	}
	if len(types) == 1 {
		return x.span(w.Herds[types[0]].Start, int(w.Herds[types[0]].Size))
	}
	n, _ := (&Every{realm, types}).size(x)
	rows := x.ints.take(n)[:0]
	for _, t := range types {
		rows = append(rows, x.span(w.Herds[t].Start, int(w.Herds[t].Size))...)
	}
	return rows
}

// fallen returns how many in the herds of some types have died in this rule.
func (x *Exec) fallen(types []uint8) int32 {
	var n int32
	for _, t := range types {
		n += x.World.Herds[t].Fallen
	}
	return n
}

// Rule is a leaf of the schedule. It runs in lock step for all its members or,
// if OneByOne, for each alone in a fresh random order.
type Rule struct {
	Routine
	Site
	Name     string
	OneByOne bool
	Ticks    []int // if not nil, the only ticks at which it runs, sorted
}

// Change implements StateChange.
func (r *Rule) Change(x *Exec) {
	if r.Ticks != nil {
		if _, due := slices.BinarySearch(r.Ticks, x.World.Tick); !due {
			return
		}
	}
	outer := x.enter(&r.Routine)
	sel := r.admit(x, x.members(r.Realm, r.Types))
	if r.OneByOne {
		x.setInTurns(true)
		order := r.shuffled(x, sel, x.counting(len(sel)))
		m := x.mark()
		for _, lane := range order {
			if r.Realm != state.Entities || x.World.Dead[sel[lane]] == 0 {
				r.perform(x, sel[lane:lane+1])
				x.release(m)
			}
		}
		x.setInTurns(false)
	} else {
		r.perform(x, sel)
	}
	x.leave(outer)
	x.World.Settle()
}
