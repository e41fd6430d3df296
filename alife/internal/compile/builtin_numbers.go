package compile

import (
	"math"

	"go.starlark.net/syntax"

	"github.com/picoworld/picoworld/alife/internal/kernel"
	"github.com/picoworld/picoworld/internal/portable"
)

func math1(f func(float64) float64) func(*call) value {
	return func(c *call) value {
		one := func(v value) value {
			return c.apply(c.builtin.name(), func(a, _ float64) float64 { return f(a) }, c.number(v))
		}
		if v := c.args[0]; v.kind == vector {
			return mapItems(len(v.items), func(i int) value { return one(v.items[i].like(v)) })
		}
		return one(c.args[0])
	}
}

func math2(f func(a, b float64) float64) func(*call) value {
	return func(c *call) value { return c.apply(c.builtin.name(), f, c.num(0, 0), c.num(1, 0)) }
}

// power multiplies out the small whole powers, which is many times as fast.
func power(c *call) value {
	if n, _ := c.num(1, 0).known(); n == 2 || n == 3 || n == 4 {
		return c.let(c.num(0, 0), c.at, func(s *scope, x value) value {
			result := x
			for range int(n) - 1 {
				result = s.arithmetic(kernel.Multiply, result, x)
			}
			return result
		})
	}
	return math2(portable.Pow)(c)
}

func (c *call) vector(i int) value {
	if c.args[i].kind != vector {
		c.args[i].mistake("a vector")
	}
	return c.args[i]
}

// fold combines the elements of a vector in order.
func (s *scope) fold(op kernel.Op, v value) value {
	total := s.number(v.items[0].like(v))
	for _, item := range v.items[1:] {
		total = s.arithmetic(op, total, s.number(item.like(v)))
	}
	return total
}

func dotProduct(c *call) value {
	return c.fold(kernel.Add, c.operate(syntax.STAR, c.vector(0), c.vector(1)).like(c.args[0]))
}

func argmax(c *call) value {
	v := c.handy(c.vector(0))
	return c.lowest(c.numbers(constant(float64(len(v.items)))), func(s *scope, i value) value {
		return s.operate(syntax.MINUS, constant(0), s.element(v, i).like(v))
	})
}

func rangeOf(c *call) value {
	if !c.has(1) {
		return c.numbers(c.num(0, 0)).value()
	}
	from, step := c.num(0, 0), c.num(2, 1)
	if c.block != nil {
		from, step = c.snapshot(from), c.snapshot(step)
	}
	span := c.arithmetic(kernel.Divide, c.arithmetic(kernel.Subtract, c.num(1, 0), from), step)
	count := c.apply("range", func(a, _ float64) float64 { return math.Ceil(a) }, span)
	return c.numbers(count).then(stage{apply: func(s *scope, i value) value {
		return s.arithmetic(kernel.Add, from, s.arithmetic(kernel.Multiply, i, step))
	}}).value()
}

func chance(c *call) value {
	p := c.num(0, 0)
	if _, written := c.exprs[0].(*syntax.Literal); written && p.mustKnow("a chance") > 1 {
		refuse(p.at, "a chance is from 0 to 1; write 0.5 for 50%")
	}
	if c.typical {
		return c.compare(kernel.AtLeast, p, constant(0.5))
	}
	site, f := c.drawing("chance", c.at)
	return c.logical(&kernel.Chance{Site: site, P: p.num}, f.and(p.facts))
}

func draw(law *kernel.Law, first, second float64) func(*call) value {
	return func(c *call) value {
		a, b := c.num(0, first), constant(second)
		if len(c.args) > 1 {
			b = c.num(1, second)
		}
		if c.typical {
			return c.apply(law.Name, law.Mean, a, b)
		}
		site, f := c.drawing(law.Name, c.at)
		x, knowA := a.known()
		y, knowB := b.known()
		if f = f.and(factsOf(a, b)); !knowA || !knowB || math.IsNaN(law.Sample(0, x, y)) {
			f = f.failing()
		}
		return c.numeric(&kernel.Draw{Site: site, Law: law, A: a.num, B: b.num}, f)
	}
}
