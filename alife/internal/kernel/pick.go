package kernel

import (
	"slices"
	"sort"

	"github.com/picoworld/picoworld/alife/internal/space"
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
)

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
	w, pools := x.World, &c.index.pools
	state.Fill(out, -1)
	lanes := soleChoices(out, c.lanes, c.centres, c.skip, pools.Next, w.Dead)
	if len(lanes) == 0 {
		return out, false
	}
	var crowds map[int32][]int32
	for i, bits := range p.draws(x, x.subset(f, lanes), 0) {
		lane := lanes[i]
		if out[lane] = bestOfFew(bits, c.centres[lane], c.skip[lane], w, pools); out[lane] != tooMany {
			continue
		}
		if crowds == nil {
			crowds = map[int32][]int32{}
		}
		first := c.centres[lane]
		if _, listed := crowds[first]; !listed {
			crowds[first] = slices.DeleteFunc(pools.Sorted(nil, first, w.Key), func(row int32) bool { return w.Dead[row] != 0 })
		}
		out[lane] = oneOf(crowds[first], c.skip[lane], bits)
	}
	return out, false
}

// soleChoices serves the lanes whose pool is the asker and one other, and returns the rest.
//
//go:noinline
func soleChoices(out, lanes, firsts, askers, next []int32, dead []uint8) []int32 {
	n := 0
	for _, lane := range lanes {
		first, asker := firsts[uint32(lane)], askers[uint32(lane)]
		second := next[uint32(first)]
		second ^= (second ^ first) & (second >> 31) // first again, if it is alone
		sole := bit(next[uint32(second)] < 0) & (bit(first == asker) ^ bit(second == asker))
		other := (first ^ second ^ asker) & -int32(sole)
		out[uint32(lane)], lanes[n] = other|-int32(dead[uint32(other)]), lane
		n += int(sole ^ 1)
	}
	return lanes[:n]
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
