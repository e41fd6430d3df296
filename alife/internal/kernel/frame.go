package kernel

import (
	"encoding/binary"
	"math/bits"
)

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
	*f = Frame{N: len(self), self: self, dense: dense}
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

// A mask is a byte for each lane, 1 where a condition holds and else 0.
const ones = 0x0101010101010101

// countMask returns how many lanes hold.
func countMask(mask []uint8) int {
	n := 0
	for ; len(mask) >= 8; mask = mask[8:] {
		n += int(binary.LittleEndian.Uint64(mask) * ones >> 56)
	}
	for _, b := range mask {
		n += int(b)
	}
	return n
}

// sift returns the items whose lane's mask is want, in order. out has room for all.
func sift(out, items []int32, mask []uint8, want uint8) []int32 {
	const collect = 0x0102040810204080 // multiplies bit 0 of each byte into the top byte
	n, flip := 0, uint64(want^1)*0xff
	out, items = out[:len(mask)], items[:len(mask)]
	for len(mask) >= 64 {
		var word uint64
		for i := 56; i >= 0; i -= 8 {
			word = word<<8 | (binary.LittleEndian.Uint64(mask[i:])*collect>>56 ^ flip)
		}
		for chunk := (*[64]int32)(items); word != 0; word &= word - 1 {
			out[n] = chunk[bits.TrailingZeros64(word)&63]
			n++
		}
		mask, items = mask[64:], items[64:]
	}
	for i, b := range mask {
		out[n] = items[i]
		n += int(b ^ want ^ 1)
	}
	return out[:n]
}

// lanes returns the lanes whose mask is want.
func (x *Exec) lanes(mask []uint8, want uint8) []int32 {
	return sift(x.ints.take(len(mask)), x.counting(len(mask)), mask, want)
}

// counting returns 0, 1, … n−1. Unlike span, any thread may call it.
func (x *Exec) counting(n int) []int32 {
	if n <= len(x.iota) {
		return x.iota[:n]
	}
	out := x.ints.take(n)
	for i := range out {
		out[i] = int32(i)
	}
	return out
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

// rows evaluates a reference into fresh scratch.
func (x *Exec) rows(r Ref, f *Frame) ([]int32, bool) { return r.Rows(x, f, x.ints.take(f.N)) }

// test evaluates a condition into fresh scratch.
func (x *Exec) test(c Cond, f *Frame) []uint8 {
	mask := x.bytes.take(f.N)
	c.Test(x, f, mask)
	return mask
}
