package alife_test

import (
	"fmt"
	"testing"

	"github.com/picoworld/picoworld/alife"
)

// Every kind of neighbourhood must equal the same question asked of everybody.
func TestNeighbourhoodsEqualBruteForce(t *testing.T) {
	const text = `
params: {w: 1, h: 1, deep: 1, edge: wrap, r: 0, n: 9}
world: {width: w, height: h, layers: deep, edges: edge, attributes: {wrong: 0}}
functions:
  code(set): sum([pow(2, o.id) for o in set])
  cells(set): sum([1000 + c.x + 7 * c.y * c.y + 100 * c.z for c in set])
  square(c): max(abs(here.dx(c)), abs(here.dy(c)), abs(c.z - z)) <= r
  compare(): |
    wrong += code(near(dot, r)) != code([o for o in every(dot) if o != self and distance(o) <= r])
    wrong += code(around(dot, r)) != code([o for o in every(dot) if o != self and square(o.here)])
    wrong += len(near(dot, r)) != len([o for o in every(dot) if o != self and distance(o) <= r])
    wrong += cells(near(ground, r)) != cells([c for c in every(ground) if distance(c) <= r])
    wrong += cells(around(ground, r)) != cells([c for c in every(ground) if square(c)])
    wrong += cells(here.around(ground, r)) != cells([c for c in every(ground) if c != here and square(c)])
types:
  dot: {count: n, place: ["uniform(0, w)", "uniform(0, h)", "randint(0, deep - 1)"]}
rules:
  - {for: dot, do: compare()}
  - for: dot
    order: one_by_one
    do: |
      move(normal(0, 2), normal(0, 2))
      compare()
      if chance(0.1): die()
`
	model := must(parse(text))(t)
	for _, edge := range []string{"wall", "wrap", "reflect"} {
		for side := 1.0; side <= 7; side++ {
			for _, r := range []float64{0, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 7, 8} {
				size := map[string]float64{"w": side, "h": 7 - side, "r": r, "deep": 1 + float64(int(side+r)%3/2)}
				if side == 7 { // sparse, so that buckets are coarse
					size = map[string]float64{"w": 37, "h": 23, "r": 3 * r, "n": 20}
				}
				params := numbers(size)
				params["edge"] = alife.Value{Kind: alife.Text, Text: edge}
				w := advance(t, must(must(model.Compile(alife.Options{Params: params}))(t).NewWorld(uint64(side)))(t), 2)
				if wrong := must(w.Value("wrong"))(t); wrong != 0 {
					t.Error(fmt.Sprint(edge, size, ": ", wrong, " sets differ"))
				}
			}
		}
	}
}
