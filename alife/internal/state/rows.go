package state

import (
	"fmt"

	"github.com/picoworld/picoworld/genome"
)

// A world may hold at most MaxEntities entities and MaxBytes of their columns.
const (
	MaxEntities = 25_000_000
	MaxBytes    = 4 << 30
)

// column is any one column of entities, for moving whole rows about.
type column interface {
	move(from, to []int32)
	relay(capacity int32, blocks []block)
}

// block is a run of rows and where it goes.
type block struct{ from, to, size int32 }

type typed[T Scalar] struct{ values *[]T }

func (c typed[T]) move(from, to []int32) {
	values := *c.values
	to = to[:len(from)]
	for i, row := range from {
		values[to[i]] = values[row]
	}
}

func (c typed[T]) relay(capacity int32, blocks []block) {
	fresh := make([]T, capacity)
	for _, b := range blocks {
		copy(fresh[b.to:], (*c.values)[b.from:b.from+b.size])
	}
	*c.values = fresh
}

func (w *World) listColumns() {
	w.columns = []column{
		typed[int64]{&w.ID}, typed[uint64]{&w.Key}, typed[uint8]{&w.Type}, typed[uint8]{&w.Dead},
		typed[int32]{&w.Cell}, typed[int32]{&w.Generation},
	}
	t := &w.Tables[Entities]
	for i := range t.Nums {
		w.columns = append(w.columns, typed[float64]{&t.Nums[i]})
	}
	for i := range t.Held {
		w.columns = append(w.columns, typed[int64]{&t.Held[i]})
	}
	for i, used := range w.Genes {
		if used {
			w.columns = append(w.columns, typed[*genome.Genotype]{&w.Genotype[i]})
		}
	}
	if w.Bonds {
		w.columns = append(w.columns, typed[*Bonds]{&w.Bond})
	}
}

// Limit returns how many entities this world may hold.
func (w *World) Limit() int { return min(MaxEntities, MaxBytes/(8*len(w.columns))) }

// roomy returns a capacity for n rows. Large tables grow by less, to waste less.
func roomy(n int32) int32 { return n + max(n/8, min(n/2, 1<<16)) + 16 }

// Extend adds n living rows to the nursery, holding nothing and with blank
// attributes, and returns the first. The caller sets their id, key, type, cell
// and generation. Every column of entities may move.
func (w *World) Extend(n int) (first int32, err error) {
	if w.Population()+int(w.Rows-w.Nursery)+n > w.Limit() {
		return 0, fmt.Errorf("the population would pass the limit of %d entities; give it something that limits births", w.Limit())
	}
	first = w.Rows
	w.Rows += int32(n)
	if w.Rows > w.capacity {
		w.relay(w.Nursery+roomy(w.Rows-w.Nursery), []block{{0, 0, first}})
	}
	clear(w.Dead[first:w.Rows])
	t := &w.Tables[Entities]
	for i, values := range t.Nums {
		Fill(values[first:w.Rows], w.Columns[Entities][i].Blank)
	}
	for _, held := range t.Held {
		clear(held[first:w.Rows])
	}
	for i, used := range w.Genes {
		if used {
			clear(w.Genotype[i][first:w.Rows])
		}
	}
	if w.Bonds {
		clear(w.Bond[first:w.Rows])
	}
	return first, nil
}

func (w *World) relay(capacity int32, blocks []block) {
	w.capacity = capacity
	for _, c := range w.columns {
		c.relay(capacity, blocks)
	}
}

// Copy makes each row of to the same as the matching row of from, in order.
func (w *World) Copy(from, to []int32) {
	for _, c := range w.columns {
		c.move(from, to)
	}
	if w.ByID {
		for _, row := range to {
			w.RowOf[w.ID[row]] = row
		}
	}
}

