package compile

import (
	"github.com/picoworld/picoworld/alife/internal/kernel"
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/portable"
)

// point returns the coordinates of an entity, a cell or a vector. A vector of
// two has no third.
func (s *scope) point(v value) (p [3]value) {
	switch {
	case v.kind == reference && v.realm <= state.Ground:
		for a := range p {
			p[a] = s.coordinate(v, kernel.Axis(a))
		}
	case len(v.items) == 2 || len(v.items) == 3:
		for a, item := range v.items {
			p[a] = s.number(item.like(v))
		}
	default:
		v.mistake("an entity, a cell or [x, y]")
	}
	return p
}

// offsets returns the shortest way from one place to another.
func (s *scope) offsets(from, to value) (way [3]value) {
	a, b := s.point(from), s.point(to)
	for i := range kernel.Z {
		way[i] = s.numeric(&kernel.Offset{Axis: i, From: a[i].num, To: b[i].num}, factsOf(a[i], b[i]))
	}
	if way[kernel.Z] = constant(0); b[kernel.Z].kind != nothing {
		way[kernel.Z] = s.arithmetic(kernel.Subtract, b[kernel.Z], a[kernel.Z])
	}
	return way
}

func (s *scope) length(way [3]value) value {
	parts := kernel.Length{way[0].num, way[1].num}
	if dz, known := way[2].known(); !known || dz != 0 {
		parts = append(parts, way[2].num)
	}
	return s.numeric(parts, factsOf(way[:]...))
}

// measure returns what f makes of the way from the actor to the first argument.
func (c *call) measure(f func(*scope, [3]value) value) value {
	from, to := c.handy(c.actorIn(placeRealms...)), c.handy(c.args[0])
	if to.kind != reference {
		return f(c.scope, c.offsets(from, to))
	}
	return c.through(to, func(to value) value { return f(c.scope, c.offsets(from, to)) })
}

func offsetAlong(a kernel.Axis) func(*call) value {
	return func(c *call) value { return c.measure(func(_ *scope, way [3]value) value { return way[a] }) }
}

func bearing(c *call) value {
	return c.measure(func(s *scope, way [3]value) value { return s.apply("bearing", portable.Atan2, way[1], way[0]) })
}

func cellAt(c *call) value {
	x, y, z := c.num(0, 0), c.num(1, 0), c.num(2, 0)
	return refer(&kernel.CellAt{X: x.num, Y: y.num, Z: z.num}, state.Ground, state.TypeSet{}, factsOf(x, y, z)).orNone()
}

func entityByID(c *call) value {
	id := c.num(0, 0)
	if c.unindexed {
		return c.lowest(c.everybody().where(func(s *scope, item value) value { return s.equal(whole(kernel.IDOf)(s, item), id) }), tied)
	}
	c.layout.ByID = true
	return refer(&kernel.Numbered{ByID: true, Of: id.num}, state.Entities, c.everyType, factsOf(id).and(facts{far: true})).orNone()
}

func across(c *call) value {
	sector, edge := c.actorIn(state.Sectors), c.num(0, 0)
	beyond, _ := c.borders()
	return refer(&kernel.Across{Of: sector.ref, Edge: edge.num, Beyond: beyond}, state.Sectors, state.TypeSet{}, factsOf(sector, edge)).orNone()
}

// moving emits a way of moving.
func (c *call) moving(gait kernel.Gait, nums ...value) value {
	c.entity()
	return c.act(action{verb: kernel.Move{Gait: gait}, nums: nums, gives: kernel.Success, own: !c.plan.Containers, shareable: true, moves: true})
}

func wander(c *call) value { return c.moving(kernel.Wander) }

// coordinates returns the first three arguments, or the point that the first alone is.
func (c *call) coordinates() [3]value {
	if !c.has(1) {
		return c.point(c.args[0])
	}
	p := [3]value{c.num(0, 0), c.num(1, 0)}
	if c.has(2) {
		p[2] = c.num(2, 0)
	}
	return p
}

func moveBy(c *call) value {
	if !c.has(1) && c.args[0].kind != vector {
		refuse(c.at, "move takes dx and dy, or one vector of them; to approach something use move_toward")
	}
	c.continuous()
	p := c.coordinates()
	if p[2].kind == nothing {
		p[2] = constant(0)
	}
	return c.moving(kernel.By, p[:]...)
}

func moveTo(c *call) value {
	if target := &c.args[0]; target.kind == reference {
		*target = c.there(*target, false)
	}
	if target := c.args[0]; target.kind != reference || target.realm != state.Ground {
		c.continuous()
	}
	p := c.coordinates()
	if p[2].kind == nothing {
		outer := *c.scope
		outer.laws = nil
		p[2] = outer.coordinate(c.entity(), kernel.Z)
	}
	return c.moving(kernel.To, p[:]...)
}

func steer(gait kernel.Gait) func(*call) value {
	return func(c *call) value {
		c.continuous()
		target := c.args[0]
		if target.kind == reference {
			target = c.there(target, false)
		}
		p := c.point(target)
		return c.moving(gait, p[0], p[1], c.num(1, 1))
	}
}
