package kernel

import (
	"iter"
	"slices"

	"github.com/picoworld/picoworld/alife/internal/state"
)

// Set is, for each lane, the elements of a source that pass the filters. While
// they are being tested or used, the element is in Slot.
type Set struct {
	Source  Source
	Realm   state.Realm // Globe for a range of numbers
	Slot    int
	Filters []Cond
	Shared  bool // it is the same for every lane
	Nests   bool // other sets are listed for its elements
	Cache   int  // where a shared set is listed
}

// Source lists the candidates of a set.
type Source interface {
	// open prepares c for the lanes of f.
	open(x *Exec, f *Frame, c *cursor)
	// fill appends further pairs of a lane and an element to c, in the order of
	// lanes, until there is about a batch of them or no lane is left.
	fill(x *Exec, f *Frame, c *cursor)
}

// cursor is a source's progress through a frame.
type cursor struct {
	lane, at int // the next lane, and how far into its set
	owners   []int32
	cells    []int32
	rows     []int32
	run      []int32 // instead of owners and rows: consecutive elements, of the lane runOwner
	runOwner int32

	centres, skip []int32
	xs, ys, size  []float64
	lanes         []int32
	index         *index
	values        []float64 // of one lane, for Quantile
}

// own gives the rows appended since the last call to a lane.
func (c *cursor) own(lane int) {
	const stride = 8 // filling whole strides, past the end, saves most of a short loop's mispredictions
	n := len(c.owners)
	if cap(c.owners) < len(c.rows)+stride {
		c.owners = slices.Grow(c.owners, len(c.rows)+stride-n)
	}
	l := int32(lane)
	for owners := c.owners[:cap(c.owners)]; ; n += stride {
		to := (*[stride]int32)(owners[n:]) // assigning an array would stall on reading back its elements
		if to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7] = l, l, l, l, l, l, l, l; n+stride >= len(c.rows) {
			break
		}
	}
	c.owners = c.owners[:len(c.rows)]
}

// chunk is some pairs of a lane and an element.
type chunk struct {
	*Frame         // a lane for each pair, with the element in the set's slot
	owners []int32 // each pair's lane in the frame that asked; nil if all are owner's
	owner  int32
}

// runs yields each asking lane in a chunk, with the range of its pairs.
func (c chunk) runs(yield func(owner int32, r pairs) bool) {
	if c.owners == nil {
		yield(c.owner, pairs{0, c.N})
		return
	}
	for from := 0; from < c.N; {
		to := from + 1
		for to < c.N && c.owners[to] == c.owners[from] {
			to++
		}
		if !yield(c.owners[from], pairs{from, to}) {
			return
		}
		from = to
	}
}

// tally adds to each lane's count its pairs in a chunk: all, or those that a mask holds for.
func tally(counts []int32, c chunk, m Mask) {
	switch {
	case c.owners == nil && m == nil:
		counts[c.owner] += int32(c.N)
	case c.owners == nil:
		counts[c.owner] += int32(m.count())
	case m == nil:
		for _, owner := range c.owners {
			counts[owner]++
		}
	default:
		for j, owner := range c.owners {
			counts[owner] += int32(m.at(j))
		}
	}
}

type pairs struct{ from, to int }

// chunks yields the set's pairs for f, in the order of lanes, testing all but
// the last `untested` filters. Scratch taken for a chunk lasts until the next.
func (s *Set) chunks(x *Exec, f *Frame, untested int) iter.Seq[chunk] {
	return func(yield func(chunk) bool) { s.walk(x, f, s.Filters[:len(s.Filters)-untested], yield) }
}

func (s *Set) walk(x *Exec, f *Frame, filters []Cond, yield func(chunk) bool) {
	defer x.release(x.mark())
	c := x.cursors.take()
	c.lane, c.at = 0, 0
	meter, f := s.metered(x, f)
	s.Source.open(x, f, c)
	counts := meter.counts != nil && !meter.ahead(x, s.Source, c)
	for m := x.mark(); c.lane < f.N; x.release(m) {
		c.owners, c.rows, c.run = c.owners[:0], c.rows[:0], nil
		s.Source.fill(x, f, c)
		ch := chunk{owners: c.owners}
		switch {
		case c.run != nil:
			ch = chunk{owner: c.runOwner, Frame: s.runFrame(x, f, c)}
		case len(c.rows) > 0:
			ch.Frame = x.within(f, c.owners)
			ch.slot, ch.rows = s.Slot, c.rows
		default:
			continue
		}
		if counts {
			meter.count(x, ch)
		}
		ch = s.narrow(x, ch, filters)
		if ch.Frame != nil && !yield(ch) {
			return
		}
	}
}

