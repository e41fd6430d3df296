package state

import "math"

// In a world too large for the processor's caches, rows are put in the order of
// their cells every few ticks, so that a pass over entities is a pass over the
// ground. Births scatter them again: on the huge wolfsheep benchmark, every
// fourth tick was the best interval.
const (
	tidyCells = 1 << 18
	tidyRows  = 1 << 14
	tidyEvery = 4
	tidyShift = 9 // cells that share a page of memory need no order among them
)

// Untidy reports whether a herd is due to be put in order, which depends on nothing but the world's state.
func (w *World) Untidy(t int) bool {
	return w.Tick%tidyEvery == 1 && w.Herds[t].Size >= tidyRows && w.Grid.Cells() >= tidyCells
}

// Tidy puts a herd in the order of its cells, between rules. Order and spare are scratch, each as long as the herd.
func (w *World) Tidy(t int, order []int32, spare []uint64) {
	h := &w.Herds[t]
	cells := w.Cell[h.Start : h.Start+h.Size]
	w.bands = Sized(w.bands, w.Grid.Cells()>>tidyShift+2)
	start := w.bands
	clear(start)
	for _, cell := range cells {
		start[cell>>tidyShift+1]++
	}
	for band := range start[1:] {
		start[band+1] += start[band]
	}
	for i, cell := range cells {
		at := &start[cell>>tidyShift]
		order[*at] = h.Start + int32(i)
		*at++
	}
	for _, c := range w.columns[alike:] {
		c.arrange(&w.Sharing, int(h.Start), order, spare)
	}
	h.Version++
	w.index()
}

// pointers is a column that Tidy cannot pass through words.
type pointers[T Scalar] struct{ typed[T] }

func (c pointers[T]) arrange(_ *Sharing, start int, order []int32, _ []uint64) {
	values := make([]T, len(order))
	for i, row := range order {
		values[i] = (*c.values)[row]
	}
	copy((*c.values)[start:], values)
}

// integers and floats are columns that it can.
type (
	integers[T uint8 | int32 | int64 | uint64] struct{ typed[T] }
	floats                                     struct{ typed[float64] }
)

func (c integers[T]) arrange(s *Sharing, start int, order []int32, spare []uint64) {
	values := *c.values
	s.Over(len(order), func(from, to int) {
		for i, row := range order[from:to] {
			spare[from+i] = uint64(values[row])
		}
	})
	s.Over(len(order), func(from, to int) {
		for i, word := range spare[from:to] {
			values[start+from+i] = T(word)
		}
	})
}

func (c floats) arrange(s *Sharing, start int, order []int32, spare []uint64) {
	values := *c.values
	s.Over(len(order), func(from, to int) {
		for i, row := range order[from:to] {
			spare[from+i] = math.Float64bits(values[row])
		}
	})
	s.Over(len(order), func(from, to int) {
		for i, word := range spare[from:to] {
			values[start+from+i] = math.Float64frombits(word)
		}
	})
}
