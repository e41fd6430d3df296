package lineage

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
)

// Node is a row of the phylogeny in the ALife data standard.
type Node struct {
	Record
	// ID is the row's number, from 0.
	ID int64
	// Parents holds the parents' IDs, then -1 for each that it lacks.
	Parents [2]int64
	// Destruction is the tick of its death, or Living.
	Destruction int64
}

// Extant reports whether the entity is alive.
func (n Node) Extant() bool { return n.Destruction == Living }

// DestructionTime returns the tick of death, which is +Inf for the living.
func (n Node) DestructionTime() float64 {
	if n.Extant() {
		return math.Inf(1)
	}
	return float64(n.Destruction)
}

// AncestorID returns the first parent's ID, or a root's own.
func (n Node) AncestorID() int64 {
	if n.Parents[0] < 0 {
		return n.ID
	}
	return n.Parents[0]
}

// AncestorList returns the parents' IDs as text: [none], [7] or [3,7].
func (n Node) AncestorList() string {
	if n.Parents[0] < 0 {
		return "[none]"
	}
	text := strconv.AppendInt(append(make([]byte, 0, 48), '['), n.Parents[0], 10)
	if n.Parents[1] >= 0 {
		text = strconv.AppendInt(append(text, ','), n.Parents[1], 10)
	}
	return string(append(text, ']'))
}

// Nodes yields the phylogeny in order of entity id, which puts parents first.
// The tracker must not change meanwhile.
func (t *Tracker) Nodes() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		rows := make([]int32, int(t.last)+1)
		rows[None] = -1
		for row, k := range t.byEntity() {
			rows[k.handle] = int32(row)
			e, parents := t.entry(k.handle), t.link(k.handle).parents
			if !yield(Node{e.Record, int64(row), [2]int64{int64(rows[parents[0]]), int64(rows[parents[1]])}, e.destruction}) {
				return
			}
		}
	}
}

type kept struct {
	entity int64
	handle Handle
}

// byEntity lists the entities kept, by id.
func (t *Tracker) byEntity() []kept {
	list := make([]kept, 0, t.size)
	for i := range t.last {
		if h := i + 1; t.link(h).holds > 0 {
			list = append(list, kept{t.entry(h).Entity, h})
		}
	}
	slices.SortFunc(list, func(a, b kept) int { return cmp.Compare(a.entity, b.entity) })
	return list
}