// narrow keeps the pairs of a chunk that are alive and pass some filters.
func (s *Set) narrow(x *Exec, ch chunk, filters []Cond) chunk {
	if s.Realm == state.Entities && len(x.World.Fallen) > 0 {
		ch = ch.keep(x, x.alive(ch.rows, ch.rowsDense))
	}
	for _, filter := range filters {
		if ch.Frame != nil {
			ch = ch.keep(x, x.test(filter, ch.Frame))
		}
	}
	return ch
}

func (s *Set) runFrame(x *Exec, f *Frame, c *cursor) *Frame {
	g, n := x.frames.take(), len(c.run)
	*g = Frame{N: n, parent: f, slot: s.Slot, rows: c.run, rowsDense: true}
	if f.self[c.runOwner] < 0 && f.parent == nil && f.slot == 0 {
		g.self = x.nobodies(n) // a shared set: nothing outside it is read
	} else {
		g.self, g.up = filled(x.ints.take(n), f.self[c.runOwner]), filled(x.ints.take(n), c.runOwner)
	}
	return g
}

// nobodies returns n lanes without a member.
func (x *Exec) nobodies(n int) []int32 {
	if len(x.absent) < n {
		x.absent = filled(make([]int32, n), -1)
	}
	return x.absent[:n]
}

// keep returns the pairs that hold. Its Frame is nil if there are none.
func (c chunk) keep(x *Exec, mask Mask) chunk {
	lanes := x.lanes(mask, c.N)
	g := x.subset(c.Frame, lanes)
	if g == nil || g == c.Frame {
		return chunk{g, c.owners, c.owner}
	}
	g.slot, g.rows = c.slot, gather(x.ints.take(g.N), c.rows, lanes, false)
	if c.owners != nil {
		c.owners = gather(x.ints.take(g.N), c.owners, lanes, false)
	}
	return chunk{g, c.owners, c.owner}
}

// list is a shared set written out, for one statement.
type list struct {
	epoch   uint64
	rows    []int32
	weights []float64 // cumulative
}

// listed returns a shared set's elements, with the running total of weight if
// that is not nil.
func (s *Set) listed(x *Exec, weight Num) list {
	for len(x.lists) <= s.Cache {
		x.lists = append(x.lists, list{})
	}
	l := x.lists[s.Cache]
	if l.epoch == x.epoch {
		return l
	}
	defer x.release(x.mark())
	l = list{x.epoch, l.rows[:0], l.weights[:0]}
	total := 0.0
	for ch := range s.chunks(x, x.root(nobody, false), 0) {
		l.rows = append(l.rows, ch.rows...)
		if weight != nil {
			for _, w := range weights(x, weight, ch.Frame) {
				total += w
				l.weights = append(l.weights, total)
			}
		}
	}
	x.lists[s.Cache] = l
	return l
}

// maxListed bounds the elements that one statement may write out for all its
// members together.
const maxListed = 200_000_000

// kept is sets written out by row, in a rule's local.
type kept struct {
	from, to []int32
	rows     []int32
	values   []float64 // in place of rows, after a Capture
	counted  int64     // by the world's Meter
}

// Keep stores a set in a local, as it is now.
type Keep struct {
	Local int
	Set   *Set
}

func (k *Keep) Run(x *Exec, sel []int32) {
	into := &x.locals.sets[k.Local]
	if k.Set.Shared {
		dense := consecutive(sel)
		spread(into.from, int32(len(into.rows)), sel, dense)
		into.add(x, k.Set.listed(x, nil).rows)
		spread(into.to, int32(len(into.rows)), sel, dense)
		return
	}
	x.each(sel, k, nil, false)
}

func (k *Keep) do(x *Exec, f *Frame, _ int, _ *Turn) {
	into := &x.locals.sets[k.Local]
	from, to := k.Set.write(x, f, into)
	scatter(into.from, from, f.self, f.dense)
	scatter(into.to, to, f.self, f.dense)
}

// write appends each lane's set to into.rows, and returns where each lies.
func (s *Set) write(x *Exec, f *Frame, into *kept) (from, to []int32) {
	from, to = x.ints.take(f.N), filled(x.ints.take(f.N), 0)
	end := int32(len(into.rows))
	for ch := range s.chunks(x, f, 0) {
		into.add(x, ch.rows)
		tally(to, ch, nil)
	}
	for i, n := range to {
		from[i], to[i] = end, end+n
		end += n
	}
	return from, to
}

func (k *kept) add(x *Exec, rows []int32) {
	k.mayList(x, len(k.rows)+len(rows), 4)
	k.rows = append(k.rows, rows...)
}

// mayList comes before k grows to so many elements of some size.
func (k *kept) mayList(x *Exec, elements, size int) {
	if elements > maxListed {
		x.fail(-1, "these sets together pass the limit of 200 million elements; use a smaller radius, or len, sum or pick on the set itself")
	}
	x.World.Cover(&k.counted, elements, size*5/2) // a list is copied as it grows
}
