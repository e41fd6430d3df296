package kernel

import (
	"encoding/binary"
	"math"
	"math/bits"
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

// places lists, for each byte, its set bits, and how many they are.
var places = func() (table [256]struct {
	at [8]uint8
	n  int
},
) {
	for b := range table {
		for i := range uint8(8) {
			table[b].at[table[b].n] = i
			table[b].n += b >> i & 1
		}
	}
	return table
}()

// sift returns the items whose lanes hold, in order. out has room for all the items.
//
//go:noinline
func (m Mask) sift(out, items []int32) []int32 {
	n := 0
	for i, word := range m {
		chunk := items[i<<6:]
		// Eight at a time has no branch to mispredict, and wins once a sixth of the lanes hold.
		if bits.OnesCount64(word) > 10 {
			for ; len(chunk) >= 8 && word != 0; chunk, word = chunk[8:], word>>8 {
				p, from, to := &places[uint8(word)], (*[8]int32)(chunk), (*[8]int32)(out[n:n+8])
				to[0], to[1], to[2], to[3] = from[p.at[0]&7], from[p.at[1]&7], from[p.at[2]&7], from[p.at[3]&7]
				to[4], to[5], to[6], to[7] = from[p.at[4]&7], from[p.at[5]&7], from[p.at[6]&7], from[p.at[7]&7]
				n += p.n
			}
		}
		for ; word != 0; word &= word - 1 {
			out[n] = chunk[lowestBit[(word&-word)*deBruijn>>58]]
			n++
		}
	}
	return out[:n]
}

// lowestBit finds a word's one set bit from its product with deBruijn. The
// instruction for that, in the baseline amd64 set, is slow on AMD processors.
var lowestBit = func() (table [64]uint8) {
	for i := range uint8(64) {
		table[uint64(deBruijn)<<i>>58] = i
	}
	return table
}()

const deBruijn = 0x03f79d71b4cb0a89

// lanes returns the lanes that hold, out of n.
func (x *Exec) lanes(m Mask, n int) []int32 { return m.sift(x.ints.take(n), x.counting(n)) }

// chunkOf returns the lanes of one word of a mask.
func chunkOf[T int32 | int64 | uint64 | float64](values []T, word int) []T {
	return values[word<<6 : min(word<<6+64, len(values))]
}

// between sets the lanes whose values are from lo to below lo + width.
func between[T int32 | int64 | uint64](m Mask, values []T, lo, width uint64) {
	for i := range m {
		m[i] = wordBetween(chunkOf(values, i), lo, width)
	}
}

// wordBetween takes four values at a time: with eight, the compiler runs out of registers.
//
//go:noinline
func wordBetween[T int32 | int64 | uint64](v []T, lo, width uint64) (word uint64) {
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
	for i := range m {
		m[i] = wordBetweenBits(chunkOf(values, i), lo, width)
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
