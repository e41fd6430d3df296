package alife_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/picoworld/picoworld/alife"
)

// withFunctions returns the model row with further functions.
func withFunctions(lines string) string {
	return strings.Replace(row, "functions:\n", "functions:\n"+strings.TrimPrefix(lines, "\n")+"\n", 1)
}

func TestAnArgumentIsWorkedOutAtTheCall(t *testing.T) {
	model := withFunctions(`
  total_after(xs): |
    drop(1)
    return sum(xs)
  in_one_line(xs): drop(1) * 0 + sum(xs)
  passed_on(xs): total_after([2 * n for n in xs])
  first_of(xs, _later): sum(xs)
  size_of(xs, _later): len(xs)
  looped(xs): |
    drop(1)
    for n in xs: a += n
    return a
  best_of(pairs): |
    move_to(cell(0, 0))
    drop(1)
    return max([p[0] * 10 + p[1].index if p[2] else -1 for p in pairs])`)
	for call, want := range map[string][]float64{
		"total_after([o.mana for o in around(bead, 1)])":              {2, 4, 6, 8, 4},
		"total_after([o.mana for o in every(bead)])":                  {15, 15, 15, 15, 15},
		"total_after([o.mana for o in every(pebble)])":                {0, 0, 0, 0, 0},
		"total_after([1 for o in around(bead, 1) if o.mana > 2])":     {0, 1, 1, 2, 1},
		"total_after(range(mana))":                                    {0, 1, 3, 6, 10},
		"total_after(range(1, mana + 1))":                             {1, 3, 6, 10, 15},
		"total_after([n for n in [1, 2, 3] if n <= mana])":            {1, 3, 6, 6, 6},
		"in_one_line([o.mana for o in around(bead, 1)])":              {2, 4, 6, 8, 4},
		"passed_on([o.mana for o in around(bead, 1)])":                {4, 8, 12, 16, 8},
		"first_of([o.mana for o in around(bead, 1)], drop(1))":        {2, 4, 6, 8, 4},
		"size_of(around(bead, 1), move_to(cell(0, 0)))":               {1, 2, 2, 2, 1},
		"looped([n for n in range(9) if n < mana])":                   {0, 1, 3, 6, 10},
		"best_of([[o.mana, o, o.mana > 2] for o in around(bead, 1)])": {-1, 32, 43, 54, 43},
	} {
		for _, batch := range []int{2, 0} {
			w := advance(t, must(programOf(t, model+ruleFor("bead", "a = "+call), alife.Options{Batch: batch}).NewWorld(1))(t), 1)
			if got := must(w.EntityValues(nil, "a"))(t); !slices.Equal(got, want) {
				t.Errorf("%s gave %v in batches of %d, want %v", call, got, batch, want)
			}
		}
	}
	failsSaying(t, model+ruleFor("bead", "a = total_after([o.around(bead, 1) for o in every(bead)])"), "a set of sets")
}

func TestASetThatDrawsIsTheSameAtEveryUse(t *testing.T) {
	model := withFunctions(`
  gap(xs): sum(xs) - sum([sum(xs) for i in range(mana)]) / mana
  stated_gap(xs): |
    first = sum(xs)
    return first - sum(xs)
  missing(xs): len(xs) - len([o for o in every(bead) if o in xs])
  own_gap(): |
    xs = [uniform() for o in every(bead)]
    return sum(xs) - sum(xs)
  mismatch(xs): max(xs) - max(xs, key=abs)`)
	for _, call := range []string{
		"gap([uniform() for o in every(bead)])", "stated_gap([uniform() for o in every(bead)])", "mismatch([uniform() for o in every(bead)])",
		"missing([o for o in every(bead) if chance(0.5)])", "sum([own_gap() for o in every(bead)])",
		"sum([stated_gap([uniform() for p in every(bead)]) for o in every(bead)])",
	} {
		t.Run(call, func(t *testing.T) {
			expect(t, ran(t, model+ruleFor("bead", "a = abs("+call+")"), 1), facts{"sum([o.a for o in every(bead)])": 0})
		})
	}
}

func TestALengthThatIsAParameterMovesNoOtherDraw(t *testing.T) {
	const model = `
params: {n: 2}
world: {attributes: {pool: "[0 for i in range(max(n, 1) % 1000)]"}}
types: {one: {count: 3, attributes: {noise: 0, head: 0, later: 0}}}
`
	for _, do := range []string{
		"noise = sum([uniform() for i in range(n)])",
		"noise = sum([sum([uniform() for j in range(n % 7)]) for i in range(n % 5)])",
		"noise = sum([p + uniform() for p in pool])",
		"world.pool += 1",
	} {
		var first []float64
		for _, n := range []float64{2, 3, 0, 2002} {
			p := programOf(t, model+ruleFor("one", do+"\nlater = uniform()"), alife.Options{Params: numbers(map[string]float64{"n": n})})
			later := must(advance(t, must(p.NewWorld(1))(t), 1).EntityValues(nil, "later"))(t)
			if first == nil {
				first = later
			} else if !slices.Equal(later, first) {
				t.Errorf("after %q, the next draws are %v with n = %v, but %v with n = 2", do, later, n, first)
			}
		}
	}
	drawn := func(n int) []float64 {
		w := ran(t, model+ruleFor("one", fmt.Sprintf("list = [uniform() for i in range(%d)]\nhead = list[1]\nnoise = list[0]", n)), 1)
		return slices.Concat(must(w.EntityValues(nil, "noise"))(t), must(w.EntityValues(nil, "head"))(t))
	}
	if short, long := drawn(2), drawn(9); !slices.Equal(short, long) || short[0] == short[3] {
		t.Errorf("the first two elements are %v in a list of 2, and %v in a list of 9", short, long)
	}
}

func TestEveryElementOfNestedListsDrawsAfresh(t *testing.T) {
	w := ran(t, row+ruleFor("bead", `m = [[uniform() for j in range(3)] for i in range(3)]
a = sum([sum([sum([sum([p == q for q in other]) for other in m]) for p in line]) for line in m])`), 1)
	expect(t, w, facts{"max([o.a for o in every(bead)])": 9})
}

func TestACallInsideItsOwnArgumentIsNoCycle(t *testing.T) {
	model := withFunctions("  added(xs): sum(xs)\n  endless(): added([endless() for o in every(bead)])")
	expect(t, ran(t, model, 0), facts{"added([added([p.mana for p in o.around(bead, 1)]) for o in every(bead)])": 24})
	failsSaying(t, model+ruleFor("bead", "a = endless()"), "the function endless → the function endless")
}
