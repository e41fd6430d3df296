package kernel

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/picoworld/picoworld/alife/internal/space"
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
	scores, ties := filled(x.floats.take(f.N), math.Inf(1)), filled(x.keys.take(f.N), math.MaxUint64)
	state.Fill(out, -1)
	for ch := range b.Set.chunks(x, f, 0) {
		keys := x.keysOf(b.Set.Realm, ch.rows, ch.rowsDense, x.keys.take(ch.N))
		var values []float64
		switch {
		case b.Race:
			values = weights(x, b.Score, ch.Frame)
		case b.Score != nil:
			values = x.eval(b.Score, ch.Frame)
		}
		for lane, r := range ch.runs {
			if values == nil {
				ties[lane], out[lane] = lowestRank(draws[lane], ties[lane], out[lane], keys[r.from:r.to], ch.rows[r.from:r.to])
				continue
			}
			best, bestTie, choice := scores[lane], ties[lane], out[lane]
			for j := r.from; j < r.to; j++ {
				score := values[j]
				if b.Race && score > 0 {
					score = keyed.Exponential(keyed.Draw(keys[j], draws[lane])) / score
				} else if b.Race {
					continue
				}
				if score <= best {
					if tie := keyed.Draw(keys[j], draws[lane]); score < best || tie <= bestTie {
						best, bestTie, choice = score, tie, ch.rows[j]
					}
				}
			}
			scores[lane], ties[lane], out[lane] = best, bestTie, choice
		}
	}
	return out, false
}

// lowestRank returns the lowest of best and the ranks of some keys under a draw, and its row.
//
//go:noinline
func lowestRank(bits, best uint64, choice int32, keys []uint64, rows []int32) (uint64, int32) {
	for j, row := range rows[:len(keys)] {
		rank := keyed.Draw(keys[j], bits)
		if rank <= best {
			choice = row
		}
		best = min(best, rank)
	}
	return best, choice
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

// PickShared draws from a set that is the same for every lane, in proportion
// to a Weight that is too, or uniformly if that is nil.
type PickShared struct {
	Site
	Set    *Set
	Weight Num
}

func (p *PickShared) Rows(x *Exec, f *Frame, out []int32) ([]int32, bool) {
	defer x.release(x.mark())
	draws := p.draws(x, f, 0)
	if every, ok := p.Set.Source.(*Every); ok && p.Weight == nil && len(p.Set.Filters) == 0 {
		if all, dead := every.size(x); dead < all-all/8 {
			return pickLiving(x, every, all, draws, out), false
		}
	}
	l := p.Set.listed(x, p.Weight)
	n := len(l.rows)
	for i, bits := range draws {
		switch {
		case n == 0, p.Weight != nil && l.weights[n-1] == 0:
			out[i] = -1
		case p.Weight == nil:
			out[i] = l.rows[keyed.Below(bits, uint64(n))]
		default:
			at := keyed.Unit(bits) * l.weights[n-1]
			out[i] = l.rows[sort.Search(n-1, func(j int) bool { return l.weights[j] > at })]
		}
	}
	return out, false
}

// pickLiving draws rows until it finds a living one, without listing the set.
func pickLiving(x *Exec, every *Every, all int, draws []uint64, out []int32) []int32 {
	for i, bits := range draws {
		for stream := keyed.Stream(bits); ; {
			out[i], _ = every.locate(x, int(stream.Below(uint64(all))))
			if every.Realm != state.Entities || x.World.Dead[out[i]] == 0 {
				break
			}
		}
	}
	return out
}

// PickCellmate draws uniformly from an unfiltered set of Cellmates, in a time
// that does not grow with the crowd.
type PickCellmate struct {
	Site
	Set *Set
}

func (p *PickCellmate) Rows(x *Exec, f *Frame, out []int32) ([]int32, bool) {
	source := p.Set.Source.(*Cellmates)
	defer x.release(x.mark())
	c := x.cursors.take()
	source.open(x, f, c)
	w, pools, draws := x.World, &c.index.pools, p.draws(x, f, 0)
	var crowds map[int32][]int32
	state.Fill(out, -1)
	for _, lane := range c.lanes {
		if out[lane] = bestOfFew(draws[lane], c.centres[lane], c.skip[lane], w, pools); out[lane] != tooMany {
			continue
		}
		if crowds == nil {
			crowds = map[int32][]int32{}
		}
		first := c.centres[lane]
		if _, listed := crowds[first]; !listed {
			crowds[first] = slices.DeleteFunc(pools.Sorted(nil, first, w.Key), func(row int32) bool { return w.Dead[row] != 0 })
		}
		out[lane] = oneOf(crowds[first], c.skip[lane], draws[lane])
	}
	return out, false
}

// oneOf draws one of some rows other than skip, or −1.
func oneOf(rows []int32, skip int32, bits uint64) int32 {
	for stream := keyed.Stream(bits); len(rows) > 1 || len(rows) == 1 && rows[0] != skip; {
		if row := rows[stream.Below(uint64(len(rows)))]; row != skip {
			return row
		}
	}
	return -1
}

const tooMany = -2

// bestOfFew returns the living row of a pool, other than skip, that ranks
// highest under a draw; or tooMany if the pool is too large to search.
//
//go:noinline
func bestOfFew(bits uint64, row, skip int32, w *state.World, pools *space.Pools) int32 {
	const few = 16
	choice, best := int32(-1), uint64(0)
	for range few {
		rank := keyed.Draw(w.Key[row], bits) & (uint64(bit(row == skip)|w.Dead[row]) - 1)
		if rank > best {
			choice = row
		}
		if best, row = max(best, rank), pools.Next[row]; row < 0 {
			return choice
		}
	}
	return tooMany
}
