package lineage

import (
	"errors"
	"fmt"

	"github.com/picoworld/picoworld/genome"
)

// State is a tracker as plain slices, for a checkpoint. Element i of each
// describes Handle i+1.
type State struct {
	// Holds counts what keeps an entity: its life, its children and calls of
	// Hold. It is 0 for a free handle, whose ParentA is the next one free.
	Holds            []int32
	ParentA, ParentB []Handle
	Entity           []int64
	Type             []uint8
	Generation       []int32
	Origin           []int64
	Destruction      []int64
	Genotype         []*genome.Genotype
	// Free is the handle that the next birth takes, or None for a new one.
	Free Handle
}

// Export returns a copy of the tracker's whole state.
func (t *Tracker) Export() State {
	n := t.last
	s := State{
		Holds: make([]int32, n), ParentA: make([]Handle, n), ParentB: make([]Handle, n),
		Entity: make([]int64, n), Type: make([]uint8, n), Generation: make([]int32, n),
		Origin: make([]int64, n), Destruction: make([]int64, n), Genotype: make([]*genome.Genotype, n),
		Free: t.free,
	}
	for i := range n {
		l, e := t.link(i+1), t.entry(i+1)
		if s.Holds[i], s.ParentA[i] = l.holds, l.parents[0]; l.holds > 0 {
			s.ParentB[i], s.Entity[i], s.Type[i], s.Generation[i] = l.parents[1], e.Entity, e.Type, e.Generation
			s.Origin[i], s.Destruction[i], s.Genotype[i] = e.Origin, e.destruction, e.Genotype
		}
	}
	return s
}

// Import replaces the tracker's state with an exported one. Handles mean what
// they did, and later births get the handles that they would have. A damaged
// state is refused, and leaves the tracker as it was.
func (t *Tracker) Import(s State) error {
	if err := s.check(); err != nil {
		return fmt.Errorf("the saved phylogeny is damaged: %w", err)
	}
	t.Reset()
	for i, holds := range s.Holds {
		h := t.grow()
		*t.link(h) = link{parents: [2]Handle{s.ParentA[i], s.ParentB[i]}, holds: holds}
		if holds > 0 {
			*t.entry(h) = entry{Record{s.Entity[i], s.Type[i], s.Generation[i], s.Origin[i], s.Genotype[i]}, s.Destruction[i]}
			t.size++
		}
	}
	for i, holds := range s.Holds {
		if holds > 0 {
			t.weigh(t.link(Handle(i+1)), s.Genotype[i])
		}
	}
	t.free = s.Free
	return nil
}

func (s *State) check() error {
	for _, n := range []int{len(s.ParentA), len(s.ParentB), len(s.Entity), len(s.Type), len(s.Generation), len(s.Origin), len(s.Destruction), len(s.Genotype)} {
		if n != len(s.Holds) {
			return errors.New("its columns differ in length")
		}
	}
	needed, free := make([]int32, len(s.Holds)), 0
	for i, holds := range s.Holds {
		if holds == 0 {
			free++
			continue
		}
		if s.Destruction[i] == Living {
			needed[i]++
		}
		for _, p := range [2]Handle{s.ParentA[i], s.ParentB[i]} {
			if p == None {
				continue
			}
			if !s.has(p) || s.ParentA[i] == None || s.Entity[p-1] >= s.Entity[i] {
				return fmt.Errorf("entity %d has an impossible parent", s.Entity[i])
			}
			needed[p-1]++
		}
	}
	for i, holds := range s.Holds {
		if holds < needed[i] {
			return fmt.Errorf("entity %d has more children than were counted", s.Entity[i])
		}
	}
	return s.checkFreeList(free)
}

func (s *State) has(h Handle) bool { return h > 0 && int(h) <= len(s.Holds) }

// checkFreeList verifies that the list passes through every free handle and ends.
func (s *State) checkFreeList(free int) error {
	h := s.Free
	for ; free > 0 && s.has(h) && s.Holds[h-1] == 0; free-- {
		h = s.ParentA[h-1]
	}
	if free > 0 || h != None {
		return errors.New("its list of free handles is broken")
	}
	return nil
}
