package state

// directory finds entities' rows from their ids. Ids are given out in order, so
// their low bits seldom collide and serve as a slot. Those who outlive a whole
// lap of the slots give way, and are kept in a map.
type directory struct {
	slots  []entry // a power of two of them, at least twice as many as there are ids
	elders map[int64]int32
	size   int
}

type entry struct {
	next int64 // the id plus one, so that a vacant slot is zero
	row  int32
}

func (d *directory) clearIDs() {
	if d.slots == nil {
		d.slots, d.elders = make([]entry, 64), map[int64]int32{}
	}
	clear(d.slots)
	clear(d.elders)
	d.size = 0
}

func (d *directory) slot(id int64) *entry { return &d.slots[id&int64(len(d.slots)-1)] }

// Find returns the row of the entity with an id, or −1.
func (d *directory) Find(id int64) int32 {
	if e := d.slot(id); e.next == id+1 && id >= 0 {
		return e.row
	}
	return d.elder(id)
}

func (d *directory) elder(id int64) int32 {
	if row, ok := d.elders[id]; ok {
		return row
	}
	return -1
}

// Enter adds an id that is not there.
func (d *directory) Enter(id int64, row int32) {
	if d.size++; 2*d.size > len(d.slots) {
		old := d.slots
		d.slots = make([]entry, 2*len(old))
		for _, e := range old {
			if e.next != 0 {
				*d.slot(e.next - 1) = e
			}
		}
	}
	e := d.slot(id)
	if e.next != 0 {
		d.elders[e.next-1] = e.row
	}
	*e = entry{id + 1, row}
}

// moved gives the new row of an id that is there.
func (d *directory) moved(id int64, row int32) {
	if e := d.slot(id); e.next == id+1 {
		e.row = row
	} else {
		d.elders[id] = row
	}
}

// strike removes an id that is there.
func (d *directory) strike(id int64) {
	if d.size--; d.slot(id).next == id+1 {
		*d.slot(id) = entry{}
	} else {
		delete(d.elders, id)
	}
}
