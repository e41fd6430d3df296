package state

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

// ends is one link as each of its two entities lists it.
type ends struct {
	outs, ins *[]Link
	out, in   Link
}

func (w *World) ends(from, to int32, kind int) ends {
	return ends{&w.bonds(from).Out, &w.bonds(to).In, Link{kind, w.ID[to]}, Link{kind, w.ID[from]}}
}

// exists searches the shorter list, because one end is often a hub.
func (e ends) exists(undone removals[Link]) bool {
	if len(*e.outs) <= len(*e.ins) {
		return undone.has(e.outs, e.out)
	}
	return undone.has(e.ins, e.in)
}

// Link ties one entity to another, and reports whether the link is new.
func (w *World) Link(from, to int32, kind int) bool {
	e := w.ends(from, to, kind)
	if e.exists(nil) {
		return false
	}
	*e.outs, *e.ins = append(*e.outs, e.out), append(*e.ins, e.in)
	w.Links++
	return true
}

// Unlink unties each of from from its match in to, in turn, and sets done to 1 where they were tied, else 0.
func (w *World) Unlink(from, to []int32, kind int, done []uint8) {
	undone := removals[Link]{}
	for i := range from {
		done[i] = 0
		if e := w.ends(from[i], to[i], kind); e.exists(undone) {
			undone.remove(e.outs, e.out)
			undone.remove(e.ins, e.in)
			done[i] = 1
			w.Links--
		}
	}
	undone.sweep()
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
		b.loosen()
	}
}

func (b *Bonds) loosen() { b.Contained, b.Container, b.DX, b.DY = false, 0, 0, 0 }

// Enclose puts an entity in a container at an offset. The caller has checked
// that it fits and that no cycle results.
func (w *World) Enclose(row, holder int32, dx, dy float64) {
	w.Release(row)
	b, outer := w.bonds(row), w.bonds(holder)
	b.Contained, b.Container, b.DX, b.DY = true, w.ID[holder], dx, dy
	outer.Contents = append(outer.Contents, w.ID[row])
}

// forget ends the id of a dead entity. The first that has bonds ends those of all the dead.
func (w *World) forget(row int32) {
	if w.Bonds && w.Bond[row] != nil {
		w.unbindFallen()
	}
	w.strike(w.ID[row])
}

// unbindFallen ends the bonds of all the dead together, so that a hub's lists
// are passed over once. Their contents stay where they are, loose.
func (w *World) unbindFallen() {
	links, contents := removals[Link]{}, removals[int64]{}
	living := func(id int64) *Bonds {
		if row := w.Find(id); w.Dead[row] == 0 {
			return w.Bond[row]
		}
		return nil
	}
	for _, row := range w.Fallen {
		b, id := w.Bond[row], w.ID[row]
		if b == nil || w.Find(id) != row { // one that has changed type lives on in another row
			continue
		}
		w.Bond[row], w.Links = nil, w.Links-len(b.Out)
		for _, l := range b.Out {
			if other := living(l.Other); other != nil {
				links.remove(&other.In, Link{l.Kind, id})
			}
		}
		for _, l := range b.In {
			if other := living(l.Other); other != nil {
				links.remove(&other.Out, Link{l.Kind, id})
				w.Links--
			}
		}
		for _, inner := range b.Contents {
			if other := living(inner); other != nil {
				other.loosen()
			}
		}
		if b.Contained && living(b.Container) != nil {
			contents.remove(&living(b.Container).Contents, id)
		}
	}
	links.sweep()
	contents.sweep()
}
