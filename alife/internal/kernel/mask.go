package kernel

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/picoworld/picoworld/alife/internal/state"
)

// Mask has a bit for each lane, set where a condition holds, and zeros after the last.
type Mask []uint64

func (x *Exec) mask(lanes int) Mask { return x.keys.take((lanes + 63) >> 6) }

// test evaluates a condition into fresh scratch.
func (x *Exec) test(c Cond, f *Frame) Mask {
	m := x.mask(f.N)
	c.Test(x, f, m)
	return m
}

func (m Mask) at(lane int) uint8 { return uint8(m[lane>>6] >> (lane & 63) & 1) }

// trim clears the bits after n lanes.
func (m Mask) trim(n int) { m[len(m)-1] &= math.MaxUint64 >> (-n & 63) }

func (m Mask) fill(n int, holds bool) {
	for i := range m {
		m[i] = -uint64(bit(holds))
	}
	m.trim(n)
}

func (m Mask) invert(n int) {
	for i := range m {
		m[i] = ^m[i]
	}
	m.trim(n)
}

// count returns how many lanes hold.
func (m Mask) count() int {
	n := 0
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

// pack sets the mask from a byte, 0 or 1, for each lane.
func (m Mask) pack(flags []uint8) {
	const collect = 0x0102040810204080 // multiplies bit 0 of each byte into the top byte
	clear(m)
	i := 0
	for ; i < len(flags)-7; i += 8 {
		m[i>>6] |= binary.LittleEndian.Uint64(flags[i:i+8]) * collect >> 56 << (i & 63)
	}
	for ; i < len(flags); i++ {
		m[i>>6] |= uint64(flags[i]) << (i & 63)
	}
}

// chunkOf returns the lanes of one word of a mask.
func chunkOf[T state.Scalar](values []T, word int) []T {
	return values[word<<6 : min(word<<6+64, len(values))]
}

// shiftIn returns 2·word, plus 1 if v < limit: a subtraction and an addition with carry.
func shiftIn(word, v, limit uint64) uint64 {
	_, borrow := bits.Sub64(v, limit, 0)
	word, _ = bits.Add64(word, word, borrow)
	return word
}

// The loops that make a word of a mask shift in eight lanes at a time, the last
// of them first. That leaves only the bytes to reverse, and memory is read in
// the rising order that processors fetch ahead for.

// inLaneOrder returns the word for n lanes taken in eights, then the rest, taken last first.
func inLaneOrder(eights uint64, n int, rest uint64) uint64 {
	return bits.ReverseBytes64(eights<<(-n&63)) | rest<<(n&63)
}

// below sets the lanes whose values, read as unsigned, are below a limit.
func below[T int32 | int64](m Mask, values []T, limit uint64) {
	for i := range m {
		m[i] = wordBelow(chunkOf(values, i), limit)
	}
}

//go:noinline
func wordBelow[T int32 | int64](v []T, limit uint64) uint64 {
	var word, rest uint64
	j := 0
	for ; j < len(v)-7; j += 8 {
		word = shiftIn(shiftIn(shiftIn(shiftIn(word, uint64(v[j+7]), limit), uint64(v[j+6]), limit), uint64(v[j+5]), limit), uint64(v[j+4]), limit)
		word = shiftIn(shiftIn(shiftIn(shiftIn(word, uint64(v[j+3]), limit), uint64(v[j+2]), limit), uint64(v[j+1]), limit), uint64(v[j]), limit)
	}
	for k := len(v) - 1; k >= j; k-- {
		rest = shiftIn(rest, uint64(v[k]), limit)
	}
	return inLaneOrder(word, j, rest)
}

// between sets the lanes whose bits are from lo to below lo + width. The bits
// of positive numbers are in their order.
func between(m Mask, values []float64, lo, width uint64) {
	for i := range m {
		m[i] = wordBetween(chunkOf(values, i), lo, width)
	}
}

//go:noinline
func wordBetween(v []float64, lo, width uint64) uint64 {
	var word, rest uint64
	j := 0
	for ; j < len(v)-7; j += 8 {
		word = shiftIn(shiftIn(word, math.Float64bits(v[j+7])-lo, width), math.Float64bits(v[j+6])-lo, width)
		word = shiftIn(shiftIn(word, math.Float64bits(v[j+5])-lo, width), math.Float64bits(v[j+4])-lo, width)
		word = shiftIn(shiftIn(word, math.Float64bits(v[j+3])-lo, width), math.Float64bits(v[j+2])-lo, width)
		word = shiftIn(shiftIn(word, math.Float64bits(v[j+1])-lo, width), math.Float64bits(v[j])-lo, width)
	}
	for k := len(v) - 1; k >= j; k-- {
		rest = shiftIn(rest, math.Float64bits(v[k])-lo, width)
	}
	return inLaneOrder(word, j, rest)
}
