package space

import (
	"math"
	"slices"
)

// Index finds the points near a place. Points are sorted into square buckets,
// coarse enough that there are about as many buckets as points, so a sparse
// community costs no more to search than a dense one.
type Index struct {
	grid    *Grid
	shift   uint
	columns int32
	start   []int32 // bucket b holds points[start[b]:start[b+1]]
	points  []point
	buckets []int32

	// Points moved since Build are struck out of points and chained here.
	strays []stray
	chain  []int32 // by bucket: 1 + the latest stray
	place  []int32 // by row: 1 + its point, or −1 − its stray
}

type point struct {
	x, y float64
	row  int32
}

type stray struct {
	point
	next int32
}

// sized returns s with length n, in its own memory if that is large enough.
func sized[T int32 | point | pool](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Build indexes rows at the given coordinates. Within a bucket they keep
// their order.
func (ix *Index) Build(g *Grid, rows []int32, xs, ys []float64) {
	ix.grid, ix.shift, ix.strays, ix.place = g, 0, ix.strays[:0], ix.place[:0]
	count := func() int { return int((g.Width-1)>>ix.shift+1) * int((g.Height-1)>>ix.shift+1) }
	for count() > 2*len(rows)+1 {
		ix.shift++
	}
	ix.columns = (g.Width-1)>>ix.shift + 1
	ix.start = sized(ix.start, count()+2)
	ix.points, ix.buckets = sized(ix.points, len(rows)), sized(ix.buckets, len(rows))
	start := ix.start
	clear(start)
	for i := range rows {
		b := ix.bucket(xs[i], ys[i])
		ix.buckets[i] = b
		start[b+2]++
	}
	var sum int32
	for b, n := range start {
		sum += n
		start[b] = sum
	}
	for i, b := range ix.buckets {
		ix.points[start[b+1]] = point{xs[i], ys[i], rows[i]}
		start[b+1]++
	}
}

func (ix *Index) bucket(x, y float64) int32 {
	return min(int32(y), ix.grid.Height-1)>>(ix.shift&31)*ix.columns + min(int32(x), ix.grid.Width-1)>>(ix.shift&31)
}

// Worn reports whether so many points have moved that building anew is cheaper.
func (ix *Index) Worn() bool { return len(ix.strays) > len(ix.points) }

// Move records that a row is now elsewhere, in constant time. It ignores a
// row that is not indexed.
func (ix *Index) Move(row int32, x, y float64) {
	if len(ix.place) == 0 {
		last := int32(0)
		for _, p := range ix.points {
			last = max(last, p.row)
		}
		ix.place, ix.chain = sized(ix.place, int(last)+1), sized(ix.chain, len(ix.start))
		clear(ix.place)
		clear(ix.chain)
		for i, p := range ix.points {
			ix.place[p.row] = int32(i + 1)
		}
	}
	if int(row) >= len(ix.place) || ix.place[row] == 0 {
		return
	}
	if at := ix.place[row]; at > 0 {
		ix.points[at-1].x = math.NaN()
	} else {
		ix.strays[-1-at].x = math.NaN()
	}
	b := ix.bucket(x, y)
	ix.strays = append(ix.strays, stray{point{x, y, row}, ix.chain[b]})
	ix.chain[b], ix.place[row] = int32(len(ix.strays)), -int32(len(ix.strays))
}

// Query asks for the points within Radius of (X, Y), other than the row Skip:
// in a disc, or in a square if Square is set.
type Query struct {
	X, Y, Radius float64
	Square       bool
	Skip         int32
}

// Within appends the rows that answer q, each once.
func (ix *Index) Within(out []int32, q *Query) []int32 {
	g := ix.grid
	r := min(q.Radius, float64(g.Width+g.Height))
	columns, rows := ix.cover(q.X-r, q.X+r, g.Width), ix.cover(q.Y-r, q.Y+r, g.Height)
	for _, ys := range &rows {
		for y := ys.lo; y <= ys.hi; y++ {
			for _, xs := range &columns {
				if xs.hi < xs.lo {
					break
				}
				first, last := y*ix.columns+xs.lo, y*ix.columns+xs.hi
				out = ix.scan(out, ix.points[ix.start[first]:ix.start[last+1]], q)
				for b := first; len(ix.strays) > 0 && b <= last; b++ {
					for s := ix.chain[b]; s != 0; s = ix.strays[s-1].next {
						out = ix.scan(out, []point{ix.strays[s-1].point}, q)
					}
				}
			}
		}
	}
	return out
}

// cover returns the buckets that reach from lo to hi along an axis, each once.
func (ix *Index) cover(lo, hi float64, size int32) [2]span {
	const slack = 1e-9 // for rounding in lo and hi
	s := ix.grid.spans(int32(math.Floor(lo-slack)), int32(math.Floor(hi+slack)), size)
	shift := ix.shift & 31
	a, b := span{s[0].lo >> shift, s[0].hi >> shift}, span{0, s[1].hi >> shift}
	if b.hi >= a.lo {
		return [2]span{{0, a.hi}, {0, -1}}
	}
	return [2]span{a, b}
}

// scan appends the matching points without branching on whether they match.
func (ix *Index) scan(out []int32, points []point, q *Query) []int32 {
	n := len(out)
	out = slices.Grow(out, len(points))[:n+len(points)]
	x, y, skip, limit := q.X, q.Y, q.Skip, float64(q.Radius*q.Radius)
	if ix.grid.Edges != Wrap && !q.Square {
		for i := range points {
			p := &points[i]
			dx, dy := p.x-x, p.y-y
			out[n] = p.row
			n += one(float64(dx*dx)+float64(dy*dy) <= limit) & one(p.row != skip)
		}
		return out[:n]
	}
	width, height := math.Inf(1), math.Inf(1)
	if ix.grid.Edges == Wrap {
		width, height = float64(ix.grid.Width), float64(ix.grid.Height)
	}
	for i := range points {
		p := &points[i]
		dx, dy := math.Abs(p.x-x), math.Abs(p.y-y)
		if dx+dx > width {
			dx = width - dx
		}
		if dy+dy > height {
			dy = height - dy
		}
		dx, dy = float64(dx*dx), float64(dy*dy)
		inside := one(dx+dy <= limit)
		if q.Square {
			inside = one(dx <= limit) & one(dy <= limit)
		}
		out[n] = p.row
		n += inside & one(p.row != skip)
	}
	return out[:n]
}

// one is 1 if b holds, else 0. It compiles without a branch.
func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
