package kernel

import (
	"fmt"
	"math"

	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
)

// Gait is a way of moving.
type Gait uint8

// The gaits, and the numbers each takes.
const (
	Wander Gait = iota
	By          // dx, dy, dz
	To          // x, y, z: a jump
	Toward      // x, y, step
	Away        // x, y, step
)

// Move moves the actor, with all that it contains, and succeeds if it could.
// What is in a container cannot move by itself, and nothing enters or walks
// across a blocked cell.
type Move struct{ Gait Gait }

func (m Move) Apply(x *Exec, t *Turn) {
	w, p := x.World, x.Plan
	if m.Gait == Wander && len(p.Barriers) == 0 && !p.Containers {
		x.roam(t)
	} else if m.Gait == By && t.Call.Alone && len(p.Barriers) == 0 && w.Grid.Layers == 1 {
		x.glide(t)
	} else {
		m.each(x, t)
	}
	if x.inTurns {
		x.moved(t.Actors, nil)
	}
}

// roam has actors wander where nothing can be in the way.
func (x *Exec) roam(t *Turn) {
	w, c := x.World, t.Call
	keys, salt := c.keys(x, x.root(t.Members, t.dense)), x.saltOf(c.Hash+forOutcome)
	switch {
	case c.Actor != nil: // one may be moved twice
		for i, row := range t.Actors {
			w.Grid.Wander(w.Cell[row:row+1], keys[i:], salt)
		}
	case t.dense:
		w.Grid.Wander(w.Cell[t.Actors[0]:][:len(keys)], keys, salt)
	default:
		cells := fetch(x.ints.take(len(keys)), w.Cell, t.Actors)
		w.Grid.Wander(cells, keys, salt)
		scatter(w.Cell, cells, t.Actors, false)
	}
	if w.Shift(t.Actors...); c.Gives != Nothing {
		state.Fill(t.Done, bit(w.Grid.Width*w.Grid.Height > 1))
	}
}

// glide moves members by offsets where nothing can be in the way.
func (x *Exec) glide(t *Turn) {
	w, n := x.World, len(t.Actors)
	g, xs, ys := w.Grid, x.floats.take(n), x.floats.take(n)
	Add.each(xs, x.coordinates(xs, X, t.Actors, t.dense, true), t.Nums[0])
	Add.each(ys, x.coordinates(ys, Y, t.Actors, t.dense, true), t.Nums[1])
	width, height, allX, allY := float64(g.Width), float64(g.Height), w.Kept(state.PositionX), w.Kept(state.PositionY)
	for i, row := range t.Actors {
		px, py := xs[i], ys[i]
		if !(px >= 0 && px < width && py >= 0 && py < height) {
			x.mustBeFinite(row, px, py, 0)
			px, py = g.Confine(px, g.Width), g.Confine(py, g.Height)
		}
		w.Cell[row], allX[row], allY[row] = int32(py)*g.Width+int32(px), px, py
	}
	state.Fill(t.Done, 1)
}

func (x *Exec) mustBeFinite(member int32, a, b, c float64) {
	if !finite(a) || !finite(b) || !finite(c) {
		x.fail(member, fmt.Sprintf("cannot move with (%v, %v, %v): these must be finite numbers", a, b, c))
	}
}

func (m Move) each(x *Exec, t *Turn) {
	w := x.World
	var draws []uint64
	if m.Gait == Wander || m.Gait == Away {
		draws = t.Draws(x, forOutcome)
	}
	for i, row := range t.Actors {
		if x.Plan.Containers && w.Container(row) >= 0 {
			t.Done[i] = 0
			continue
		}
		var done bool
		if m.Gait == Wander {
			done = x.wander(row, draws[i])
		} else {
			a, b, c := t.Nums[0][i], t.Nums[1][i], t.Nums[2][i]
			if x.mustBeFinite(t.Members[i], a, b, c); m.Gait >= Toward && c < 0 {
				x.fail(t.Members[i], fmt.Sprintf("the step is %v; it must be 0 or more", c))
			}
			px, py := w.Position(row)
			z := x.layer(row)
			switch m.Gait {
			case By:
				done = x.walk(row, px, py, a, b, z+math.Round(c))
			case To:
				done = x.walk(row, a, b, 0, 0, math.Floor(c))
			case Toward:
				done = x.approach(row, px, py, a, b, c)
			default:
				done = x.retreat(row, px, py, a, b, c, draws[i])
			}
		}
		if t.Done[i] = bit(done); done && x.Plan.Containers {
			x.carry(row)
		}
	}
}

