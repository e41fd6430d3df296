package state

import "slices"

// Bonds is an entity's explicit ties to others, by id.
type Bonds struct {
	Out, In   []Link // its links to others, and theirs to it, oldest first
	Contents  []int64
	Contained bool
	Container int64
	DX, DY    float64 // from its container
}

// Link is one end of a named link.
type Link struct {
	Kind  int
	Other int64
}

func (w *World) bonds(row int32) *Bonds {
	if w.Bond[row] == nil {
		w.Bond[row] = new(Bonds)
	}
	return w.Bond[row]
}

// Link ties one entity to another, and reports whether the link is new.
func (w *World) Link(from, to int32, kind int) bool {
	a, b := w.bonds(from), w.bonds(to)
	out, in := Link{kind, w.ID[to]}, Link{kind, w.ID[from]}
	// Search the shorter list: one end is often a hub.
	if len(a.Out) <= len(b.In) && slices.Contains(a.Out, out) || len(a.Out) > len(b.In) && slices.Contains(b.In, in) {
		return false
	}
	a.Out, b.In = append(a.Out, out), append(b.In, in)
	w.Links++
	return true
}

// Unlink unties one entity from another, and reports whether they were tied.
func (w *World) Unlink(from, to int32, kind int) bool {
	tied := remove(&w.bonds(from).Out, Link{kind, w.ID[to]}) && remove(&w.bonds(to).In, Link{kind, w.ID[from]})
	if tied {
		w.Links--
	}
	return tied
}

func remove[T comparable](s *[]T, v T) bool {
	i := slices.Index(*s, v)
	if i >= 0 {
		*s = slices.Delete(*s, i, i+1)
	}
	return i >= 0
}

// Container returns the row of the living entity that holds this one, or −1.
func (w *World) Container(row int32) int32 {
	if !w.Bonds || w.Bond[row] == nil || !w.Bond[row].Contained {
		return -1
	}
	if holder := w.Find(w.Bond[row].Container); holder >= 0 && w.Dead[holder] == 0 {
		return holder
	}
	return -1
}

// Contents returns the ids of what an entity holds, the dead included.
func (w *World) Contents(row int32) []int64 {
	if !w.Bonds || w.Bond[row] == nil {
		return nil
	}
	return w.Bond[row].Contents
}

// Release takes an entity out of its container, if it has one.
func (w *World) Release(row int32) {
	if b := w.Bond[row]; b != nil && b.Contained {
		if holder := w.Find(b.Container); holder >= 0 {
			remove(&w.Bond[holder].Contents, w.ID[row])
		}
		b.Contained, b.Container, b.DX, b.DY = false, 0, 0, 0
	}
}

// Enclose puts an entity in a container at an offset. The caller has checked
// that it fits and that no cycle results.
func (w *World) Enclose(row, holder int32, dx, dy float64) {
	w.Release(row)
	b, outer := w.bonds(row), w.bonds(holder)
	b.Contained, b.Container, b.DX, b.DY = true, w.ID[holder], dx, dy
	outer.Contents = append(outer.Contents, w.ID[row])
}

// forget ends the id and the bonds of a dead entity. Its contents stay where
// they are, loose.
func (w *World) forget(row int32) {
	id := w.ID[row]
	if w.Bonds && w.Bond[row] != nil {
		w.Release(row)
		b := w.Bond[row]
		w.Links -= len(b.Out) + len(b.In)
		for _, l := range b.Out {
			remove(&w.Bond[w.Find(l.Other)].In, Link{l.Kind, id})
		}
		for _, l := range b.In {
			remove(&w.Bond[w.Find(l.Other)].Out, Link{l.Kind, id})
		}
		contents := b.Contents
		b.Contents = nil
		for _, inner := range contents {
			w.Release(w.Find(inner))
		}
	}
	w.strike(id)
}
