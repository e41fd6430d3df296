package space

// Queries is a Query for each of several askers, by column.
type Queries struct {
	X, Y, Radius []float64
	Square       bool
	Skip         []int32
}

// Aim makes q one asker's query.
func (all *Queries) Aim(q *Query, asker int) {
	q.X, q.Y, q.Radius, q.Square, q.Skip = all.X[asker], all.Y[asker], all.Radius[asker], all.Square, all.Skip[asker]
}

// stretch is the points of one band that an asker has to test.
type stretch struct {
	x, y, limit     float64
	asker, from, to int32
}

// Count sets each of out to how many rows answer that query. It may use scratch.
//
// The end of every stretch is a mispredicted branch. Listing many before testing
// any keeps the search for the next one from waiting behind that branch.
func (ix *Index) Count(out []float64, scratch *[]int32, all *Queries) {
	var room [128]stretch
	listed, q := room[:0], Query{}
	for asker := range out {
		all.Aim(&q, asker)
		first, width, bands, ok := ix.rectangle(&q)
		if !ok {
			*scratch = ix.atEdges((*scratch)[:0], &q)
			out[asker] = float64(len(*scratch))
			continue
		}
		n := 0
		if own := ix.at(q.Skip); own != nil {
			n = -own.within(q.X, q.Y, q.Radius*q.Radius)
		}
		for out[asker] = float64(n); bands > 0; bands, first = bands-1, first+ix.count[0] {
			if len(listed) == len(room) {
				tally(out, listed, ix.points)
				listed = room[:0]
			}
			listed = listed[:len(listed)+1]
			s := &listed[len(listed)-1]
			s.x, s.y, s.limit, s.asker, s.from, s.to = q.X, q.Y, q.Radius*q.Radius, int32(asker), ix.start[first], ix.start[first+width]
		}
	}
	tally(out, listed, ix.points)
}

//go:noinline
func tally(out []float64, listed []stretch, points []point) {
	for k := range listed {
		s := &listed[k]
		n, x, y, limit := 0, s.x, s.y, s.limit
		for _, p := range points[s.from:s.to] {
			n += p.within(x, y, limit)
		}
		out[s.asker] += float64(n)
	}
}
