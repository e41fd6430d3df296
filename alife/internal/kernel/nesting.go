package kernel

import "fmt"

// maxNested bounds the elements that the sets inside one set go through, for one member.
const maxNested = 2_000_000_000

// countSlot marks the frame whose numbers count those elements. It has a lane
// for each member, so no count depends on who else is in the batch.
const countSlot = -1

// meter counts a nested set's elements against the members that they are for.
type meter struct {
	counts  []float64 // nil if the set is inside no other
	members []int32   // for each asking lane, its place in counts
}

// metered returns the meter of a set that f asks for, and the frame to ask with.
func (s *Set) metered(x *Exec, f *Frame) (meter, *Frame) {
	counting := f
	for counting.parent != nil && counting.slot != countSlot {
		counting = counting.parent
	}
	if counting.slot != countSlot {
		if s.Nests {
			f = x.beside(f, countSlot)
			f.nums = filled(x.floats.take(f.N), 0)
		}
		return meter{}, f
	}
	members := x.counting(f.N)
	for g := f; g != counting; g = g.parent {
		if g.up != nil {
			members = fetch(x.ints.take(f.N), g.up, members)
		}
	}
	return meter{counting.nums, members}, f
}

// ahead counts all of a source whose length is known once it is open, so that
// a runaway fails before the work is done. It reports whether it did.
func (m meter) ahead(x *Exec, source Source, c *cursor) bool {
	switch source := source.(type) {
	case *Range, Captured:
		for lane, n := range c.size {
			m.add(x, int32(lane), max(n, 0))
		}
	case *Every:
		n, _ := source.size(x)
		for lane := range m.members {
			m.add(x, int32(lane), float64(n))
		}
	default:
		return false
	}
	return true
}

// count counts the pairs of a chunk.
func (m meter) count(x *Exec, ch chunk) {
	for lane, r := range ch.runs {
		m.add(x, lane, float64(r.to-r.from))
	}
}

func (m meter) add(x *Exec, lane int32, n float64) {
	count := &m.counts[m.members[lane]]
	if *count += n; *count > maxNested {
		x.fail(-1, fmt.Sprintf("the sets inside another here come to more elements than the limit of %d for one member; "+
			"use near or around for the inner one, or keep its result in an attribute", int64(maxNested)))
	}
}
