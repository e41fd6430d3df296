package kernel

import (
	"fmt"
	"math"

	"github.com/picoworld/picoworld/alife/internal/state"
)

// Num is an expression with a number for each lane. None is NaN.
type Num interface {
	// Eval returns the values, which the caller must not change. They are in
	// out, which has one element a lane, or in a column; never in scratch.
	Eval(x *Exec, f *Frame, out []float64) []float64
}

// Scalar is a Num that is the same for every lane.
type Scalar interface {
	Num
	Value(x *Exec) float64
}

// Const is a number known at compile time.
type Const float64

func (c Const) Value(*Exec) float64                             { return float64(c) }
func (c Const) Eval(_ *Exec, _ *Frame, out []float64) []float64 { return filled(out, float64(c)) }

// Now is the tick.
type Now struct{}

func (Now) Value(x *Exec) float64                             { return float64(x.World.Tick) }
func (n Now) Eval(x *Exec, _ *Frame, out []float64) []float64 { return filled(out, n.Value(x)) }

// Global is an attribute of the world, by column.
type Global int

func (g Global) Value(x *Exec) float64 { return x.World.Tables[state.Globe].Nums[g][0] }
func (g Global) Eval(x *Exec, _ *Frame, out []float64) []float64 {
	return filled(out, g.Value(x))
}

// Once is an expression that depends on no lane, worked out once a statement.
type Once struct {
	Of    Num
	Cache int
}

type once struct {
	epoch uint64
	value float64
}

func (o *Once) Value(x *Exec) float64 {
	for len(x.once) <= o.Cache {
		x.once = append(x.once, once{})
	}
	if x.once[o.Cache].epoch != x.epoch {
		m := x.mark()
		value := x.eval(o.Of, x.root(nobody, false))[0]
		x.once[o.Cache] = once{x.epoch, value}
		x.release(m)
	}
	return x.once[o.Cache].value
}

func (o *Once) Eval(x *Exec, _ *Frame, out []float64) []float64 { return filled(out, o.Value(x)) }

// Load reads a column.
type Load struct {
	Realm  state.Realm
	Column int
	Of     Ref
}

func (l *Load) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	rows, dense := x.rows(l.Of, f)
	return gather(out, x.World.Tables[l.Realm].Nums[l.Column], rows, dense)
}

// LocalNum reads a rule's local number.
type LocalNum int

func (l LocalNum) Eval(x *Exec, f *Frame, out []float64) []float64 {
	return gather(out, x.locals.nums[l], f.self, f.dense)
}

// Let works out Value once, for Body to read from Slot as a SlotNum.
type Let struct {
	Slot        int
	Value, Body Num
}

func (l *Let) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	g := x.beside(f, l.Slot)
	g.nums = x.eval(l.Value, f)
	copy(out, l.Body.Eval(x, g, out))
	return out
}

// SlotNum reads the number that a Let put in a slot.
type SlotNum int

func (s SlotNum) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	copy(out, f.numsAt(x, int(s), out))
	return out
}

// Fact is something whole that the engine knows of an entity.
type Fact uint8

// The facts. RowOf is the row itself, of any realm, and None for −1.
const (
	IDOf Fact = iota
	TypeOf
	GenerationOf
	RowOf
)

// Whole reads a Fact. The id of None is None.
type Whole struct {
	Fact Fact
	Of   Ref
}

func (n *Whole) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	w := x.World
	rows, _ := x.rows(n.Of, f)
	for i, row := range rows {
		switch {
		case row < 0:
			out[i] = state.None
		case n.Fact == RowOf:
			out[i] = float64(row)
		case n.Fact == IDOf && w.ID[row] >= 0:
			out[i] = float64(w.ID[row])
		case n.Fact == IDOf:
			out[i] = state.None
		case n.Fact == TypeOf:
			out[i] = float64(w.Type[row])
		default:
			out[i] = float64(w.Generation[row])
		}
	}
	return out
}

// Truth is 1 where a condition holds, else 0.
type Truth struct{ Of Cond }

func (t Truth) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	m := x.test(t.Of, f)
	for i := range out {
		out[i] = float64(m.at(i))
	}
	return out
}

// Present fails the run where its operand is None.
type Present struct {
	Of   Num
	What string
}

func (p *Present) Eval(x *Exec, f *Frame, out []float64) []float64 {
	values := p.Of.Eval(x, f, out)
	for i, v := range values {
		if math.IsNaN(v) {
			x.fail(f.self[i], fmt.Sprintf("%s is None; test for that first, with `if %[1]s != None:`", p.What))
		}
	}
	return values
}

// Choice is `Then if If else Else`. Unless Eager, each side is evaluated only
// for its own lanes.
type Choice struct {
	If         Cond
	Then, Else Num
	Eager      bool
}

func (c *Choice) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	mask := x.test(c.If, f)
	switch n := mask.count(); {
	case n == f.N:
		return c.Then.Eval(x, f, out)
	case n == 0:
		return c.Else.Eval(x, f, out)
	case c.Eager:
		a, b := c.Then.Eval(x, f, out), x.eval(c.Else, f)
		for i := range out {
			p, q := math.Float64bits(a[i]), math.Float64bits(b[i])
			out[i] = math.Float64frombits(q ^ (p^q)&-uint64(mask.at(i)))
		}
		return out
	}
	for _, side := range [2]Num{c.Then, c.Else} {
		lanes := x.lanes(mask, f.N)
		mask.invert(f.N)
		scatter(out, x.eval(side, x.within(f, lanes)), lanes, false)
	}
	return out
}

// Element is a vector indexed by a number that varies. A negative index counts
// from the end.
type Element struct {
	Items []Num
	Index Num
}

func (e *Element) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	size := float64(len(e.Items))
	places, wanted := x.ints.take(f.N), filled(x.bytes.take(len(e.Items)), 0)
	for i, v := range e.Index.Eval(x, f, out) {
		if v != math.Floor(v) || v < -size || v >= size {
			x.fail(f.self[i], fmt.Sprintf("the index %v is not a whole number from 0 to %v", v, size-1))
		}
		places[i] = (int32(v) + int32(size)) % int32(size)
		wanted[places[i]] = 1
	}
	m := x.mark()
	for k, item := range e.Items {
		if wanted[k] != 0 {
			lanes := lanesWithin(x.ints.take(f.N), places, int32(k), 1)
			scatter(out, x.eval(item, x.subset(f, lanes)), lanes, false)
			x.release(m)
		}
	}
	return out
}

// Ambient reads what an entity's surroundings supply: its own column or its
// containers', else its sector's, else the world's.
type Ambient struct {
	Columns [state.Realms]int // Absent where the realm supplies none
	Of      Ref
}

func (a *Ambient) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	w := x.World
	read := func(realm state.Realm, row int32) float64 {
		if a.Columns[realm] == state.Absent || row < 0 {
			return state.None
		}
		return w.Tables[realm].Nums[a.Columns[realm]][row]
	}
	rows, _ := x.rows(a.Of, f)
	for i, row := range rows {
		v := state.None
		for holder := row; holder >= 0 && math.IsNaN(v); holder = w.Container(holder) {
			v = read(state.Entities, holder)
		}
		if math.IsNaN(v) {
			v = read(state.Sectors, x.sectorOf(w.Cell[row]))
		}
		if math.IsNaN(v) {
			v = read(state.Globe, 0)
		}
		out[i] = v
	}
	return out
}
