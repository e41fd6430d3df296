package kernel

import (
	"github.com/picoworld/picoworld/alife/internal/space"
	"github.com/picoworld/picoworld/alife/internal/state"
)

// Indexing says which entities a spatial index holds, and how.
type Indexing struct {
	Number int // distinct for each other combination of fields
	Types  []uint8
	Form   Form
	Radius float64 // that queries are expected to have
}

// Form is the way that an index places entities.
type Form uint8

// The forms.
const (
	ByPoint Form = iota
	ByCell       // at the centres of their cells
	Pooled       // grouped by cell
)

type index struct {
	space.Index
	pools   space.Pools
	version uint64
	strayed int // how much of run.strayed it has seen
}

// index returns an index that is up to date, rebuilding it only if one of its
// types has moved, come or gone.
func (x *Exec) index(spec *Indexing) *index {
	x.indexing.Lock()
	defer x.indexing.Unlock()
	w := x.World
	for len(x.indexes) <= spec.Number {
		x.indexes = append(x.indexes, new(index))
	}
	ix, version := x.indexes[spec.Number], uint64(1)
	for _, t := range spec.Types {
		version += w.Herds[t].Version
	}
	if ix.version == version && !ix.Worn() && (spec.Form != Pooled || ix.strayed == len(x.strayed)) {
		for _, row := range x.strayed[ix.strayed:] {
			px, py := x.placed(row, spec.Form)
			ix.Move(row, px, py)
		}
	} else {
		x.build(ix, spec)
	}
	ix.version, ix.strayed = version, len(x.strayed)
	return ix
}

func (x *Exec) placed(row int32, form Form) (px, py float64) {
	if form == ByPoint {
		return x.World.Position(row)
	}
	return x.World.Grid.Centre(x.World.Cell[row])
}

func (x *Exec) build(ix *index, spec *Indexing) {
	defer x.release(x.mark())
	w := x.World
	rows := x.members(state.Entities, spec.Types)
	if spec.Form == Pooled {
		ix.pools.Reset(w.Grid, rows, w.Cell, w.Wipe)
		if parts := w.Parts(len(rows)); parts > 1 {
			cells := gather(x.ints.take(len(rows)), w.Cell, rows, consecutive(rows))
			x.shareByRow(parts, cells, w.Grid.Cells(), func(_ *Exec, lanes []int32) { ix.pools.Add(fetch(lanes, rows, lanes), w.Cell) })
		} else {
			ix.pools.Add(rows, w.Cell)
		}
		return
	}
	xs := x.coordinates(x.floats.take(len(rows)), X, rows, consecutive(rows), spec.Form == ByPoint)
	ys := x.coordinates(x.floats.take(len(rows)), Y, rows, consecutive(rows), spec.Form == ByPoint)
	ix.Build(w.Grid, rows, xs, ys, spec.Radius)
}

// moved notes that rows, of the given types, are elsewhere.
func (x *Exec) moved(rows []int32, types []uint8) {
	if x.inTurns {
		x.strayed = append(x.strayed, rows...)
		return
	}
	for _, t := range types {
		x.World.Herds[t].Version++
	}
}

// setInTurns starts or ends a stretch in which indexes are mended, not rebuilt.
// Both void every index, so the order of a set never depends on who last asked.
func (x *Exec) setInTurns(on bool) {
	x.inTurns, x.strayed = on, x.strayed[:0]
	for t := range x.World.Herds {
		x.World.Herds[t].Version++
	}
}

// Nearby is the entities within Radius of a point, ignoring layers: in a disc,
// or within that many cells if the index is ByCell. Skip, if not nil, is left out.
type Nearby struct {
	Indexing
	X, Y, Radius Num
	Skip         Ref
}

func (n *Nearby) open(x *Exec, f *Frame, c *cursor) {
	c.index, c.centres = x.index(&n.Indexing), x.skipped(n.Skip, f)
	c.xs, c.ys, c.size = x.eval(n.X, f), x.eval(n.Y, f), x.radii(n.Radius, f)
}

func (x *Exec) skipped(skip Ref, f *Frame) []int32 {
	if skip == nil {
		return x.nobodies(f.N)
	}
	rows, _ := x.rows(skip, f)
	return rows
}

func (n *Nearby) fill(x *Exec, f *Frame, c *cursor) {
	var q space.Query
	for all := n.queries(c); c.lane < f.N && len(c.rows) < x.batch; c.lane++ {
		all.Aim(&q, c.lane)
		c.rows = c.index.Within(c.rows, &q)
		c.own(c.lane)
	}
}

// queries returns each lane's query, once c is open.
func (n *Nearby) queries(c *cursor) *space.Queries {
	return &space.Queries{X: c.xs, Y: c.ys, Radius: c.size, Skip: c.centres, Square: n.Form == ByCell}
}

// Neighbours is the entities within Reach cells of a cell. Skip, if not nil, is left out.
type Neighbours struct {
	Indexing
	Cell, Skip Ref
	Reach      int32
}

func (n *Neighbours) open(x *Exec, f *Frame, c *cursor) {
	c.index, c.skip = x.index(&n.Indexing), x.skipped(n.Skip, f)
	c.centres, _ = x.rows(n.Cell, f)
}

func (n *Neighbours) fill(x *Exec, f *Frame, c *cursor) {
	for ; c.lane < f.N && len(c.rows) < x.batch; c.lane++ {
		c.cells = x.World.Grid.Around(c.cells[:0], c.centres[c.lane], n.Reach, -1)
		c.rows = c.index.pools.AppendIn(c.rows, c.cells, c.skip[c.lane])
		c.own(c.lane)
	}
}

// Cellmates is the entities in a cell. Skip, if not nil, is left out.
type Cellmates struct {
	Indexing
	Cell, Skip Ref
	Mingles    bool // Skip may be one of them
}

// open leaves in c.lanes the lanes whose cell is not empty, and in c.centres
// the first row of each lane's pool.
func (s *Cellmates) open(x *Exec, f *Frame, c *cursor) {
	c.index, c.skip = x.index(&s.Indexing), x.skipped(s.Skip, f)
	c.centres = x.ints.take(f.N)
	cells, _ := s.Cell.Rows(x, f, c.centres)
	c.lanes = c.index.pools.Find(c.centres, x.ints.take(f.N), cells)
	if s.Mingles {
		c.lanes = accompanied(c.lanes, c.centres, c.skip, c.index.pools.Next)
	}
}

// accompanied keeps the lanes whose asker is not alone in its pool.
//
//go:noinline
func accompanied(lanes, firsts, askers, next []int32) []int32 {
	n := 0
	for _, lane := range lanes {
		first := firsts[lane]
		lanes[n] = lane
		n += int(bit((first^askers[lane])|(next[first]+1) != 0))
	}
	return lanes[:n]
}

func (s *Cellmates) fill(x *Exec, f *Frame, c *cursor) {
	next := c.index.pools.Next
	for ; c.at < len(c.lanes) && len(c.rows) < x.batch; c.at++ {
		lane := c.lanes[c.at]
		for row := c.centres[lane]; row >= 0; row = next[row] {
			if row != c.skip[lane] {
				c.rows, c.owners = append(c.rows, row), append(c.owners, lane)
			}
		}
	}
	if c.at == len(c.lanes) {
		c.lane = f.N
	}
}
