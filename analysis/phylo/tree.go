// Package phylo measures and writes phylogenies: diversity metrics, Newick
// text, the clades of a Muller plot and the MODES metrics of open-ended
// evolution. Nothing in it recurses, so a chain of any depth is safe.
package phylo

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/picoworld/picoworld/alife/table"
)

// Node is one individual.
type Node struct {
	ID          int   // its id in the phylogeny table, which is its label in Newick
	Parent      int   // its place in the Tree, or -1 for a root
	Entity      int64 // its id in the world
	Origin, End float64
	Extant      bool
	Generation  int
	Type        string
	Genotype    string // empty without a genome
}

// Tree is a forest of individuals, parents first. A branch runs from the
// parent's birth to the child's, in ticks. Where an individual has two parents
// the tree follows the first.
type Tree []Node

// Columns names the columns of the phylogeny table that Append reads.
func Columns() []string {
	return []string{"id", "ancestor_list", "origin_time", "destruction_time", "extant", "entity", "type", "generation", "genotype"}
}

// Append adds rows from to to-1 of one run's phylogeny table, whose ids must
// count from 0, parents first.
func (t Tree) Append(rows *table.Rows, from, to int) (Tree, error) {
	var c []*table.Column
	for _, name := range Columns() {
		column := rows.Column(name)
		if column == nil {
			return nil, fmt.Errorf("the phylogeny has no column %s", name)
		}
		c = append(c, column)
	}
	for i := from; i < to; i++ {
		n := Node{
			ID: int(c[0].Ints[i]), Parent: -1, Origin: c[2].Floats[i], End: c[3].Floats[i], Extant: c[4].Bools[i],
			Entity: c[5].Ints[i], Type: c[6].Texts[i], Generation: int(c[7].Ints[i]), Genotype: c[8].Texts[i],
		}
		if n.ID != len(t) {
			return nil, fmt.Errorf("row %d of the phylogeny has id %d: ids must count from 0", len(t), n.ID)
		}
		if first, _, _ := strings.Cut(strings.Trim(c[1].Texts[i], "[]"), ","); first != "none" {
			parent, err := strconv.Atoi(first)
			if err != nil || parent < 0 || parent >= n.ID {
				return nil, fmt.Errorf("id %d of the phylogeny has ancestors %s: a parent must be an earlier row", n.ID, c[1].Texts[i])
			}
			n.Parent = parent
		}
		t = append(t, n)
	}
	return t, nil
}

// Living returns, for each node, how many of it and its descendants are extant.
func (t Tree) Living() []int {
	living := make([]int, len(t))
	for i := len(t) - 1; i >= 0; i-- {
		if t[i].Extant {
			living[i]++
		}
		if p := t[i].Parent; p >= 0 {
			living[p] += living[i]
		}
	}
	return living
}

// Collapse returns the tree of the living: their roots, the ancestors at which
// their lineages part, and themselves. Distances between them are unchanged.
func (t Tree) Collapse() Tree {
	living := t.Living()
	branches := make([]int, len(t))
	for i, n := range t {
		if n.Parent >= 0 && living[i] > 0 {
			branches[n.Parent]++
		}
	}
	var kept Tree
	nearest := make([]int, len(t)) // the place in kept of the node, or of its nearest kept ancestor
	for i, n := range t {
		if n.Parent >= 0 {
			n.Parent = nearest[n.Parent]
		}
		nearest[i] = n.Parent
		if n.Extant || branches[i] > 1 || n.Parent < 0 && living[i] > 0 {
			nearest[i] = len(kept)
			kept = append(kept, n)
		}
	}
	return kept
}
