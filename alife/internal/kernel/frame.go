package kernel

// Frame is the lanes that an expression is evaluated for, at least one. A lane
// is a member running the rule, together with an element of each set that the
// expression is inside. Those are held in numbered slots; slot 0 is the member.
type Frame struct {
	N     int
	self  []int32
	dense bool // self is consecutive

	parent *Frame
	up     []int32 // each lane's lane in parent; nil if the same

	slot      int // the one this frame adds, or 0
	rows      []int32
	rowsDense bool
	nums      []float64
}

func (x *Exec) root(self []int32, dense bool) *Frame {
	f := x.frames.take()
	f.N, f.self, f.dense, f.parent, f.slot = len(self), self, dense, nil, 0 // the rest is never read
	return f
}

// nobody is the member of a frame in which no member is needed.
var nobody = []int32{-1}

// within returns a frame with the given lanes of f, which may repeat.
func (x *Exec) within(f *Frame, lanes []int32) *Frame {
	g := x.frames.take()
	*g = Frame{N: len(lanes), self: gather(x.ints.take(len(lanes)), f.self, lanes, false), parent: f, up: lanes}
	return g
}

// beside returns a frame with the lanes of f, ready for another slot.
func (x *Exec) beside(f *Frame, slot int) *Frame {
	g := x.frames.take()
	*g = Frame{N: f.N, self: f.self, dense: f.dense, parent: f, slot: slot}
	return g
}

// rowsAt returns the rows in a slot, and whether they are consecutive.
func (f *Frame) rowsAt(x *Exec, slot int, out []int32) ([]int32, bool) {
	switch {
	case slot == 0:
		return f.self, f.dense
	case slot == f.slot:
		return f.rows, f.rowsDense
	case f.up == nil:
		return f.parent.rowsAt(x, slot, out)
	}
	rows, _ := f.parent.rowsAt(x, slot, x.ints.take(f.parent.N))
	return gather(out, rows, f.up, false), false
}

func (f *Frame) numsAt(x *Exec, slot int, out []float64) []float64 {
	switch {
	case slot == f.slot:
		return f.nums
	case f.up == nil:
		return f.parent.numsAt(x, slot, out)
	}
	return gather(out, f.parent.numsAt(x, slot, x.floats.take(f.parent.N)), f.up, false)
}

// counting returns 0, 1, … n−1. Unlike span, any thread may call it.
func (x *Exec) counting(n int) []int32 {
	if !x.World.Busy() {
		return x.span(0, n)
	}
	for len(x.numbers) < n {
		x.numbers = append(x.numbers, int32(len(x.numbers)))
	}
	return x.numbers[:n:n]
}

// subset returns a frame of the given distinct lanes of f: nil if there are
// none, and f itself if they are all.
func (x *Exec) subset(f *Frame, lanes []int32) *Frame {
	switch len(lanes) {
	case 0:
		return nil
	case f.N:
		return f
	}
	return x.within(f, lanes)
}

// eval evaluates a number into fresh scratch.
func (x *Exec) eval(n Num, f *Frame) []float64 { return n.Eval(x, f, x.floats.take(f.N)) }

// rows evaluates a reference, into fresh scratch if it needs any.
func (x *Exec) rows(r Ref, f *Frame) ([]int32, bool) {
	if isMember(r) {
		return f.self, f.dense
	}
	return r.Rows(x, f, x.ints.take(f.N))
}
