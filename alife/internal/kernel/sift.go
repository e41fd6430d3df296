package kernel

import "math/bits"

// spare is the room that sifting needs beyond what it keeps, as it writes eight at a time.
const spare = 8

// places lists, for each byte, its set bits and how many they are.
var places = func() (table [256]struct {
	pairs [4]uint64 // two to a word
	at    [8]uint8
	n     int
	_     [2]uint64 // to a power of two, which is quicker to index
},
) {
	for b := range table {
		for p, rest := &table[b], uint8(b); rest != 0; rest &= rest - 1 {
			p.at[p.n] = uint8(bits.TrailingZeros8(rest))
			p.pairs[p.n/2] |= uint64(p.at[p.n]) << (p.n % 2 * 32)
			p.n++
		}
	}
	return table
}()

// lowestBit finds a word's one set bit from its product with deBruijn. The
// instruction for that, in the baseline amd64 set, is slow on AMD processors.
var lowestBit = func() (table [64]uint8) {
	for i := range uint8(64) {
		table[uint64(deBruijn)<<i>>58] = i
	}
	return table
}()

const deBruijn = 0x03f79d71b4cb0a89

func lowest(word uint64) int { return int(lowestBit[(word&-word)*deBruijn>>58]) }

// lanes returns the lanes that hold, out of n.
func (x *Exec) lanes(m Mask, n int) []int32 { return x.sift(m, m.count(), x.counting(n), true) }

// sift returns, in order, the items whose lanes hold, of which there are held.
// Dense items are consecutive numbers.
func (x *Exec) sift(m Mask, held int, items []int32, dense bool) []int32 {
	if held == len(items) || held == 0 {
		return items[:held]
	}
	out := x.ints.take(held + spare)
	switch {
	case 8*held < len(items): // going by bytes has no branch to mispredict, and wins once an eighth of the lanes hold
		siftFew(out, items, m)
	case dense:
		siftDense(out, m, uint64(items[0])*(1<<32+1))
	default:
		siftMany(out, items, m)
	}
	return out[:held]
}

//go:noinline
func siftFew(out, items []int32, m Mask) {
	n := 0
	for i, word := range m {
		for ; word != 0; word &= word - 1 {
			out[n] = items[i<<6+lowest(word)]
			n++
		}
	}
}

// siftDense takes the first item in both halves of a word.
//
//go:noinline
func siftDense(out []int32, m Mask, first uint64) {
	table, eight := &places, uint64(8<<32+8)
	for _, word := range m {
		for base := first; word != 0; word, base = word>>8, base+eight {
			p, to := &table[uint8(word)], (*[spare]int32)(out)
			a, b, c, d := p.pairs[0]+base, p.pairs[1]+base, p.pairs[2]+base, p.pairs[3]+base
			to[0], to[1], to[2], to[3] = int32(a), int32(a>>32), int32(b), int32(b>>32)
			to[4], to[5], to[6], to[7] = int32(c), int32(c>>32), int32(d), int32(d>>32)
			out = out[p.n:]
		}
		first += 8 * eight
	}
}

//go:noinline
func siftMany(out, items []int32, m Mask) {
	var word uint64
	i := 0
	for ; i < len(items)-7; i, word = i+8, word>>8 {
		if i&63 == 0 {
			word = m[i>>6]
		}
		p, from, to := &places[uint8(word)], (*[8]int32)(items[i:i+8]), (*[spare]int32)(out)
		to[0], to[1], to[2], to[3] = from[p.at[0]&7], from[p.at[1]&7], from[p.at[2]&7], from[p.at[3]&7]
		to[4], to[5], to[6], to[7] = from[p.at[4]&7], from[p.at[5]&7], from[p.at[6]&7], from[p.at[7]&7]
		out = out[p.n:]
	}
	for ; i < len(items); i++ {
		out[0] = items[i]
		out = out[m.at(i):]
	}
}
