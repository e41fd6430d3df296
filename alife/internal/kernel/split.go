package kernel

// split returns the rows for which a condition holds, and the rest. A side that
// is not wanted may be left out, and either may be sel itself.
func (x *Exec) split(c Cond, sel []int32, wantThen, wantRest bool) (then, rest []int32) {
	if len(sel) > x.batch {
		s := x.sieve(c, sel)
		if wantThen {
			then = s.side(x, sel, false)
		}
		if wantRest {
			rest = s.side(x, sel, true)
		}
		return then, rest
	}
	dense, m := consecutive(sel), x.mask(len(sel))
	c.Test(x, x.root(sel, dense), m)
	held := m.count()
	if held == 0 {
		return nil, sel
	} else if held == len(sel) {
		return sel, nil
	}
	if wantThen {
		then = x.sift(m, held, sel, dense)
	}
	if wantRest {
		m.invert(len(sel))
		rest = x.sift(m, len(sel)-held, sel, dense)
	}
	return then, rest
}

// holding returns the rows for which a condition holds.
func (x *Exec) holding(c Cond, sel []int32) []int32 {
	then, _ := x.split(c, sel, true, false)
	return then
}

// sieve is a condition's masks for the batches of a long selection.
type sieve struct {
	cond   Cond
	masks  []uint64
	stride int     // words from one batch's mask to the next's
	held   []int32 // by batch

	// The side being sifted.
	inverted bool
	out      []int32
	starts   []int32 // in out, by batch
}

// sieve tests a condition for a selection.
func (x *Exec) sieve(c Cond, sel []int32) *sieve {
	s, batches := x.sieves.take(), (len(sel)+x.batch-1)/x.batch
	s.cond, s.stride, s.held = c, (x.batch+63)>>6, x.ints.take(batches)
	s.masks = x.keys.take(batches * s.stride)
	x.each(sel, s, nil, true)
	return s
}

func (s *sieve) mask(batch, lanes int) Mask { return s.masks[batch*s.stride:][:(lanes+63)>>6] }

func (s *sieve) do(x *Exec, f *Frame, from int, _ *Turn) {
	m := s.mask(from/x.batch, f.N)
	s.cond.Test(x, f, m)
	s.held[from/x.batch] = int32(m.count())
}

// side returns the rows that hold or, if inverted, the rest. The rest must be asked for last.
func (s *sieve) side(x *Exec, sel []int32, inverted bool) []int32 {
	s.inverted, s.starts = inverted, x.ints.take(len(s.held))
	n := 0
	for batch := range s.held {
		if inverted {
			s.held[batch] = int32(min(x.batch, len(sel)-batch*x.batch)) - s.held[batch]
		}
		s.starts[batch] = int32(n)
		n += int(s.held[batch])
	}
	if n == 0 || n == len(sel) {
		return sel[:n]
	}
	s.out = x.ints.take(n)
	x.each(sel, (*sifting)(s), nil, true)
	return s.out
}

type sifting sieve

func (s *sifting) do(x *Exec, f *Frame, from int, _ *Turn) {
	batch := from / x.batch
	m := (*sieve)(s).mask(batch, f.N)
	if s.inverted {
		m.invert(f.N)
	}
	copy(s.out[s.starts[batch]:], x.sift(m, int(s.held[batch]), f.self, f.dense))
}
