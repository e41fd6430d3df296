package kernel

import "github.com/picoworld/picoworld/alife/internal/state"

// job is work that can be done for each batch of a selection apart.
type job interface {
	// do handles the batch f, which starts at lane `from` of the selection. A
	// job that has results for the whole selection leaves them in out.
	do(x *Exec, f *Frame, from int, out *Turn)
}

// each runs a job over a selection, a batch at a time. If shareable, batches
// may run on several threads.
func (x *Exec) each(sel []int32, j job, out *Turn, shareable bool) {
	switch parts := x.World.Parts(len(sel)); {
	case len(sel) <= x.batch:
		m := x.mark()
		j.do(x, x.root(sel, consecutive(sel)), 0, out)
		x.release(m)
	case parts == 1 || !shareable:
		x.batches(sel, 0, len(sel), j, out)
	default:
		batches := (len(sel) + x.batch - 1) / x.batch
		x.share(parts, func(worker *Exec, part int) {
			worker.batches(sel, batches*part/parts*x.batch, min(batches*(part+1)/parts*x.batch, len(sel)), j, out)
		})
	}
}

func (x *Exec) batches(sel []int32, from, to int, j job, out *Turn) {
	m := x.mark()
	for ; from < to; from += x.batch {
		batch := sel[from:min(from+x.batch, to)]
		j.do(x, x.root(batch, consecutive(batch)), from, out)
		x.release(m)
	}
}

// consecutive reports whether a selection, which is in rising order, has no gap.
func consecutive(sel []int32) bool { return len(sel) > 0 && int(sel[len(sel)-1]-sel[0]) == len(sel)-1 }

// share runs each part of some work on an Exec of its own.
func (x *Exec) share(parts int, work func(worker *Exec, part int)) {
	x.World.SpanAll() // so that no thread has to extend it
	x.World.Share(parts, func(part int) {
		worker := x
		if part > 0 {
			worker = x.crew[part-1]
			worker.release(mark{})
		}
		work(worker, part)
	})
}

// byLanes does work for a turn that makes one row for each lane. Threads share
// it if the members act for themselves alone, and so touch no row twice.
func (x *Exec) byLanes(t *Turn, work func(*Exec, *Turn)) {
	parts := x.World.Parts(len(t.Members))
	if parts == 1 || t.Call.Actor != nil || t.Call.Target != nil {
		work(x, t)
		return
	}
	x.share(parts, func(worker *Exec, part int) {
		own := worker.turns.take()
		*own = Turn{Call: t.Call, Members: state.PartOf(t.Members, part, parts), Made: state.PartOf(t.Made, part, parts), dense: t.dense}
		own.Actors, own.Amounts[0] = own.Members, state.PartOf(t.Amounts[0], part, parts)
		work(worker, own)
	})
}

// shareByRow gives each thread the lanes whose rows fall in its part of a
// realm of some size, so that those who compete for a row are never apart.
func (x *Exec) shareByRow(parts int, rows []int32, size int, work func(worker *Exec, lanes []int32)) {
	x.share(parts, func(worker *Exec, part int) {
		lo, hi := size*part/parts, size*(part+1)/parts
		if lanes := lanesWithin(worker.ints.take(len(rows)), rows, int32(lo), uint32(hi-lo)); len(lanes) > 0 {
			work(worker, lanes)
		}
	})
}

//go:noinline
func lanesWithin(lanes, rows []int32, lo int32, width uint32) []int32 {
	n := 0
	for i, row := range rows {
		lanes[n] = int32(i)
		n += int(bit(uint32(row-lo) < width))
	}
	return lanes[:n]
}
