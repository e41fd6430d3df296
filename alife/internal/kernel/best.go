package kernel

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
)

// Best is the element of each lane's set with the lowest Score, or None. Ties
// break at random, by the keys of the asker and the element, so the order of
// the set has no bearing.
type Best struct {
	Site
	Set   *Set
	Score Num  // nil makes every element tie
	Race  bool // Score is a weight, and each element's chance is in proportion
}

func (b *Best) Rows(x *Exec, f *Frame, out []int32) ([]int32, bool) {
	defer x.release(x.mark())
	draws := b.draws(x, f, 0)
	scores, ties := filled(x.keys.take(f.N), math.MaxUint64), filled(x.keys.take(f.N), math.MaxUint64)
	state.Fill(out, -1)
	for ch := range b.Set.chunks(x, f, 0) {
		owners := ch.owners
		if owners == nil {
			owners = filled(x.ints.take(ch.N), ch.owner)
		}
		ranks := x.keys.take(ch.N)
		rank(ranks, x.keysOf(b.Set.Realm, ch.rows, ch.rowsDense, ranks), draws, owners)
		switch {
		case b.Score == nil:
			keepFirst(out, ties, owners, ch.rows, ranks)
		case b.Race:
			keepLowest(out, scores, ties, owners, ch.rows, ranks, race(x.floats.take(ch.N), weights(x, b.Score, ch.Frame), ranks))
		default:
			keepLowest(out, scores, ties, owners, ch.rows, ranks, x.eval(b.Score, ch.Frame))
		}
	}
	return out, false
}

// rank draws for each pair of an element's key and its owner's draw.
//
//go:noinline
func rank(out, keys, draws []uint64, owners []int32) {
	keys, owners = keys[:len(out)], owners[:len(out)]
	for j := range out {
		out[j] = keyed.Draw(keys[j], draws[uint32(owners[j])])
	}
}

// race returns times that are exponential at the rates of some weights, and None for a weight of zero.
func race(out, weights []float64, draws []uint64) []float64 {
	for j, w := range weights {
		if out[j] = state.None; w > 0 {
			out[j] = keyed.Exponential(draws[j]) / w
		}
	}
	return out
}

// keepFirst leaves each owner the row of the lowest rank. Like keepLowest it
// has no branch on where a set ends or who wins, since neither can be predicted.
//
//go:noinline
func keepFirst(choices []int32, lowest []uint64, owners, rows []int32, ranks []uint64) {
	lowest, owners, rows = lowest[:len(choices)], owners[:len(ranks)], rows[:len(ranks)]
	for j, rank := range ranks {
		o := uint32(owners[j])
		_, loses := bits.Sub64(lowest[o], rank, 0)
		choices[o], lowest[o] = rows[j]^(rows[j]^choices[o])&-int32(loses), min(lowest[o], rank)
	}
}

// keepLowest leaves each owner the row of the lowest value other than None and, among those, of the lowest rank.
//
//go:noinline
func keepLowest(choices []int32, scores, ties []uint64, owners, rows []int32, ranks []uint64, values []float64) {
	scores, ties, owners, rows, ranks = scores[:len(choices)], ties[:len(choices)], owners[:len(values)], rows[:len(values)], ranks[:len(values)]
	for j, v := range values {
		if math.IsNaN(v) {
			continue
		}
		score := math.Float64bits(v + 0)          // never −0
		score ^= uint64(int64(score)>>63) | 1<<63 // in the order of the numbers
		o := uint32(owners[j])
		_, loses := bits.Sub64(ties[o], ranks[j], 0)
		_, loses = bits.Sub64(scores[o], score, loses)
		choices[o], scores[o], ties[o] = rows[j]^(rows[j]^choices[o])&-int32(loses), min(scores[o], score), ranks[j]^(ranks[j]^ties[o])&-loses
	}
}

func weights(x *Exec, weight Num, f *Frame) []float64 {
	values := x.eval(weight, f)
	for i, w := range values {
		if !(w >= 0 && w <= 1e290) {
			x.fail(f.self[i], fmt.Sprintf("a weight is %v; weights must be finite, and 0 or more", w))
		}
	}
	return values
}
