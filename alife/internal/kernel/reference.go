package kernel

import (
	"math"

	"github.com/picoworld/picoworld/alife/internal/space"
	"github.com/picoworld/picoworld/alife/internal/state"
)

// Ref is an expression with a row for each lane, or −1 for None. The compiler
// knows the realm.
type Ref interface {
	// Rows returns the rows, on the terms of Num.Eval, and true only if they
	// are consecutive.
	Rows(x *Exec, f *Frame, out []int32) (rows []int32, dense bool)
}

// Slot is the member running the rule (0), or an element of a set.
type Slot int

func (s Slot) Rows(x *Exec, f *Frame, out []int32) ([]int32, bool) { return f.rowsAt(x, int(s), out) }

// isMember reports whether a reference is to the member running the rule.
func isMember(r Ref) bool {
	slot, ok := r.(Slot)
	return ok && slot == 0
}

// Row is a row known at compile time.
type Row int32

func (r Row) Rows(_ *Exec, _ *Frame, out []int32) ([]int32, bool) {
	return filled(out, int32(r)), false
}

// LocalRef reads a rule's local reference.
type LocalRef int

func (l LocalRef) Rows(x *Exec, f *Frame, out []int32) ([]int32, bool) {
	return gather(out, x.locals.refs[l], f.self, f.dense), false
}

// CellOf is the cell that an entity is in.
type CellOf struct{ Of Ref }

func (c CellOf) Rows(x *Exec, f *Frame, out []int32) ([]int32, bool) {
	rows, dense := c.Of.Rows(x, f, out)
	return gather(out, x.World.Cell, rows, dense), false
}

// Way leads from one row to another.
type Way uint8

// The ways.
const (
	ToSector    Way = iota // from a cell
	ToAbove                // from a cell
	ToBelow                // from a cell
	ToContainer            // from an entity
)

// Follow takes a Way, which may lead to None.
type Follow struct {
	Way Way
	Of  Ref
}

func (n *Follow) Rows(x *Exec, f *Frame, out []int32) ([]int32, bool) {
	g := x.World.Grid
	rows, _ := n.Of.Rows(x, f, out)
	for i, row := range rows {
		switch n.Way {
		case ToSector:
			row = x.sectorOf(row)
		case ToAbove:
			row = max(row-g.Width*g.Height, -1)
		case ToBelow:
			if row += g.Width * g.Height; int(row) >= g.Cells() {
				row = -1
			}
		case ToContainer:
			row = x.World.Container(row)
		}
		out[i] = row
	}
	return out, false
}

func (x *Exec) sectorOf(cell int32) int32 {
	if sectors := x.Plan.SectorOf; sectors != nil {
		return sectors[int(cell)%len(sectors)]
	}
	return -1
}

// Across is the sector beyond an edge of another, or None.
type Across struct {
	Of     Ref
	Edge   Num
	Beyond [][]int32 // by sector and edge
}

func (a *Across) Rows(x *Exec, f *Frame, out []int32) ([]int32, bool) {
	defer x.release(x.mark())
	sectors, _ := a.Of.Rows(x, f, out)
	for i, edge := range x.eval(a.Edge, f) {
		beyond := a.Beyond[sectors[i]]
		if out[i] = -1; edge >= 0 && edge < float64(len(beyond)) {
			out[i] = beyond[int(edge)]
		}
	}
	return out, false
}

// Numbered is the row of a realm that a number gives, or that of the entity
// with that id if ByID. It is None if there is none.
type Numbered struct {
	Realm state.Realm
	ByID  bool
	Of    Num
}

func (n *Numbered) Rows(x *Exec, f *Frame, out []int32) ([]int32, bool) {
	defer x.release(x.mark())
	size := float64(x.World.Size(n.Realm))
	for i, v := range x.eval(n.Of, f) {
		switch {
		case n.ByID && v >= 0 && v < 1<<53:
			out[i] = x.World.Find(int64(v))
		case !n.ByID && v >= 0 && v < size:
			out[i] = int32(v)
		default:
			out[i] = -1
		}
	}
	return out, false
}

// Need fails the run where a reference is None.
type Need struct {
	Of   Ref
	What string
}

func (n *Need) Rows(x *Exec, f *Frame, out []int32) ([]int32, bool) {
	rows, dense := n.Of.Rows(x, f, out)
	for i, row := range rows {
		if row < 0 {
			x.fail(f.self[i], n.What+" is None; test for that first, with `if "+n.What+":`")
		}
	}
	return rows, dense
}

// CellAt is the cell at a point: None beyond a wall or the layers.
type CellAt struct{ X, Y, Z Num }

func (c *CellAt) Rows(x *Exec, f *Frame, out []int32) ([]int32, bool) {
	defer x.release(x.mark())
	g := x.World.Grid
	xs, ys, zs := x.eval(c.X, f), x.eval(c.Y, f), x.eval(c.Z, f)
	for i := range out {
		out[i] = -1
		if finite(xs[i]) && finite(ys[i]) && g.Inside(xs[i], ys[i]) && zs[i] >= 0 && zs[i] < float64(g.Layers) {
			out[i] = g.Cell(int32(g.Confine(xs[i], g.Width)), int32(g.Confine(ys[i], g.Height)), int32(zs[i]))
		}
	}
	return out, false
}

// Axis is X, Y or Z.
type Axis uint8

// The axes.
const (
	X Axis = iota
	Y
	Z
)

// Coordinate reads where an entity is, or the centre of a cell. Z is the layer.
type Coordinate struct {
	Axis  Axis
	Realm state.Realm
	Of    Ref
}

func (c *Coordinate) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	rows, dense := x.rows(c.Of, f)
	if c.Realm == state.Entities {
		return x.coordinates(out, c.Axis, rows, dense, true)
	}
	x.World.Grid.Coordinates(out, int(c.Axis), rows)
	return out
}

// coordinates returns where entities are along an axis, exactly or at their
// cells' centres, on the terms of Num.Eval.
func (x *Exec) coordinates(out []float64, axis Axis, rows []int32, dense, exact bool) []float64 {
	w := x.World
	if exact && axis != Z && w.Special[state.PositionX] != state.Absent {
		return gather(out, w.Kept(state.PositionX+state.Special(axis)), rows, dense)
	}
	defer x.release(x.mark())
	w.Grid.Coordinates(out, int(axis), gather(x.ints.take(len(rows)), w.Cell, rows, dense))
	return out
}

// Offset is To − From along X or Y, by the shortest way.
type Offset struct {
	Axis     Axis
	From, To Num
}

func (o *Offset) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	g := x.World.Grid
	size := [...]int32{g.Width, g.Height}[o.Axis]
	to, from := o.To.Eval(x, f, out), x.eval(o.From, f)
	if Subtract.each(out, to, from); g.Edges == space.Wrap {
		half := float64(size) / 2
		for i, d := range out {
			if d > half || d < -half {
				out[i] = g.Shortest(d, size)
			}
		}
	}
	return out
}

// Length is the Euclidean length of a vector of two or more.
type Length []Num

func (l Length) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	dx, dy := l[0].Eval(x, f, out)[:len(out)], x.eval(l[1], f)[:len(out)]
	for i := range out {
		out[i] = float64(dx[i]*dx[i]) + float64(dy[i]*dy[i])
	}
	for _, part := range l[2:] {
		for i, v := range x.eval(part, f)[:len(out)] {
			out[i] += float64(v * v)
		}
	}
	for i, v := range out {
		out[i] = math.Sqrt(v)
	}
	return out
}
