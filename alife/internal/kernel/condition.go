package kernel

import (
	"math"

	"github.com/picoworld/picoworld/alife/internal/state"
)

// Cond is an expression that holds or not for each lane.
type Cond interface {
	// Test writes the mask to out, which has one element a lane.
	Test(x *Exec, f *Frame, out []uint8)
}

// Always is a condition known at compile time.
type Always bool

func (a Always) Test(_ *Exec, _ *Frame, out []uint8) { state.Fill(out, bit(bool(a))) }

// Relation is a comparison. Every one with None is false.
type Relation uint8

// The relations. Not of Equal is "not equal".
const (
	Less Relation = iota
	AtMost
	Equal
	AtLeast
	Greater
)

// Flipped returns the relation with its sides swapped.
func (r Relation) Flipped() Relation { return Greater - r }

// Holds reports whether a r b.
func (r Relation) Holds(a, b float64) bool {
	var out [1]uint8
	r.against(out[:], []float64{a}, b)
	return out[0] == 1
}

func (r Relation) against(out []uint8, a []float64, s float64) {
	a = a[:len(out)]
	switch r {
	case Less:
		for i := range out {
			out[i] = bit(a[i] < s)
		}
	case AtMost:
		for i := range out {
			out[i] = bit(a[i] <= s)
		}
	case Equal:
		for i := range out {
			out[i] = bit(a[i] == s)
		}
	case AtLeast:
		for i := range out {
			out[i] = bit(a[i] >= s)
		}
	case Greater:
		for i := range out {
			out[i] = bit(a[i] > s)
		}
	}
}

// Compare is A Relation B. If only one side is a Scalar, it should be B.
type Compare struct {
	Relation Relation
	A, B     Num
}

func (c *Compare) Test(x *Exec, f *Frame, out []uint8) {
	defer x.release(x.mark())
	if s, ok := c.B.(Scalar); ok {
		if held, ok := c.A.(*Holding); ok {
			held.compare(x, f, c.Relation, s.Value(x), out)
		} else {
			c.Relation.against(out, x.eval(c.A, f), s.Value(x))
		}
		return
	}
	a, b, relation := x.eval(c.A, f)[:len(out)], x.eval(c.B, f)[:len(out)], c.Relation
	if relation > Equal {
		a, b, relation = b[:len(out)], a[:len(out)], relation.Flipped()
	}
	switch relation {
	case Less:
		for i := range out {
			out[i] = bit(a[i] < b[i])
		}
	case AtMost:
		for i := range out {
			out[i] = bit(a[i] <= b[i])
		}
	default:
		for i := range out {
			out[i] = bit(a[i] == b[i])
		}
	}
}

// NonZero holds where a number is neither zero nor None.
type NonZero struct{ Of Num }

func (n NonZero) Test(x *Exec, f *Frame, out []uint8) {
	if s, ok := n.Of.(Scalar); ok {
		state.Fill(out, bit(math.Abs(s.Value(x)) > 0))
		return
	}
	defer x.release(x.mark())
	for i, v := range x.eval(n.Of, f)[:len(out)] {
		out[i] = bit(math.Abs(v) > 0)
	}
}

// IsNone holds where a number is None.
type IsNone struct{ Of Num }

func (n IsNone) Test(x *Exec, f *Frame, out []uint8) {
	defer x.release(x.mark())
	for i, v := range x.eval(n.Of, f)[:len(out)] {
		out[i] = bit(math.IsNaN(v))
	}
}

// Not is a negation.
type Not struct{ Of Cond }

func (n Not) Test(x *Exec, f *Frame, out []uint8) {
	n.Of.Test(x, f, out)
	for i := range out {
		out[i] ^= 1
	}
}

// Logic is `A and B`, or `A or B`. Unless Eager, B is evaluated only where A
// leaves the answer open.
type Logic struct {
	Or, Eager bool
	A, B      Cond
}

func (l *Logic) Test(x *Exec, f *Frame, out []uint8) {
	defer x.release(x.mark())
	l.A.Test(x, f, out)
	open, held := bit(!l.Or), countMask(out)
	switch {
	case held == f.N*int(open):
		l.B.Test(x, f, out)
	case held == f.N*int(open^1):
	case !l.Eager:
		lanes := x.lanes(out, open)
		scatter(out, x.test(l.B, x.within(f, lanes)), lanes, false)
	case l.Or:
		for i, b := range x.test(l.B, f)[:len(out)] {
			out[i] |= b
		}
	default:
		for i, b := range x.test(l.B, f)[:len(out)] {
			out[i] &= b
		}
	}
}

// Exists holds where a reference is not None and, if Living, not to the dead.
type Exists struct {
	Of     Ref
	Living bool
}

func (e *Exists) Test(x *Exec, f *Frame, out []uint8) {
	defer x.release(x.mark())
	rows, _ := x.rows(e.Of, f)
	for i, row := range rows[:len(out)] {
		out[i] = bit(row >= 0)
	}
	if dead := x.World.Dead; e.Living && len(x.World.Fallen) > 0 {
		for i, row := range rows[:len(out)] {
			out[i] &^= dead[max(row, 0)]
		}
	}
}

// Same holds where two references into one realm are equal.
type Same struct{ A, B Ref }

func (s *Same) Test(x *Exec, f *Frame, out []uint8) {
	defer x.release(x.mark())
	a, _ := x.rows(s.A, f)
	b, _ := x.rows(s.B, f)
	for i := range out {
		out[i] = bit(a[i] == b[i])
	}
}

// OfType holds where a reference is to an entity of one of the types.
type OfType struct {
	Of    Ref
	Types state.TypeSet
}

func (t *OfType) Test(x *Exec, f *Frame, out []uint8) {
	defer x.release(x.mark())
	rows, _ := x.rows(t.Of, f)
	for i, row := range rows {
		out[i] = bit(row >= 0 && t.Types.Has(x.World.Type[row]))
	}
}
