package space

import (
	"math"
	"slices"

	"github.com/picoworld/picoworld/alife/internal/pages"
)

// Index finds the points near a place. Points are sorted into bands about as
// high as a query, and each band into narrow buckets, so that a query reads
// about two stretches of memory. There are about as many buckets as points, so
// a sparse community costs no more to search than a dense one.
type Index struct {
	grid    *Grid
	across  [2]float64 // buckets to a unit of x and of y
	count   [2]int32
	size    [2]float64
	start   []int32 // bucket b holds points[start[b]:start[b+1]]
	points  []point
	rows    []int32 // of points
	buckets []int32

	// Points moved since Build are struck out of points and chained here.
	strays []stray
	chain  []int32 // by bucket: 1 + the latest stray
	place  []int32 // by row: 1 + its point, −1 − its stray, or 0
}

type point struct{ x, y float64 }

type stray struct {
	point
	row, next int32
}

// Build indexes rows, which are in rising order, at the given coordinates, for
// queries of about the given radius.
func (ix *Index) Build(g *Grid, rows []int32, xs, ys []float64, radius float64) {
	ix.grid, ix.strays, ix.chain = g, ix.strays[:0], ix.chain[:0]
	ix.size = [2]float64{float64(g.Width), float64(g.Height)}
	area := ix.size[0] * ix.size[1] / float64(len(rows)+1) // of a bucket
	bands := math.Ceil(ix.size[1] / max(2*radius, math.Sqrt(area)))
	ix.count = [2]int32{int32(math.Ceil(float64(len(rows)+1) / min(bands, float64(len(rows)+1)))), int32(min(bands, float64(len(rows)+1)))}
	for axis, n := range ix.count {
		ix.across[axis] = float64(n) / ix.size[axis]
	}
	ix.start = pages.Sized(ix.start, int(ix.count[0]*ix.count[1])+2)
	ix.points, ix.rows, ix.buckets = pages.Sized(ix.points, len(rows)), pages.Sized(ix.rows, len(rows)), pages.Sized(ix.buckets, len(rows))
	if ix.place = ix.place[:0]; len(rows) > 0 {
		ix.place = pages.Sized(ix.place, int(rows[len(rows)-1])+1)
	}
	start := ix.start
	clear(start)
	clear(ix.place)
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
		at := start[b+1]
		ix.points[at], ix.rows[at], ix.place[rows[i]], start[b+1] = point{xs[i], ys[i]}, rows[i], at+1, at+1
	}
}

// along returns the bucket, along an axis, of a coordinate that is not negative.
func (ix *Index) along(axis int, v float64) int32 {
	return min(int32(v*ix.across[axis]), ix.count[axis]-1)
}

func (ix *Index) bucket(x, y float64) int32 { return ix.along(1, y)*ix.count[0] + ix.along(0, x) }

// Worn reports whether so many points have moved that building anew is cheaper.
func (ix *Index) Worn() bool { return len(ix.strays) > len(ix.points) }

// at returns where a row is indexed, or nil.
func (ix *Index) at(row int32) *point {
	switch {
	case uint32(row) >= uint32(len(ix.place)) || ix.place[row] == 0:
		return nil
	case ix.place[row] > 0:
		return &ix.points[ix.place[row]-1]
	}
	return &ix.strays[-1-ix.place[row]].point
}

// Move records that a row is now elsewhere, in constant time. It ignores a
// row that is not indexed.
func (ix *Index) Move(row int32, x, y float64) {
	old := ix.at(row)
	if old == nil {
		return
	}
	if old.x = math.NaN(); len(ix.chain) == 0 {
		ix.chain = pages.Sized(ix.chain, len(ix.start))
		clear(ix.chain)
	}
	b := ix.bucket(x, y)
	ix.strays = append(ix.strays, stray{point{x, y}, row, ix.chain[b]})
	ix.chain[b], ix.place[row] = int32(len(ix.strays)), -int32(len(ix.strays))
}

// Query asks for the points within Radius of (X, Y), other than the row Skip:
// in a disc or, if Square is set, within its whole part along both axes.
type Query struct {
	X, Y, Radius float64
	Square       bool
	Skip         int32
}

// slack allows for rounding in the bounds of a query.
const slack = 1e-6

