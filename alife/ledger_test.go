package alife

import (
	"strings"
	"testing"

	"github.com/picoworld/picoworld/alife/internal/state"
)

func TestAPlantedLeakFailsItsRunAtThatTick(t *testing.T) {
	for name, c := range map[string]struct {
		plant func(ground, entities []int64)
		want  string
	}{
		"lost":     {func(_, entities []int64) { entities[0]-- }, "at tick 6: the world's mana is off by -0.000001"},
		"forged":   {func(ground, _ []int64) { ground[7]++ }, "at tick 6: the world's mana is off by 0.000001"},
		"negative": {func(ground, _ []int64) { ground[0], ground[1] = -1e15, ground[0]+ground[1]+1e15 }, "at tick 6: somebody holds a negative amount"},
	} {
		w := start(t, "world: {width: 8, mana: open}\nground: {mana: 3}\ntypes: {a: {count: 4, mana: 50}}\nrules: [{for: a, do: burn(1); drop(1); absorb(0.5)}]")
		for range 5 {
			if err := w.Step(); err != nil {
				t.Fatal(err)
			}
		}
		c.plant(w.state.Tables[state.Ground].Held[0], w.state.Tables[state.Entities].Held[0])
		if err := w.Step(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestTooMuchManaFailsTheRun(t *testing.T) {
	w := start(t, "world: {mana: open}\ntypes: {a: {count: 3}}\nrules: [{for: a, do: absorb(1e9)}]")
	if err := w.Step(); err == nil || !strings.Contains(err.Error(), "more than the limit of 2251799813.685248 mana") {
		t.Errorf("got %v", err)
	}
}

func start(t *testing.T, text string) *World {
	t.Helper()
	model, err := Parse(Source{Name: "test.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	program, err := model.Compile(Options{})
	if err != nil {
		t.Fatal(err)
	}
	w, err := program.NewWorld(1)
	if err != nil {
		t.Fatal(err)
	}
	return w
}
