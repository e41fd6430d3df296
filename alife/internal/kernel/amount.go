package kernel

import (
	"fmt"
	"math"

	"github.com/picoworld/picoworld/alife/internal/state"
)

// Amount is an expression in millionths, from 0 to All.
type Amount interface {
	Amounts(x *Exec, f *Frame, out []int64)
}

// Fixed is an amount known at compile time.
type Fixed int64

// All is more than anybody can hold.
const All Fixed = 2 * state.MaxHeld

func (a Fixed) Amounts(_ *Exec, _ *Frame, out []int64) { state.Fill(out, int64(a)) }

func isFixed(a Amount) bool {
	_, fixed := a.(Fixed)
	return fixed
}

// Millionths rounds a number of units, and reports whether it is an amount.
func Millionths(v float64) (int64, bool) {
	v = float64(v*state.Unit) + 0.5
	if math.Float64bits(v) <= math.Float64bits(float64(All)) { // from 0 to All, in one test
		return int64(v), true
	}
	return int64(All), v > 0
}

// NotAnAmount says why Millionths refused v.
func NotAnAmount(v float64) string {
	return fmt.Sprintf("the amount is %v; it must be 0 or more, as in max(0, …)", v)
}

// Rounded is a number as an amount.
type Rounded struct{ Of Num }

func (r Rounded) Amounts(x *Exec, f *Frame, out []int64) {
	defer x.release(x.mark())
	values := x.eval(r.Of, f)
	if i := round(out, values); i >= 0 {
		x.fail(f.self[i], NotAnAmount(values[i]))
	}
}

// round returns the place of the first value that is not an amount, or −1.
//
//go:noinline
func round(out []int64, values []float64) int {
	for i, v := range values[:len(out)] {
		millionths, ok := Millionths(v)
		if !ok {
			return i
		}
		out[i] = millionths
	}
	return -1
}

// Holding is what a row holds of a conserved quantity, as a Num or an Amount.
type Holding struct {
	Realm    state.Realm
	Quantity int
	Of       Ref
}

func (h *Holding) held(x *Exec, f *Frame, out []int64) []int64 {
	rows, dense := x.rows(h.Of, f)
	return gather(out, x.World.Tables[h.Realm].Held[h.Quantity], rows, dense)
}

func (h *Holding) Amounts(x *Exec, f *Frame, out []int64) {
	defer x.release(x.mark())
	copy(out, h.held(x, f, out))
}

func (h *Holding) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	rows, dense := x.rows(h.Of, f)
	held := x.World.Tables[h.Realm].Held[h.Quantity]
	if dense {
		inUnits(out, held[rows[0]:])
	} else {
		inUnitsAt(out, held, rows)
	}
	return out
}

//go:noinline
func inUnits(out []float64, held []int64) {
	for i, v := range held[:len(out)] {
		out[i] = float64(v) / state.Unit
	}
}

//go:noinline
func inUnitsAt(out []float64, held []int64, rows []int32) {
	for i, row := range rows[:len(out)] {
		out[i] = float64(held[uint32(row)]) / state.Unit
	}
}

// compare gives what comparing Eval's numbers with s would, without dividing.
func (h *Holding) compare(x *Exec, f *Frame, relation Relation, s float64, out Mask) {
	if math.IsNaN(s) {
		out.fill(f.N, false)
		return
	}
	// first returns the fewest millionths that stand in a relation to s.
	first := func(r Relation) uint64 {
		if whole := int32(s); float64(whole) == s && whole >= 0 {
			return uint64(whole)*state.Unit + uint64(bit(r == Greater))
		}
		m, _ := Millionths(max(s, 0))
		for m = max(m-1, 0); m < int64(All) && !r.Holds(float64(m)/state.Unit, s); {
			m++
		}
		return uint64(m)
	}
	held := h.held(x, f, x.longs.take(f.N))
	if relation == Less || relation == AtLeast {
		below(out, held, first(AtLeast))
	} else {
		below(out, held, first(Greater))
	}
	if relation > Equal {
		out.invert(f.N)
	} else if relation == Equal && s > 0 {
		less := x.mask(f.N)
		below(less, held, first(AtLeast))
		for i := range out {
			out[i] &^= less[i]
		}
	}
}
