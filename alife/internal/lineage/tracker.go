// Package lineage owns a run's phylogeny: the living entities and all their
// ancestors. A dead entity is forgotten as soon as it has no living descendant,
// so memory follows the pruned tree and not the births seen.
package lineage

import (
	"math"

	"github.com/picoworld/picoworld/genome"
)

// Handle names an entity in a Tracker from its Birth to its Death. After that
// it may be reused, so a parent that is needed later must be held: see Hold.
type Handle int32

// None is no entity. It is the zero Handle.
const None Handle = 0

// Living is the destruction tick of an entity that has not died.
const Living = math.MaxInt64

// Record is what is known of an entity at its birth.
type Record struct {
	// Entity is its id, which must be greater than its parents'.
	Entity     int64
	Type       uint8
	Generation int32
	// Origin is the tick of its birth.
	Origin int64
	// Genotype is nil if it has no genome.
	Genotype *genome.Genotype
}

// link is the part of an entry that pruning reads.
type link struct {
	parents [2]Handle // a lone parent is first; in a free entry, the next free
	holds   int32     // its life, its kept children and calls of Hold; 0 if free
	bytes   int32     // that it adds to the tree
}

// entry is the rest, which only output reads.
type entry struct {
	Record
	destruction int64
}

// Entries are kept in pages, so that growth copies nothing.
const pageSize = 1 << 10

type page struct {
	links   [pageSize]link
	entries [pageSize]entry
}

// Tracker holds one phylogeny. The zero value is empty and ready for use. It
// is not safe for concurrent use.
type Tracker struct {
	pages   []*page
	last    Handle // the highest ever issued
	free    Handle // the head of the free list
	size    int
	bytes   int64
	pending []Handle // second parents that Release has yet to visit
}

func (t *Tracker) link(h Handle) *link {
	return &t.pages[uint32(h)/pageSize].links[uint32(h)%pageSize]
}

func (t *Tracker) entry(h Handle) *entry {
	return &t.pages[uint32(h)/pageSize].entries[uint32(h)%pageSize]
}

// Len returns the number of entities kept, living and dead.
func (t *Tracker) Len() int { return t.size }

// Bytes returns about how much memory they take, with their genotypes.
func (t *Tracker) Bytes() int64 { return t.bytes }

// weigh adds an entity to Bytes, once it and its parents are entered.
func (t *Tracker) weigh(l *link, g *genome.Genotype) {
	const perEntity = 56 // a link and an entry
	var parents *genome.Genotype
	if g != nil && l.parents[0] != None {
		parents = t.entry(l.parents[0]).Genotype
	}
	if l.bytes = perEntity; g != parents {
		l.bytes += int32(g.Bytes(parents))
	}
	t.bytes += int64(l.bytes)
}

// Birth adds a living entity. Either parent may be None, and a parent given
// twice counts once.
func (t *Tracker) Birth(parentA, parentB Handle, r Record) Handle {
	if parentA == None || parentA == parentB {
		parentA, parentB = parentB, None
	}
	t.Hold(parentA)
	t.Hold(parentB)
	h := t.free
	if h == None {
		h = t.grow()
	}
	l := t.link(h)
	t.free = l.parents[0]
	*l = link{parents: [2]Handle{parentA, parentB}, holds: 1}
	*t.entry(h) = entry{r, Living}
	t.weigh(l, r.Genotype)
	t.size++
	return h
}

// grow issues a new handle, whose entry is zero.
func (t *Tracker) grow() Handle {
	t.last++
	if int(t.last)/pageSize == len(t.pages) {
		t.pages = append(t.pages, new(page))
	}
	return t.last
}

// Death records the tick at which a living entity died. Unless it has living
// descendants it is forgotten, with the ancestors that only it kept.
func (t *Tracker) Death(h Handle, tick int64) {
	e := t.entry(h)
	if e.destruction != Living {
		panic("lineage: death of an entity that is not alive")
	}
	e.destruction = tick
	t.Release(h)
}

// Retype records a change of type. An entity is listed under its last type.
func (t *Tracker) Retype(h Handle, kind uint8) { t.entry(h).Type = kind }

// Hold keeps a handle valid past its entity's death, until Release: a father
// may die between conception and birth. Holding None does nothing.
func (t *Tracker) Hold(h Handle) {
	if h == None {
		return
	}
	l := t.link(h)
	if l.holds == 0 {
		panic("lineage: use of a forgotten entity")
	}
	l.holds++
}

// Release undoes one Hold. Releasing None does nothing.
func (t *Tracker) Release(h Handle) {
	for {
		if h == None {
			n := len(t.pending) - 1
			if n < 0 {
				return
			}
			h, t.pending = t.pending[n], t.pending[:n]
		}
		l := t.link(h)
		if l.holds == 0 {
			panic("lineage: release of a forgotten entity")
		}
		if l.holds--; l.holds > 0 {
			h = None
			continue
		}
		if l.parents[1] != None {
			t.pending = append(t.pending, l.parents[1])
		}
		t.entry(h).Genotype = nil
		t.size--
		t.bytes -= int64(l.bytes)
		h, l.parents[0], t.free = l.parents[0], t.free, h
	}
}

// Reset empties the tracker, keeping its memory for another run.
func (t *Tracker) Reset() {
	for _, p := range t.pages {
		*p = page{}
	}
	*t = Tracker{pages: t.pages, pending: t.pending}
}
