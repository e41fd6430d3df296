package kernel

import (
	"math"

	"github.com/picoworld/picoworld/alife/internal/state"
)

// Count is the number of elements in a set.
type Count struct{ Set *Set }

func (n Count) Eval(x *Exec, f *Frame, out []float64) []float64 {
	s := n.Set
	if len(s.Filters) == 0 && n.direct(x, f, out) {
		return out
	}
	defer x.release(x.mark())
	if every, ok := s.Source.(*Every); ok && s.Shared && !s.Nests {
		total := 0
		if rows := x.members(every.Realm, every.Types); len(rows) > 0 {
			for _, held := range x.sieve((*admits)(s), rows).held {
				total += int(held)
			}
		}
		return filled(out, float64(total))
	}
	counts, untested := filled(x.ints.take(f.N), 0), min(len(s.Filters), 1) // the last filter is counted, not applied
	for ch := range s.chunks(x, f, untested) {
		var mask Mask
		if untested > 0 {
			mask = x.test(s.Filters[len(s.Filters)-1], ch.Frame)
		}
		tally(counts, ch, mask)
	}
	for i, n := range counts {
		out[i] = float64(n)
	}
	return out
}

// admits tests candidates for a shared set, given as a frame's members. Its
// mask is only good for counting: the lanes are those left by earlier filters.
type admits Set

func (a *admits) Test(x *Exec, f *Frame, out Mask) {
	s, last := (*Set)(a), len(a.Filters)-1
	*f = Frame{N: f.N, self: x.nobodies(f.N), slot: s.Slot, rows: f.self, rowsDense: f.dense}
	clear(out)
	if ch := s.narrow(x, chunk{Frame: f}, s.Filters[:last]); ch.Frame != nil {
		s.Filters[last].Test(x, ch.Frame, out[:(ch.N+63)>>6])
	}
}

// direct counts without listing pairs, where the source allows.
func (n Count) direct(x *Exec, f *Frame, out []float64) bool {
	defer x.release(x.mark())
	switch source := n.Set.Source.(type) {
	case *Every:
		all, dead := source.size(x)
		state.Fill(out, float64(all-dead))
		return true
	case *Nearby:
		if x.fallen(source.Types) > 0 {
			return false
		}
		c := x.cursors.take()
		source.open(x, f, c)
		c.index.Count(out, &c.rows, source.queries(c))
		return true
	}
	return false
}

// Statistic is a summary of numbers.
type Statistic uint8

// The statistics. Of no numbers, all but Sum are None; so is SD of one.
const (
	Sum Statistic = iota
	Mean
	SD // with n − 1 in the denominator
	Smallest
	Largest
)

// Reduce summarises a number over each lane's set, in the set's order, passing
// over elements for which it is None.
type Reduce struct {
	Statistic Statistic
	Set       *Set
	Of        Num
}

func (n *Reduce) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	counts, squares := filled(x.floats.take(f.N), 0), filled(x.floats.take(f.N), 0)
	state.Fill(out, [...]float64{Smallest: math.Inf(1), Largest: math.Inf(-1)}[n.Statistic])
	for ch := range n.Set.chunks(x, f, 0) {
		values := x.eval(n.Of, ch.Frame)
		if n.Statistic <= Mean && ch.owners != nil {
			addUp(out, counts, ch.owners, values)
			continue
		}
		for i, r := range ch.runs {
			out[i], counts[i], squares[i] = n.Statistic.add(values[r.from:r.to], out[i], counts[i], squares[i])
		}
	}
	for i, count := range counts {
		switch {
		case n.Statistic == Sum:
		case count == 0, n.Statistic == SD && count == 1:
			out[i] = state.None
		case n.Statistic == Mean:
			out[i] /= count
		case n.Statistic == SD:
			out[i] = math.Sqrt(squares[i] / (count - 1))
		}
	}
	return out
}

// addUp is add for sums of short runs, whose ends are hard to predict.
func addUp(totals, counts []float64, owners []int32, values []float64) {
	for j, owner := range owners {
		if v := values[j]; !math.IsNaN(v) {
			totals[owner] += v
			counts[owner]++
		}
	}
}

func (s Statistic) add(values []float64, total, count, squares float64) (float64, float64, float64) {
	for _, v := range values {
		if math.IsNaN(v) {
			continue
		}
		count++
		switch s {
		case Sum, Mean:
			total += v
		case SD: // Welford's method: total is the mean so far
			d := v - total
			total += d / count
			squares += float64(d * (v - total))
		case Smallest:
			total = min(total, v)
		case Largest:
			total = max(total, v)
		}
	}
	return total, count, squares
}
