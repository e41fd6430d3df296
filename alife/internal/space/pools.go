package space

import (
	"cmp"
	"slices"
)

// Pools groups rows by the cell they are in. Building it takes time in
// proportion to the rows, however many cells there are. A pool is sorted by
// key, so what is drawn from it does not depend on the order of rows.
type Pools struct {
	Of    []int32 // by cell: its pool, or the empty pool 0
	Rows  []int32
	pools []pool
	homes []int32
}

type pool struct{ start, size, cell int32 }

// Build groups rows, whose cells and keys are cells[row] and keys[row].
func (p *Pools) Build(g *Grid, rows, cells []int32, keys []uint64) {
	if len(p.Of) != g.Cells() {
		p.Of = make([]int32, g.Cells())
	} else if len(p.Of) < 16*len(p.pools) {
		clear(p.Of)
	} else {
		for _, old := range p.pools {
			p.Of[old.cell] = 0
		}
	}
	p.pools, p.Rows, p.homes = sized(p.pools, len(rows)+1), sized(p.Rows, len(rows)), sized(p.homes, len(rows)+1)
	of, pools, homes := p.Of, p.pools, p.homes[:len(rows)]
	clear(pools)
	last := int32(0)
	for i, row := range rows {
		cell := cells[row]
		home := of[cell]
		fresh := int32(one(home == 0))
		last += fresh
		home |= last & -fresh
		of[cell], homes[i] = home, home
		pools[home].cell = cell
		pools[home].size++
	}
	pools = pools[:last+1]
	end := int32(0)
	for i := range pools {
		end += pools[i].size
		pools[i].start = end
	}
	for i, home := range homes {
		pools[home].start--
		p.Rows[pools[home].start] = rows[i]
	}
	p.pools = pools

	shared, n := p.homes, 0
	for i := range pools {
		shared[n] = int32(i)
		n += one(pools[i].size > 1)
	}
	for _, home := range shared[:n] {
		start, size := p.Span(home)
		sortByKey(p.Rows[start:start+size], keys)
	}
}

// Count returns the number of pools, the empty one included.
func (p *Pools) Count() int { return len(p.pools) }

// Span returns where in Rows a pool lies.
func (p *Pools) Span(pool int32) (start, size int32) { return p.pools[pool].start, p.pools[pool].size }

func sortByKey(rows []int32, keys []uint64) {
	if len(rows) > 6 {
		slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(keys[a], keys[b]) })
		return
	}
	// Keys are random, so a branch on their order would be mispredicted half the time.
	for i := 1; i < len(rows); i++ {
		for j := i; j > 0; j-- {
			a, b := rows[j-1], rows[j]
			swap := (a ^ b) & -int32(one(keys[a] > keys[b]))
			rows[j-1], rows[j] = a^swap, b^swap
		}
	}
}
