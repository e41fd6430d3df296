// Package brain is the plug-in `brain`: a small neural controller whose weights
// are genes. Importing the package registers it, and package alife does so.
// It uses nothing but package plugin, so it is a pattern for other plug-ins.
//
// A rule calls think with the inputs, and gets the outputs, each from −1 to 1.
// Every unit is the tanh of a bias plus a weighted sum of the layer before.
// Genes go unit by unit, hidden layer first: a unit's bias, then its weights.
// Memory units follow the outputs. Their values are the bearer's state, and
// follow the inputs at its next call.
package brain

import (
	"fmt"
	"math"

	"github.com/picoworld/picoworld/alife/plugin"
)

// maxUnits bounds each setting, so that a call's layers fit on the stack.
const maxUnits = 64

func init() {
	plugin.Register(plugin.Plugin{
		Name:     "brain",
		Doc:      "A small neural controller whose weights are genes",
		Settings: map[string]float64{"inputs": 2, "hidden": 4, "outputs": 2, "memory": 0},
		New:      newModule,
	})
}

// network is the number of units of each kind.
type network struct{ inputs, hidden, outputs, memory int }

func newModule(settings map[string]float64) (plugin.Module, error) {
	var n network
	for _, s := range []struct {
		name  string
		least float64
		units *int
	}{{"inputs", 0, &n.inputs}, {"hidden", 0, &n.hidden}, {"outputs", 1, &n.outputs}, {"memory", 0, &n.memory}} {
		v := settings[s.name]
		if v != math.Floor(v) || v < s.least || v > maxUnits {
			return plugin.Module{}, fmt.Errorf("%s is %v; make it a whole number from %v to %d", s.name, v, s.least, maxUnits)
		}
		*s.units = int(v)
	}
	m := plugin.Module{Genes: n.weights(), Functions: []plugin.Function{{
		Name: "think", Doc: "Gives the brain's outputs for these inputs", Args: n.inputs, Results: n.outputs, Call: n.think,
	}}}
	for i := range n.memory {
		m.State = append(m.State, fmt.Sprintf("memory_%d", i))
	}
	return m, nil
}

// weights counts the network's weights and biases.
func (n network) weights() int {
	in, out := n.inputs+n.memory, n.outputs+n.memory
	if n.hidden == 0 {
		return (1 + in) * out
	}
	return (1+in)*n.hidden + (1+n.hidden)*out
}

func (n network) think(b *plugin.Bearer) {
	var first, last [2 * maxUnits]float64
	var middle [maxUnits]float64
	in, genes := append(append(first[:0], b.Args...), b.State...), b.Genes
	if n.hidden > 0 {
		genes = fire(middle[:n.hidden], in, genes)
		in = middle[:n.hidden]
	}
	fire(last[:n.outputs+n.memory], in, genes)
	copy(b.Results, last[:n.outputs])
	copy(b.State, last[n.outputs:])
}

// fire sets a layer's units from the layer before, and returns the genes that it did not use.
func fire(units, before, genes []float64) []float64 {
	for u := range units {
		sum := genes[0]
		for i, v := range before {
			sum += float64(genes[1+i] * v)
		}
		units[u], genes = plugin.Tanh(sum), genes[1+len(before):]
	}
	return genes
}
