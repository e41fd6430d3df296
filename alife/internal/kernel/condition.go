package kernel

import (
	"math"

	"github.com/picoworld/picoworld/alife/internal/state"
)

// Cond is an expression that holds or not for each lane.
type Cond interface {
	// Test sets every lane of out.
	Test(x *Exec, f *Frame, out Mask)
}

// Always is a condition known at compile time.
type Always bool

func (a Always) Test(_ *Exec, f *Frame, out Mask) { out.fill(f.N, bool(a)) }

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
	return a < b && r <= AtMost || a == b && r >= AtMost && r <= AtLeast || a > b && r >= AtLeast
}

// Compare is A Relation B. If only one side is a Scalar, it should be B.
type Compare struct {
	Relation Relation
	A, B     Num
}

func (c *Compare) Test(x *Exec, f *Frame, out Mask) {
	defer x.release(x.mark())
	if s, ok := c.B.(Scalar); ok && c.against(x, f, s.Value(x), out) {
		return
	}
	flags := x.bytes.take(f.N)
	a, b, relation := x.eval(c.A, f), x.eval(c.B, f), c.Relation
	if relation > Equal {
		a, b, relation = b, a, relation.Flipped()
	}
	a, b = a[:len(flags)], b[:len(flags)]
	switch relation {
	case Less:
		for i := range flags {
			flags[i] = bit(a[i] < b[i])
		}
	case AtMost:
		for i := range flags {
			flags[i] = bit(a[i] <= b[i])
		}
	default:
		for i := range flags {
			flags[i] = bit(a[i] == b[i])
		}
	}
	out.pack(flags)
}

// against compares with one number as whole numbers, where that is exact.
func (c *Compare) against(x *Exec, f *Frame, s float64, out Mask) bool {
	if held, ok := c.A.(*Holding); ok {
		held.compare(x, f, c.Relation, s, out)
		return true
	}
	lo, hi := math.Float64bits(math.Abs(s)), math.Float64bits(math.Inf(1))
	switch {
	case c.Relation == Greater && s >= 0:
		lo++
	case c.Relation == AtLeast && s > 0:
	case c.Relation == Equal && s > 0:
		hi = lo
	default:
		return false
	}
	between(out, x.eval(c.A, f), lo, hi+1-lo)
	return true
}

// NonZero holds where a number is neither zero nor None.
type NonZero struct{ Of Num }

func (n NonZero) Test(x *Exec, f *Frame, out Mask) {
	if s, ok := n.Of.(Scalar); ok {
		out.fill(f.N, math.Abs(s.Value(x)) > 0)
		return
	}
	defer x.release(x.mark())
	flags := x.bytes.take(f.N)
	for i, v := range x.eval(n.Of, f)[:len(flags)] {
		flags[i] = bit(math.Abs(v) > 0)
	}
	out.pack(flags)
}

// IsNone holds where a number is None.
type IsNone struct{ Of Num }

func (n IsNone) Test(x *Exec, f *Frame, out Mask) {
	defer x.release(x.mark())
	flags := x.bytes.take(f.N)
	for i, v := range x.eval(n.Of, f)[:len(flags)] {
		flags[i] = bit(math.IsNaN(v))
	}
	out.pack(flags)
}

// Not is a negation.
type Not struct{ Of Cond }

func (n Not) Test(x *Exec, f *Frame, out Mask) {
	n.Of.Test(x, f, out)
	out.invert(f.N)
}

// Logic is `A and B`, or `A or B`. Unless Eager, B is evaluated only where A
// leaves the answer open.
type Logic struct {
	Or, Eager bool
	A, B      Cond
}

func (l *Logic) Test(x *Exec, f *Frame, out Mask) {
	defer x.release(x.mark())
	if l.A.Test(x, f, out); l.Or {
		out.invert(f.N) // a or b is not (not a and not b)
	}
	if open := out.count(); open == f.N || open > 0 && l.Eager {
		b, flip := x.test(l.B, f), -uint64(bit(l.Or))
		for i := range out {
			out[i] &= b[i] ^ flip
		}
	} else if open > 0 {
		lanes, fails := x.lanes(out, f.N), bit(!l.Or)
		b := x.test(l.B, x.within(f, lanes))
		for i, lane := range lanes {
			out[lane>>6] ^= uint64(b.at(i)^fails) << (lane & 63)
		}
	}
	if l.Or {
		out.invert(f.N)
	}
}

// Exists holds where a reference is not None and, if Living, not to the dead.
type Exists struct {
	Of     Ref
	Living bool
}

func (e *Exists) Test(x *Exec, f *Frame, out Mask) {
	defer x.release(x.mark())
	rows, _ := x.rows(e.Of, f)
	if below(out, rows, math.MaxInt32); !e.Living || len(x.World.Fallen) == 0 {
		return
	}
	for _, lane := range x.lanes(out, f.N) {
		out[lane>>6] &^= uint64(x.World.Dead[rows[lane]]) << (lane & 63)
	}
}

// Same holds where two references into one realm are equal.
type Same struct{ A, B Ref }

func (s *Same) Test(x *Exec, f *Frame, out Mask) {
	defer x.release(x.mark())
	a, _ := x.rows(s.A, f)
	b, _ := x.rows(s.B, f)
	flags := x.bytes.take(f.N)
	for i := range flags {
		flags[i] = bit(a[i] == b[i])
	}
	out.pack(flags)
}

// OfType holds where a reference is to an entity of one of the types.
type OfType struct {
	Of    Ref
	Types state.TypeSet
}

func (t *OfType) Test(x *Exec, f *Frame, out Mask) {
	defer x.release(x.mark())
	rows, _ := x.rows(t.Of, f)
	flags, types := x.bytes.take(f.N), x.World.Type
	for i, row := range rows {
		flags[i] = bit(row >= 0 && t.Types.Has(types[row]))
	}
	out.pack(flags)
}