// rectangle returns the buckets of a query for a disc, if they are one
// rectangle in which nothing has moved and no distance wraps.
func (ix *Index) rectangle(q *Query) (first, width, bands int32, ok bool) {
	reach := q.Radius + slack
	left, right, top, bottom := q.X-reach, q.X+reach, q.Y-reach, q.Y+reach
	if len(ix.strays) > 0 || q.Square {
		return 0, 0, 0, false
	}
	if left < 0 || top < 0 || right >= ix.size[0] || bottom >= ix.size[1] {
		if ix.grid.Edges == Wrap {
			return 0, 0, 0, false
		}
		left, right, top, bottom = max(left, 0), min(right, ix.size[0]), max(top, 0), min(bottom, ix.size[1])
	}
	column, band := ix.along(0, left), ix.along(1, top)
	return band*ix.count[0] + column, ix.along(0, right) - column + 1, ix.along(1, bottom) - band + 1, true
}

func (p point) within(x, y, limit float64) int {
	dx, dy := p.x-x, p.y-y
	return one(float64(dx*dx)+float64(dy*dy) <= limit)
}

// Within appends the rows that answer q, each once.
func (ix *Index) Within(out []int32, q *Query) []int32 {
	first, width, bands, ok := ix.rectangle(q)
	if !ok {
		return ix.atEdges(out, q)
	}
	for ; bands > 0; bands, first = bands-1, first+ix.count[0] {
		from, to := ix.start[first], ix.start[first+width]
		out = slices.Grow(out, int(to-from))
		out = out[:len(out)+inDisc(q, out[len(out):cap(out)], ix.points[from:to], ix.rows[from:to])]
	}
	return out
}

// inDisc writes the matching rows to out, without branching on whether they match.
//
//go:noinline
func inDisc(q *Query, out []int32, points []point, rows []int32) (n int) {
	x, y, limit, skip := q.X, q.Y, q.Radius*q.Radius, q.Skip
	for i, row := range rows[:len(points)] {
		out[n] = row
		n += points[i].within(x, y, limit) & one(row != skip)
	}
	return n
}

// atEdges is Within for any query.
func (ix *Index) atEdges(out []int32, q *Query) []int32 {
	r := q.Radius
	if q.Square {
		r = math.Floor(r)
	}
	columns, bands := ix.cover(0, q.X-r, q.X+r), ix.cover(1, q.Y-r, q.Y+r)
	for _, ys := range &bands {
		for y := ys.lo; y <= ys.hi; y++ {
			for _, xs := range &columns {
				if xs.hi < xs.lo {
					break
				}
				first, last := y*ix.count[0]+xs.lo, y*ix.count[0]+xs.hi
				from, to := ix.start[first], ix.start[last+1]
				out = ix.scan(out, ix.points[from:to], ix.rows[from:to], q, r)
				for b := first; len(ix.strays) > 0 && b <= last; b++ {
					for s := ix.chain[b]; s != 0; s = ix.strays[s-1].next {
						out = ix.scan(out, []point{ix.strays[s-1].point}, []int32{ix.strays[s-1].row}, q, r)
					}
				}
			}
		}
	}
	return out
}

// cover returns the buckets that reach from lo to hi along an axis, each once.
func (ix *Index) cover(axis int, lo, hi float64) [2]span {
	size, none := ix.size[axis], span{0, -1}
	switch lo, hi = lo-slack, hi+slack; {
	case ix.grid.Edges != Wrap || lo >= 0 && hi < size:
		return [2]span{{ix.along(axis, max(lo, 0)), ix.along(axis, min(hi, size))}, none}
	case hi-lo >= size:
		lo, hi = 0, size
	case lo < 0:
		lo += size
	default:
		hi -= size
	}
	upper, lower := span{ix.along(axis, lo), ix.count[axis] - 1}, span{0, ix.along(axis, hi)}
	if lower.hi >= upper.lo {
		return [2]span{{0, upper.hi}, none}
	}
	return [2]span{upper, lower}
}

// scan appends the points that are within r by the shortest way.
func (ix *Index) scan(out []int32, points []point, rows []int32, q *Query, r float64) []int32 {
	n := len(out)
	out = slices.Grow(out, len(points))[:n+len(points)]
	x, y, limit := q.X, q.Y, r*r
	width, height := math.Inf(1), math.Inf(1)
	if ix.grid.Edges == Wrap {
		width, height = ix.size[0], ix.size[1]
	}
	for i, row := range rows[:len(points)] {
		dx, dy := math.Abs(points[i].x-x), math.Abs(points[i].y-y)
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
		out[n] = row
		n += inside & one(row != q.Skip)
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
