package kernel

import (
	"github.com/picoworld/picoworld/alife/internal/pages"
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
)

// The draws of a site that acts.
const (
	forOutcome = iota
	forTurn
	forChild
)

// byPriority returns lanes in the rising order of their priorities, which are
// uniform random bits, so that a bucket sort takes linear time.
func (x *Exec) byPriority(lanes []int32, priorities []uint64) []int32 {
	n := len(lanes)
	sorted := x.ints.take(n)
	defer x.release(x.mark())
	ranks := x.keys.take(n)
	if n < 12 {
		copy(sorted, lanes)
		copy(ranks, priorities)
	} else {
		buckets := uint64(2 * n)
		start := x.ints.take(2*n + 1)
		clear(start)
		for _, p := range priorities {
			start[keyed.Below(p, buckets)+1]++
		}
		var sum int32
		for b, count := range start {
			sum += count
			start[b] = sum
		}
		for i, p := range priorities {
			at := &start[keyed.Below(p, buckets)]
			sorted[*at], ranks[*at] = lanes[i], p
			*at++
		}
	}
	for i := 1; i < n; i++ {
		lane, rank, j := sorted[i], ranks[i], i
		for ; j > 0 && ranks[j-1] > rank; j-- {
			sorted[j], ranks[j] = sorted[j-1], ranks[j-1]
		}
		sorted[j], ranks[j] = lane, rank
	}
	return sorted
}

// shuffled returns lanes of a selection in a fresh, uniformly random order.
func (s *Site) shuffled(x *Exec, sel, lanes []int32) []int32 {
	if len(lanes) < 2 {
		return lanes
	}
	f := x.root(gather(x.ints.take(len(lanes)), sel, lanes, false), false)
	return x.byPriority(lanes, s.draws(x, f, forTurn))
}

// inOrder returns the lanes in an order whose outcome is that of uniformly
// random turns, given that each touches only the rows a[lane] and, unless b is
// nil, b[lane] of a realm. Only those who touch a row that another does are shuffled.
func (s *Site) inOrder(x *Exec, sel, lanes []int32, realm state.Realm, a, b []int32) []int32 {
	if len(lanes) < 2 {
		return lanes
	}
	marks := x.marked(realm)
	order, contested := x.ints.take(len(lanes)), x.ints.take(len(lanes))
	touch(marks, a, lanes)
	if b == nil {
		b = a
	} else {
		touch(marks, b, lanes)
		for _, lane := range lanes { // so that a alone tells whether a lane is contested
			marks[a[lane]] |= marks[b[lane]]
		}
	}
	free := part(order, contested, marks, a, lanes)
	if len(marks) < 32*len(lanes) {
		clear(marks)
	} else {
		for _, lane := range lanes {
			marks[a[lane]], marks[b[lane]] = 0, 0
		}
	}
	copy(order[free:], s.shuffled(x, sel, contested[:len(lanes)-free]))
	return order
}

// part sorts lanes by whether their row's mark is 1, and returns how many are.
//
//go:noinline
func part(free, contested []int32, marks []uint8, rows, lanes []int32) int {
	var marked [block]uint8
	n := 0
	for from := 0; from < len(lanes); from += block {
		for i, mark := range fetchVia(marked[:min(len(lanes)-from, block)], marks, rows, lanes[from:]) {
			free[n], contested[from+i-n] = lanes[from+i], lanes[from+i]
			n += int(bit(mark == 1))
		}
	}
	return n
}

// touch leaves a mark of 1 on a row touched once, and more on any other.
//
//go:noinline
func touch(marks []uint8, rows, lanes []int32) {
	for _, lane := range lanes {
		m := &marks[uint32(rows[uint32(lane)])]
		*m = *m<<1 | 1
	}
}

// marked returns a zero for each row of a realm. The caller zeroes what it sets.
func (x *Exec) marked(realm state.Realm) []uint8 {
	n := x.World.Size(realm)
	if len(x.marks[realm]) < n {
		x.marks[realm] = pages.Make[uint8](n + n/8)
	}
	return x.marks[realm][:n]
}