// Fell takes a living row out of the world; it stays readable until Settle.
func (w *World) Fell(row int32) {
	w.Dead[row] = 1
	w.Fallen = append(w.Fallen, row)
	if row < w.Nursery {
		w.Herds[w.Type[row]].Fallen++
	}
}

// moves is Settle's scratch.
type moves struct {
	from, to []int32
	holes    [][]int32 // by type
	newborn  [][]int32 // by type, counted from the nursery's start
}

// Settle ends a rule: the newborn join their herds, in the rows of the dead
// where there are any, and the rows left empty are filled from the herd's end.
func (w *World) Settle() {
	if len(w.Fallen) == 0 && w.Rows == w.Nursery {
		return
	}
	m := &w.moves
	if m.holes == nil {
		m.holes, m.newborn = make([][]int32, len(w.Herds)), make([][]int32, len(w.Herds))
	}
	for _, row := range w.Fallen {
		if w.ByID && w.Find(w.ID[row]) == row {
			w.forget(row)
		}
		if t := w.Type[row]; row < w.Nursery {
			m.holes[t] = append(m.holes[t], row-w.Herds[t].Start)
		}
	}
	for row := w.Nursery; row < w.Rows; row++ {
		if t := w.Type[row]; w.Dead[row] == 0 {
			m.newborn[t] = append(m.newborn[t], row-w.Nursery)
		}
	}
	w.makeRoom()
	m.from, m.to = m.from[:0], m.to[:0]
	for t := range w.Herds {
		if len(m.holes[t])+len(m.newborn[t]) > 0 {
			w.planMoves(&w.Herds[t], m.holes[t], m.newborn[t])
			m.holes[t], m.newborn[t] = m.holes[t][:0], m.newborn[t][:0]
		}
	}
	w.Copy(m.from, m.to)
	w.Rows, w.Fallen = w.Nursery, w.Fallen[:0]
}

// planMoves lists the moves that settle one herd. No row is both read and written.
func (w *World) planMoves(h *Herd, holes, newborn []int32) {
	m := &w.moves
	size := h.Size + int32(len(newborn)-len(holes))
	for _, hole := range holes {
		if hole < size {
			m.to = append(m.to, h.Start+hole)
		}
	}
	for row := h.Size; row < size; row++ {
		m.to = append(m.to, h.Start+row)
	}
	for _, row := range newborn {
		m.from = append(m.from, w.Nursery+row)
	}
	for row := h.Start + size; len(m.from) < len(m.to); row++ {
		if w.Dead[row] == 0 {
			m.from = append(m.from, row)
		}
	}
	h.Size, h.Fallen = size, 0
	h.Version++
}

// makeRoom lays the herds out afresh if one is about to outgrow its rows.
func (w *World) makeRoom() {
	need := func(t int) int32 { return w.Herds[t].Size + int32(len(w.moves.newborn[t])-len(w.moves.holes[t])) }
	cramped := false
	for t, h := range w.Herds {
		cramped = cramped || need(t) > h.Room
	}
	if cramped {
		w.Reserve(need)
	}
}

// Reserve gives each type room for at least need(type) rows.
func (w *World) Reserve(need func(t int) int32) {
	var blocks []block
	var start int32
	for t := range w.Herds {
		h := &w.Herds[t]
		blocks = append(blocks, block{h.Start, start, h.Size})
		if n := need(t); n > h.Room {
			h.Room = roomy(n)
		}
		h.Start = start
		h.Version++
		start += h.Room
	}
	waiting := w.Rows - w.Nursery
	w.relay(start+roomy(waiting), append(blocks, block{w.Nursery, start, waiting}))
	w.Nursery, w.Rows = start, start+waiting
	w.index()
}

// index rebuilds RowOf for the herds.
func (w *World) index() {
	for _, h := range w.Herds {
		for row := h.Start; w.ByID && row < h.Start+h.Size; row++ {
			if w.Dead[row] == 0 {
				w.RowOf[w.ID[row]] = row
			}
		}
	}
}
