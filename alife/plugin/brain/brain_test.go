package brain_test

import (
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/picoworld/picoworld/alife/plugin"
	"github.com/picoworld/picoworld/experiments"
	"github.com/picoworld/picoworld/experiments/results"
)

func brain(inputs, hidden, outputs, memory float64) (plugin.Module, error) {
	all := plugin.All()
	return all[slices.IndexFunc(all, func(p plugin.Plugin) bool { return p.Name == "brain" })].
		New(map[string]float64{"inputs": inputs, "hidden": hidden, "outputs": outputs, "memory": memory})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A plug-in's functions can be called without a world.
func Example() {
	module, err := brain(2, 0, 1, 0)
	if err != nil {
		log.Fatal(err)
	}
	// No bias, and weights that compare the two inputs.
	b := plugin.Bearer{Genes: []float64{0, 1, -1}, Args: []float64{3, 2}, Results: make([]float64, 1)}
	module.Functions[0].Call(&b)
	fmt.Printf("%d genes give %.4f\n", module.Genes, b.Results[0])
	// Output: 3 genes give 0.7616
}

func TestThinkIsTheStatedNetwork(t *testing.T) {
	m, err := brain(1, 2, 1, 1)
	check(t, err)
	g := []float64{0.1, -0.2, 0.3, 0.4, 0.5, -0.6, 0.7, -0.8, 0.9, -1, 1.1, 1.2}
	if m.Genes != len(g) || !slices.Equal(m.State, []string{"memory_0"}) {
		t.Fatalf("it has %d genes and the state %v", m.Genes, m.State)
	}
	b, memory := plugin.Bearer{Genes: g, State: []float64{0}, Results: []float64{0}}, 0.0
	for _, input := range []float64{2, 2, -1} {
		h0, h1 := math.Tanh(g[0]+g[1]*input+g[2]*memory), math.Tanh(g[3]+g[4]*input+g[5]*memory)
		output := math.Tanh(g[6] + g[7]*h0 + g[8]*h1)
		memory, b.Args = math.Tanh(g[9]+g[10]*h0+g[11]*h1), []float64{input}
		if m.Functions[0].Call(&b); math.Abs(b.Results[0]-output)+math.Abs(b.State[0]-memory) > 1e-12 {
			t.Errorf("got %v and memory %v, want %v and %v", b.Results, b.State, output, memory)
		}
	}
}

func TestTheLargestBrainThinksWithoutAllocating(t *testing.T) {
	m, err := brain(64, 64, 64, 64)
	check(t, err)
	b := plugin.Bearer{Genes: slices.Repeat([]float64{1}, m.Genes), State: make([]float64, 64), Args: make([]float64, 64), Results: make([]float64, 64)}
	if n := testing.AllocsPerRun(2, func() { m.Functions[0].Call(&b) }); n != 0 || b.Results[63] < 0.99 || b.State[63] < 0.99 {
		t.Errorf("%v allocations gave %v and %v", n, b.Results[63], b.State[63])
	}
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	for name, s := range map[string][4]float64{"inputs": {-1, 1, 1, 0}, "hidden": {1, 2.5, 1, 0}, "outputs": {1, 1, 0, 0}, "memory": {1, 1, 1, 65}} {
		if _, err := brain(s[0], s[1], s[2], s[3]); err == nil || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%v gave %v", s, err)
		}
	}
}

func TestForagersEvolveTwiceTheControlsIntake(t *testing.T) {
	const replicates, early, late = 3, 20, 300
	e, err := experiments.Load(t.Context(), "foragers")
	check(t, err)
	e.Replicates, e.Neutral, e.Ticks, e.Every = replicates, true, 400, 1
	plan, err := e.Plan()
	check(t, err)
	dir := t.TempDir()
	_, err = plan.Run(t.Context(), dir, experiments.Options{})
	check(t, err)
	folder, err := results.Open(dir)
	check(t, err)
	series, err := folder.Read("series", "run", "tick", "intake")
	check(t, err)
	var first, last [2 * replicates]float64
	for i, run := range series.Columns[0].Ints {
		if tick, intake := series.Columns[1].Ints[i], series.Columns[2].Floats[i]; tick <= early {
			first[run] += intake / early
		} else if tick > late {
			last[run] += intake / float64(e.Ticks-late)
		}
	}
	runs, err := folder.Read("runs", "run", "replicate", "control")
	check(t, err)
	var random, evolved, control [replicates]float64
	for i, run := range runs.Columns[0].Ints {
		if r := runs.Columns[1].Ints[i]; runs.Columns[2].Bools[i] {
			control[r] = last[run]
		} else {
			random[r], evolved[r] = first[run], last[run]
		}
	}
	t.Logf("intake: %.3f at first, %.3f evolved, %.3f in the control", random, evolved, control)
	for r := range replicates {
		if !(control[r] > 0 && evolved[r] > 2*control[r] && evolved[r] > 2*random[r]) {
			t.Errorf("replicate %d did not double its intake", r)
		}
	}
}
