package state

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/picoworld/picoworld/alife/internal/pages"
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
		values[uint32(to[i])] = values[uint32(row)]
	}
}

// relay moves blocks, none of them to lower rows, and lengthens the column.
func (c typed[T]) relay(capacity int32, blocks []block) {
	old := *c.values
	values := pages.Sized(old, int(capacity))
	for _, b := range slices.Backward(blocks) {
		if b.from != b.to || cap(values) != cap(old) {
			copy(values[b.to:], old[b.from:b.from+b.size])
		}
	}
	*c.values = values
}

// The first columns are alike for all the living in a herd, and up to innate
// they are those that every model has.
const (
	alike  = 2
	innate = 7
)

func (w *World) listColumns() {
	w.columns = []column{
		typed[uint8]{&w.Type}, typed[uint8]{&w.Dead}, typed[int64]{&w.ID}, typed[uint64]{&w.Key},
		typed[int32]{&w.Cell}, typed[int32]{&w.Generation},
	}
	t := &w.Tables[Entities]
	for i := range t.Held {
		w.columns = append(w.columns, typed[int64]{&t.Held[i]})
	}
	for i := range t.Nums {
		w.columns = append(w.columns, typed[float64]{&t.Nums[i]})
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
func (w *World) Limit() int { return min(MaxEntities, MaxBytes/(8*len(w.columns)+w.Overhead)) }

// roomy returns a capacity for n rows. Large tables grow by less, to waste less.
func roomy(n int32) int32 { return n + max(n/16, min(n/2, 1<<16)) + 16 }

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
	size := 8*len(w.columns) + w.Overhead
	if w.Genes[Own] {
		size += 96 // a genotype's own fields, which Overhead leaves out
	}
	w.Cover(&w.Meter.Rows, int(capacity), size)
	w.capacity = capacity
	for _, c := range w.columns {
		c.relay(capacity, blocks)
	}
}

// Copy makes each row of to the same as the matching row of from. No row is in both.
func (w *World) Copy(from, to []int32) {
	moveAll(w.columns[:alike], from, to)
	w.shift(from, to)
}

// shift is Copy, without the columns that are alike in a herd.
func (w *World) shift(from, to []int32) {
	if parts := w.Parts(2 * len(from)); parts > 1 {
		w.Share(parts, func(part int) { w.move(PartOf(from, part, parts), PartOf(to, part, parts)) })
	} else {
		w.move(from, to)
	}
	if w.ByID {
		for _, row := range to {
			w.moved(w.ID[row], row)
		}
	}
}

// move takes the innate columns together, in a third of the instructions.
func (w *World) move(from, to []int32) {
	ids := w.ID
	keys, cells, generations, mana := w.Key[:len(ids)], w.Cell[:len(ids)], w.Generation[:len(ids)], w.Tables[Entities].Held[0][:len(ids)]
	to = to[:len(from)]
	for i, row := range from {
		a, b := uint32(row), uint32(to[i])
		ids[b], keys[b], cells[b], generations[b], mana[b] = ids[a], keys[a], cells[a], generations[a], mana[a]
	}
	moveAll(w.columns[innate:], from, to)
}

func moveAll(columns []column, from, to []int32) {
	for _, c := range columns {
		c.move(from, to)
	}
}

// Fell takes living rows out of the world; they stay readable until Settle.
func (w *World) Fell(rows ...int32) {
	w.Fallen = append(w.Fallen, rows...)
	dead := w.Dead
	for _, row := range rows {
		dead[uint32(row)] = 1
	}
	for len(rows) > 0 {
		t, n := w.run(rows)
		if t >= 0 {
			w.Herds[t].Fallen += int32(n)
		}
		rows = rows[n:]
	}
}

// run returns the herd of the first of some rows, or −1 for the nursery, and
// how many in succession are in it.
func (w *World) run(rows []int32) (t, n int) {
	t, start, size := -1, w.Nursery, w.Rows-w.Nursery
	if rows[0] < w.Nursery {
		t = int(w.Type[rows[0]])
		start, size = w.Herds[t].Start, w.Herds[t].Size
	}
	for n < len(rows) && uint32(rows[n]-start) < uint32(size) {
		n++
	}
	return t, n
}

// moves is Settle's scratch, by type.
type moves struct {
	holes, newborn [][]int32
}

// Settle ends a rule: the newborn join their herds, in the rows of the dead
// where there are any, and the rows left empty are filled from the herd's end.
func (w *World) Settle() {
	if len(w.Fallen) == 0 && w.Rows == w.Nursery {
		return
	}
	for i := 0; w.ByID && i < len(w.Fallen); i++ {
		if row := w.Fallen[i]; w.Find(w.ID[row]) == row {
			w.forget(row)
		}
	}
	m := &w.moves
	for w.sortMoves(); w.cramped(); w.sortMoves() {
		w.Reserve(func(t int) int32 { return w.Herds[t].Size + int32(len(m.newborn[t])-len(m.holes[t])) })
	}
	for t := range w.Herds {
		if len(m.holes[t])+len(m.newborn[t]) > 0 {
			w.settle(t, m.holes[t], m.newborn[t])
		}
	}
	w.Rows, w.Fallen = w.Nursery, w.Fallen[:0]
}

// sortMoves lists each herd's dead and living newborn.
func (w *World) sortMoves() {
	m := &w.moves
	for t := range w.Herds {
		m.holes[t], m.newborn[t] = m.holes[t][:0], m.newborn[t][:0]
	}
	for rows := w.Fallen; len(rows) > 0; {
		t, n := w.run(rows)
		if t >= 0 {
			m.holes[t] = append(m.holes[t], rows[:n]...)
		}
		rows = rows[n:]
	}
	for row := w.Nursery; row < w.Rows; {
		types, dead := w.Type[row:w.Rows], w.Dead[row:w.Rows]
		n := 1
		if row == w.Nursery && bytes.Count(types, types[:1]) == len(types) && bytes.IndexByte(dead, 1) < 0 {
			n = len(types)
		}
		if dead[0] == 0 {
			m.newborn[types[0]] = append(m.newborn[types[0]], w.Span(row, n)...)
		}
		row += int32(n)
	}
}

func (w *World) cramped() bool {
	for t := range w.Herds {
		if h := &w.Herds[t]; h.Size+int32(len(w.moves.newborn[t])-len(w.moves.holes[t])) > h.Room {
			return true
		}
	}
	return false
}

// settle fills one herd's holes. No row is both read and written.
func (w *World) settle(t int, holes, newborn []int32) {
	h := &w.Herds[t]
	old, end := h.Start+h.Size, h.Start+h.Size+int32(len(newborn)-len(holes))
	var to []int32
	from := newborn
	if end >= old {
		to = append(holes, w.Span(old, int(end-old))...)
		Fill(w.Type[old:end], uint8(t))
	} else {
		n := 0
		for _, hole := range holes {
			holes[n] = hole
			n += int(uint32(hole-end) >> 31)
		}
		to, from = holes[:n], slices.Grow(newborn, int(old-end))
		n, from = len(from), from[:len(from)+int(old-end)]
		for i, dead := range w.Dead[end:old] {
			from[n] = end + int32(i)
			n += int(dead ^ 1)
		}
		from = from[:n]
	}
	w.moves.holes[t], w.moves.newborn[t] = to, from // they may have grown
	w.shift(from, to)
	clear(w.Dead[h.Start:end])
	h.Size, h.Fallen = end-h.Start, 0
	h.Version++
}

// Span returns n consecutive rows, which must not be written to. Only one
// goroutine may ask for rows beyond all that have been asked for.
func (w *World) Span(first int32, n int) []int32 {
	if end := int(first) + n; end > len(w.counting) {
		size := max(end, len(w.counting)+len(w.counting)/8)
		w.counting = nil
		w.counting = pages.Make[int32](size)
		for i := range w.counting {
			w.counting[i] = int32(i)
		}
	}
	return w.counting[first : int(first)+n : int(first)+n]
}

// SpanAll asks for every row of every realm.
func (w *World) SpanAll() { w.Span(0, max(int(w.capacity), w.Grid.Cells(), w.Sectors)) }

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
	blocks = append(blocks, block{w.Nursery, start, waiting})
	for i, row := range w.Fallen {
		b := blocks[len(w.Herds)]
		if row < w.Nursery {
			b = blocks[w.Type[row]]
		}
		w.Fallen[i] += b.to - b.from
	}
	w.relay(start+max(w.capacity-w.Nursery, roomy(waiting)), blocks)
	w.Nursery, w.Rows = start, start+waiting
	w.index()
}

// index tells the directory where the herds now are.
func (w *World) index() {
	for _, h := range w.Herds {
		for row := h.Start; w.ByID && row < h.Start+h.Size; row++ {
			if w.Dead[row] == 0 {
				w.moved(w.ID[row], row)
			}
		}
	}
}