func (x *Exec) layer(row int32) float64 {
	if x.World.Grid.Layers == 1 {
		return 0
	}
	_, _, z := x.World.Grid.Split(x.World.Cell[row])
	return float64(z)
}

func (x *Exec) blocked(cell int32) bool {
	for _, column := range x.Plan.Barriers {
		if x.World.Tables[state.Ground].Nums[column][cell] == 1 {
			return true
		}
	}
	return false
}

func (x *Exec) wander(row int32, bits uint64) bool {
	w := x.World
	var open [8]int32
	n := 0
	for _, delta := range w.Grid.Adjacent(w.Cell[row]) {
		open[n&7] = w.Cell[row] + delta
		n += int(bit(!x.blocked(open[n&7])))
	}
	if n > 0 {
		w.Cell[row] = open[keyed.Below(bits, uint64(n))]
		w.Shift(row)
	}
	return n > 0
}

// walk moves an entity from (px, py) by (dx, dy), into a layer, unless a
// blocked cell is in the way.
func (x *Exec) walk(row int32, px, py, dx, dy, layer float64) bool {
	g := x.World.Grid
	z := int32(min(max(layer, 0), float64(g.Layers-1)))
	if len(x.Plan.Barriers) > 0 {
		// Looking every half cell finds any blocked cell but one whose corner is cut.
		looks := min(math.Ceil(2*max(math.Abs(dx), math.Abs(dy), 0.5)), float64(4*(g.Width+g.Height)))
		for i := 1.0; i <= looks; i++ {
			cx, cy := g.Confine(px+float64(dx*(i/looks)), g.Width), g.Confine(py+float64(dy*(i/looks)), g.Height)
			if cell := g.Cell(int32(cx), int32(cy), z); cell != x.World.Cell[row] && x.blocked(cell) {
				return false
			}
		}
	}
	x.World.Place(row, g.Confine(px+dx, g.Width), g.Confine(py+dy, g.Height), z)
	return true
}

// heading returns the shortest way from (px, py) to (tx, ty), and its length.
func (x *Exec) heading(px, py, tx, ty float64) (dx, dy, length float64) {
	g := x.World.Grid
	dx, dy = g.Shortest(tx-px, g.Width), g.Shortest(ty-py, g.Height)
	return dx, dy, math.Sqrt(float64(dx*dx) + float64(dy*dy))
}

func (x *Exec) approach(row int32, px, py, tx, ty, step float64) bool {
	dx, dy, length := x.heading(px, py, tx, ty)
	if length > step {
		dx, dy = dx*(step/length), dy*(step/length)
	}
	return x.walk(row, px, py, dx, dy, x.layer(row))
}

// retreat tries straight away from the threat, then 45° and 90° to either
// side, and fails only if walls or blocked cells bar all five.
func (x *Exec) retreat(row int32, px, py, tx, ty, step float64, bits uint64) bool {
	dx, dy, length := x.heading(tx, ty, px, py)
	for stream := keyed.Stream(bits); length == 0; { // on the spot, any direction is away
		dx, dy, length = x.heading(0, 0, stream.Normal()/16, stream.Normal()/16)
	}
	dx, dy = dx*(step/length), dy*(step/length)
	const h = math.Sqrt2 / 2
	side := float64(int(bits&1)*2 - 1)
	for _, turn := range [...][2]float64{{1, 0}, {h, h}, {h, -h}, {0, 1}, {0, -1}} {
		cos, sin := turn[0], turn[1]*side
		sx, sy := float64(dx*cos)-float64(dy*sin), float64(dx*sin)+float64(dy*cos)
		if x.World.Grid.Inside(px+sx, py+sy) && x.walk(row, px, py, sx, sy, x.layer(row)) {
			return true
		}
	}
	return false
}

// carry brings what an entity contains to their offsets from it.
func (x *Exec) carry(holder int32) {
	w := x.World
	contents := w.Contents(holder)
	if len(contents) == 0 {
		return
	}
	px, py := w.Position(holder)
	for _, id := range contents {
		if row := w.Find(id); w.Dead[row] == 0 {
			x.follow(row, px, py, int32(x.layer(holder)))
		}
	}
}

func (x *Exec) follow(row int32, px, py float64, z int32) {
	w := x.World
	b := w.Bond[row]
	w.Place(row, w.Grid.Confine(px+b.DX, w.Grid.Width), w.Grid.Confine(py+b.DY, w.Grid.Height), z)
	x.moved(x.span(row, 1), w.Type[row:row+1])
	x.carry(row)
}
