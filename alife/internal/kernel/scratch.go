package kernel

import "github.com/picoworld/picoworld/alife/internal/state"

// stack lends slices, and takes them back newest first. Their contents are unspecified.
type stack[T state.Scalar] struct {
	memory []T
	top    int
}

func (s *stack[T]) take(n int) []T {
	end := s.top + n
	if end > len(s.memory) {
		s.memory = make([]T, end+end/4+256) // what is on loan keeps the old memory
	}
	lent := s.memory[s.top:end:end]
	s.top = end
	return lent
}

// shelf lends structs in the same way.
type shelf[T Frame | cursor | Turn] struct {
	items []*T
	top   int
}

func (s *shelf[T]) take() *T {
	if s.top == len(s.items) {
		s.items = append(s.items, new(T))
	}
	s.top++
	return s.items[s.top-1]
}

// scratch is an Exec's working memory, so that a steady tick allocates nothing.
type scratch struct {
	floats  stack[float64]
	ints    stack[int32]
	longs   stack[int64]
	keys    stack[uint64]
	bytes   stack[uint8]
	frames  shelf[Frame]
	cursors shelf[cursor]
	turns   shelf[Turn]
}

type mark struct{ floats, ints, longs, keys, bytes, frames, cursors, turns int }

func (s *scratch) mark() mark {
	return mark{s.floats.top, s.ints.top, s.longs.top, s.keys.top, s.bytes.top, s.frames.top, s.cursors.top, s.turns.top}
}

// release takes back everything lent since m.
func (s *scratch) release(m mark) {
	s.floats.top, s.ints.top, s.longs.top, s.keys.top = m.floats, m.ints, m.longs, m.keys
	s.bytes.top, s.frames.top, s.cursors.top, s.turns.top = m.bytes, m.frames, m.cursors, m.turns
}

// gather returns column's values at rows: in out, or in place if rows are dense.
func gather[T state.Scalar](out, column []T, rows []int32, dense bool) []T {
	if dense {
		return column[rows[0] : int(rows[0])+len(rows)]
	}
	out = out[:len(rows)]
	for i, row := range rows {
		out[i] = column[row]
	}
	return out
}

// scatter stores values in column at rows.
func scatter[T state.Scalar](column, values []T, rows []int32, dense bool) {
	if dense {
		copy(column[rows[0]:], values)
		return
	}
	values = values[:len(rows)]
	for i, row := range rows {
		column[row] = values[i]
	}
}

// spread stores one value in column at rows.
func spread[T state.Scalar](column []T, value T, rows []int32, dense bool) {
	if dense {
		state.Fill(column[rows[0]:int(rows[0])+len(rows)], value)
		return
	}
	for _, row := range rows {
		column[row] = value
	}
}

// filled returns out with every element v.
func filled[T state.Scalar](out []T, v T) []T {
	state.Fill(out, v)
	return out
}

// bit is 1 if b holds, else 0. It compiles without a branch.
func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
