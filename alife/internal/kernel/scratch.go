package kernel

import "github.com/picoworld/picoworld/alife/internal/state"

// top is how much of one kind is on loan: half of a word of a mark.
type top struct {
	word  *uint64
	shift uint8
}

// advance lends n more, and returns how many were on loan before.
func (t top) advance(n int) int {
	*t.word += uint64(n) << (t.shift & 63)
	return int(uint32(*t.word>>(t.shift&63))) - n
}

// stack lends slices, and takes them back newest first. Their contents are unspecified.
type stack[T state.Scalar] struct {
	memory []T
	top
}

// take is kept small enough to be inlined.
func (s *stack[T]) take(n int) []T {
	from := s.advance(n)
	if n += from; n > len(s.memory) {
		s.memory = make([]T, 2*n) // what is on loan keeps the old memory
	}
	return s.memory[from:n:n]
}

// shelf lends structs in the same way. All shelves share one count.
type shelf[T Frame | cursor | Turn | sieve] struct {
	items []*T
	top   *uint64
}

func (s *shelf[T]) take() *T {
	i := *s.top
	for *s.top = i + 1; i >= uint64(len(s.items)); {
		s.items = append(s.items, new(T))
	}
	return s.items[i]
}

// scratch is an Exec's working memory, so that a steady tick allocates nothing.
type scratch struct {
	tops    mark
	floats  stack[float64]
	ints    stack[int32]
	longs   stack[int64]
	keys    stack[uint64]
	bytes   stack[uint8]
	frames  shelf[Frame]
	cursors shelf[cursor]
	turns   shelf[Turn]
	sieves  shelf[sieve]
}

// mark is how much of each kind is on loan. Four words is the most that the
// compiler copies through registers; a wider copy stalls on the last change.
type mark struct{ a, b, c, structs uint64 }

func (s *scratch) prepare() {
	t := &s.tops
	s.floats.top, s.ints.top, s.keys.top, s.longs.top, s.bytes.top = top{&t.a, 0}, top{&t.b, 0}, top{&t.c, 0}, top{&t.a, 32}, top{&t.b, 32}
	s.frames.top, s.cursors.top, s.turns.top, s.sieves.top = &t.structs, &t.structs, &t.structs, &t.structs
}

func (s *scratch) mark() mark { return s.tops }

// release takes back everything lent since m.
func (s *scratch) release(m mark) { s.tops = m }

// gather returns column's values at rows: in out, or in place if rows are dense.
func gather[T state.Scalar](out, column []T, rows []int32, dense bool) []T {
	if dense {
		return column[rows[0] : int(rows[0])+len(rows)]
	}
	return fetch(out, column, rows)
}

// The loops that matter most are functions of their own, and not inlined, so
// that the compiler keeps their variables in registers. They index by uint32(row),
// which saves two instructions of sign extension.
//
//go:noinline
func fetch[T state.Scalar](out, column []T, rows []int32) []T {
	out = out[:len(rows)]
	i := 0
	for ; i < len(rows)-3; i += 4 {
		out[i], out[i+1], out[i+2], out[i+3] = column[uint32(rows[i])], column[uint32(rows[i+1])], column[uint32(rows[i+2])], column[uint32(rows[i+3])]
	}
	for ; i < len(rows); i++ {
		out[i] = column[uint32(rows[i])]
	}
	return out
}

// block is how many rows a loop fetches before it acts on them. With nothing
// waiting on the reads, twice as many of their cache misses overlap.
const block = 256

// fetchVia fills out with column's values at the rows of the first lanes.
//
//go:noinline
func fetchVia[T state.Scalar](out, column []T, rows, lanes []int32) []T {
	for i, lane := range lanes[:len(out)] {
		out[i] = column[uint32(rows[uint32(lane)])]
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
		column[uint32(row)] = values[i]
	}
}

// spread stores one value in column at rows.
func spread[T state.Scalar](column []T, value T, rows []int32, dense bool) {
	if dense {
		state.Fill(column[rows[0]:int(rows[0])+len(rows)], value)
		return
	}
	for _, row := range rows {
		column[uint32(row)] = value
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
