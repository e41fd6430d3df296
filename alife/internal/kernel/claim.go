package kernel

import (
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
)

// Claim has the members take turns, in random order, each drawing uniformly
// from what is left of its set. If Pair, a member is itself taken by its turn,
// and has no turn once taken.
type Claim struct {
	Site
	Set    *Set
	Pair   bool
	Result int // a local reference
}

func (c *Claim) Run(x *Exec, sel []int32) {
	spread(x.locals.refs[c.Result], -1, sel, consecutive(sel))
	cellmates, pooled := c.Set.Source.(*Cellmates)
	parts := x.World.Parts(len(sel))
	if parts == 1 || !pooled || c.Pair {
		c.serve(x, sel)
		return
	}
	x.index(&cellmates.Indexing)
	cells, _ := x.rows(cellmates.Cell, x.root(sel, consecutive(sel)))
	x.shareByRow(parts, cells, x.World.Size(state.Ground), func(worker *Exec, lanes []int32) { c.serve(worker, fetch(lanes, sel, lanes)) })
}

func (c *Claim) serve(x *Exec, sel []int32) {
	result, taken := x.locals.refs[c.Result], x.marked(c.Set.Realm)
	cellmates, pooled := c.Set.Source.(*Cellmates)
	var served []int32
	switch {
	case c.Set.Shared:
		served = c.fromList(x, sel, taken)
	case pooled && len(c.Set.Filters) == 0:
		served = c.fromPools(x, sel, cellmates, taken)
	default:
		served = c.fromEach(x, sel, taken)
	}
	for _, row := range served {
		if result[row] >= 0 {
			taken[result[row]] = 0
			if c.Pair {
				taken[row] = 0
			}
		}
	}
}

// take gives a member one of pool that is alive, untaken and not skip. It drops
// from the pool what it finds gone, and returns the pool's new size.
func (c *Claim) take(x *Exec, member, skip int32, pool []int32, bits uint64, taken []uint8) int32 {
	if c.Pair {
		if skip = member; taken[member] != 0 {
			return int32(len(pool))
		}
	}
	for stream := keyed.Stream(bits); len(pool) > 1 || len(pool) == 1 && pool[0] != skip; {
		j := stream.Below(uint64(len(pool)))
		row := pool[j]
		if row == skip {
			continue
		}
		pool[j], pool = pool[len(pool)-1], pool[:len(pool)-1]
		if taken[row] == 0 && (c.Set.Realm != state.Entities || x.World.Dead[row] == 0) {
			c.award(x, member, row, taken)
			break
		}
	}
	return int32(len(pool))
}

func (c *Claim) award(x *Exec, member, row int32, taken []uint8) {
	x.locals.refs[c.Result][member], taken[row] = row, 1
	if c.Pair {
		taken[member] = 1
	}
}

// queue returns the members at the given lanes, and their draws.
func (c *Claim) queue(x *Exec, sel, lanes []int32) ([]int32, []uint64) {
	members := gather(x.ints.take(len(lanes)), sel, lanes, false)
	return members, c.draws(x, x.root(members, false), forOutcome)
}

func (c *Claim) fromList(x *Exec, sel []int32, taken []uint8) []int32 {
	listed := c.Set.listed(x, nil).rows
	pool := x.ints.take(len(listed))
	copy(pool, listed)
	members, draws := c.queue(x, sel, c.shuffled(x, sel, x.counting(len(sel))))
	for i, member := range members {
		pool = pool[:c.take(x, member, -1, pool, draws[i], taken)]
	}
	return members
}

func (c *Claim) fromPools(x *Exec, sel []int32, source *Cellmates, taken []uint8) []int32 {
	f, at := x.root(sel, consecutive(sel)), x.cursors.take()
	source.open(x, f, at)
	if len(at.lanes) == 0 {
		return nil
	}
	var lanes []int32
	if c.Pair {
		lanes = c.shuffled(x, sel, at.lanes)
	} else {
		lanes = c.inOrder(x, sel, at.lanes, state.Entities, at.centres, nil)
	}
	members, pools := fetch(x.ints.take(len(lanes)), sel, lanes), &at.index.pools
	if !c.Pair { // who finds just one needs no draw, and those who share a pool all find as many
		lanes = takeLone(x.locals.refs[c.Result], taken, x.World.Dead, sel, lanes, at)
	}
	if len(lanes) == 0 {
		return members
	}
	choosers, draws := c.queue(x, sel, lanes)
	// A pool is listed on first use, after its first row and its size. A hash
	// table of twice the lanes says where, by the first row.
	where := filled(x.ints.take(2*len(lanes)), -1)
	lists := x.ints.take(2*len(lanes) + pools.Size)[:0]
	for i, lane := range lanes {
		first := at.centres[lane]
		slot := keyed.Below(uint64(first)*0x9e3779b97f4a7c15, uint64(len(where)))
		for where[slot] >= 0 && lists[where[slot]] != first {
			if slot++; slot == uint64(len(where)) {
				slot = 0
			}
		}
		if where[slot] < 0 {
			where[slot] = int32(len(lists))
			lists = pools.Sorted(append(lists, first, 0), first, x.World.Key)
			lists[where[slot]+1] = int32(len(lists)) - where[slot] - 2
		}
		list := lists[where[slot]+1:]
		list[0] = c.take(x, choosers[i], at.skip[lane], list[1:1+list[0]], draws[i], taken)
	}
	return members
}

// takeLone serves, in order, the lanes whose pool is one row, and returns the others.
//
//go:noinline
func takeLone(result []int32, taken, dead []uint8, sel, lanes []int32, at *cursor) []int32 {
	next, n := at.index.pools.Next, 0
	for _, lane := range lanes {
		first := at.centres[uint32(lane)]
		several := uint8(uint32(^next[uint32(first)]) >> 31)
		denied := several | taken[uint32(first)] | dead[uint32(first)] | bit(first == at.skip[uint32(lane)])
		result[uint32(sel[uint32(lane)])] = first | -int32(denied)
		taken[uint32(first)] |= denied ^ 1
		lanes[n] = lane
		n += int(several)
	}
	return lanes[:n]
}

func (c *Claim) fromEach(x *Exec, sel []int32, taken []uint8) []int32 {
	members, draws := c.queue(x, sel, c.shuffled(x, sel, x.counting(len(sel))))
	m := x.mark()
	for first := 0; first < len(members); first += x.batch {
		batch := members[first:min(first+x.batch, len(members))]
		// A lane's pairs may span chunks, so its turn ends when the next lane's begin.
		lane, choice, best := int32(-1), int32(-1), uint64(0)
		settle := func() {
			if choice >= 0 && (!c.Pair || taken[batch[lane]] == 0) {
				c.award(x, batch[lane], choice, taken)
			}
		}
		for ch := range c.Set.chunks(x, x.root(batch, false), 0) {
			keys := x.keysOf(c.Set.Realm, ch.rows, ch.rowsDense, x.keys.take(ch.N))
			for owner, r := range ch.runs {
				if owner != lane {
					settle()
					lane, choice, best = owner, -1, 0
				}
				for j := r.from; j < r.to; j++ {
					row, rank := ch.rows[j], keyed.Join(draws[first+int(lane)], keys[j])
					if rank >= best && taken[row] == 0 && (!c.Pair || row != batch[lane]) {
						choice, best = row, rank
					}
				}
			}
		}
		settle()
		x.release(m)
	}
	return members
}
