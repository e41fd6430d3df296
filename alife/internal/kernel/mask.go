package kernel

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Mask has a bit for each lane, set where a condition holds. It is padded with
// zeros to a whole number of 64-bit words.
type Mask []uint8

// mask returns a mask for n lanes, of which only the padding is set.
func (x *Exec) mask(n int) Mask {
	m := x.bytes.take((n + 63) / 64 * 8)
	binary.LittleEndian.PutUint64(m[len(m)-8:], 0)
	return m
}

// test evaluates a condition into fresh scratch.
func (x *Exec) test(c Cond, f *Frame) Mask {
	m := x.mask(f.N)
	c.Test(x, f, m)
	return m
}

func (m Mask) at(lane int) uint8 { return m[lane>>3] >> (lane & 7) & 1 }

func (m Mask) word(i int) uint64 { return binary.LittleEndian.Uint64(m[i:]) }

func (m Mask) setWord(i int, word uint64) { binary.LittleEndian.PutUint64(m[i:], word) }

// trim clears the padding after n lanes.
func (m Mask) trim(n int) {
	last := len(m) - 8
	m.setWord(last, m.word(last)&(math.MaxUint64>>(-n&63)))
}

func (m Mask) fill(n int, holds bool) {
	for i := 0; i < len(m); i += 8 {
		m.setWord(i, -uint64(bit(holds)))
	}
	m.trim(n)
}

func (m Mask) invert(n int) {
	for i := 0; i < len(m); i += 8 {
		m.setWord(i, ^m.word(i))
	}
	m.trim(n)
}

// count returns how many lanes hold.
func (m Mask) count() int {
	n := 0
	for i := 0; i < len(m); i += 8 {
		n += bits.OnesCount64(m.word(i))
	}
	return n
}

// pack sets the mask from a byte, 0 or 1, for each lane.
func (m Mask) pack(flags []uint8) {
	const collect = 0x0102040810204080 // multiplies bit 0 of each byte into the top byte
	whole := len(flags) / 8
	for i := range m[:whole] {
		m[i] = uint8(binary.LittleEndian.Uint64(flags[i*8:]) * collect >> 56)
	}
	if rest := flags[whole*8:]; len(rest) > 0 {
		var last uint8
		for i, flag := range rest {
			last |= flag << i
		}
		m[whole] = last
	}
}

// sift returns the items, which are in rising order, whose lanes hold. out has room for them.
//
//go:noinline
func (m Mask) sift(out, items []int32) []int32 {
	n := 0
	if consecutive(items) {
		for i, first := 0, items[0]; i < len(m); i, first = i+8, first+64 {
			for word := m.word(i); word != 0; word &= word - 1 {
				out[n] = first + int32(bits.TrailingZeros64(word))
				n++
			}
		}
		return out[:n]
	}
	for i := 0; i < len(m); i += 8 {
		chunk := items[i*8:]
		for word := m.word(i); word != 0; word &= word - 1 {
			out[n] = chunk[bits.TrailingZeros64(word)]
			n++
		}
	}
	return out[:n]
}

// lanes returns the lanes that hold, out of n.
func (x *Exec) lanes(m Mask, n int) []int32 { return m.sift(x.ints.take(n), x.counting(n)) }

// between sets the lanes whose values are from lo to below lo + width.
func between[T int64 | uint64](m Mask, values []T, lo, width uint64) {
	for i := 0; i < len(m); i += 8 {
		m.setWord(i, wordBetween(values[i*8:min(i*8+64, len(values))], lo, width))
	}
}

// wordBetween takes four values at a time: with eight, the compiler runs out of registers.
//
//go:noinline
func wordBetween[T int64 | uint64](v []T, lo, width uint64) (word uint64) {
	j := 0
	for ; j < len(v)-3; j += 4 {
		word = shiftIn(shiftIn(word, uint64(v[j])-lo, width), uint64(v[j+1])-lo, width)
		word = shiftIn(shiftIn(word, uint64(v[j+2])-lo, width), uint64(v[j+3])-lo, width)
	}
	for _, rest := range v[j:] {
		word = shiftIn(word, uint64(rest)-lo, width)
	}
	return bits.Reverse64(word << (-len(v) & 63))
}

// shiftIn returns 2·word, plus 1 if v < limit: a subtraction and an addition with carry.
func shiftIn(word, v, limit uint64) uint64 {
	_, borrow := bits.Sub64(v, limit, 0)
	word, _ = bits.Add64(word, word, borrow)
	return word
}

// betweenBits is between, for the bits of floats. Those of positive ones are in their order.
func betweenBits(m Mask, values []float64, lo, width uint64) {
	for i := 0; i < len(m); i += 8 {
		m.setWord(i, wordBetweenBits(values[i*8:min(i*8+64, len(values))], lo, width))
	}
}

//go:noinline
func wordBetweenBits(v []float64, lo, width uint64) (word uint64) {
	j := 0
	for ; j < len(v)-3; j += 4 {
		word = shiftIn(shiftIn(word, math.Float64bits(v[j])-lo, width), math.Float64bits(v[j+1])-lo, width)
		word = shiftIn(shiftIn(word, math.Float64bits(v[j+2])-lo, width), math.Float64bits(v[j+3])-lo, width)
	}
	for _, rest := range v[j:] {
		word = shiftIn(word, math.Float64bits(rest)-lo, width)
	}
	return bits.Reverse64(word << (-len(v) & 63))
}
