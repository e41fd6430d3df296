package kernel

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
)

// Keys is an expression that says who draws, and where in their loops.
type Keys interface {
	// Keys returns a key for each lane, on the terms of Num.Eval.
	Keys(x *Exec, f *Frame, out []uint64) []uint64
}

// KeyOf is an entity's key. That of any other row comes from the seed and the row.
type KeyOf struct {
	Realm state.Realm
	Of    Ref
}

func (k *KeyOf) Keys(x *Exec, f *Frame, out []uint64) []uint64 {
	defer x.release(x.mark())
	rows, dense := x.rows(k.Of, f)
	return x.keysOf(k.Realm, rows, dense, out)
}

func (x *Exec) keysOf(realm state.Realm, rows []int32, dense bool, out []uint64) []uint64 {
	if realm == state.Entities {
		return gather(out, x.World.Key, rows, dense)
	}
	base := keyed.Join(x.World.Seed, uint64(realm))
	out = out[:len(rows)]
	for i, row := range rows {
		out[i] = keyed.Join(base, uint64(row))
	}
	return out
}

// LocalKeys reads the path of the loop or handler that a statement is in.
type LocalKeys int

func (l LocalKeys) Keys(x *Exec, f *Frame, out []uint64) []uint64 {
	return gather(out, x.locals.paths[l], f.self, f.dense)
}

// Path extends a key by that of a set's element.
type Path struct{ Outer, Element Keys }

func (p *Path) Keys(x *Exec, f *Frame, out []uint64) []uint64 {
	defer x.release(x.mark())
	outer, element := p.Outer.Keys(x, f, out), p.Element.Keys(x, f, x.keys.take(f.N))
	for i := range out {
		out[i] = keyed.Join(outer[i], element[i])
	}
	return out
}

// Site is a place in the rules that draws.
type Site struct {
	Hash uint64
	Keys Keys
}

// keyed returns a column and rows such that a lane's key is column[rows[lane]],
// or column[lane] if rows is nil.
func (s *Site) keyed(x *Exec, f *Frame) (column []uint64, rows []int32) {
	if own, ok := s.Keys.(*KeyOf); ok && own.Realm == state.Entities && isMember(own.Of) {
		if f.dense {
			return x.World.Key[f.self[0]:][:f.N], nil
		}
		return x.World.Key, f.self
	}
	return s.Keys.Keys(x, f, x.keys.take(f.N)), nil
}

// keys returns each lane's key.
func (s *Site) keys(x *Exec, f *Frame) []uint64 {
	column, rows := s.keyed(x, f)
	if rows == nil {
		return column
	}
	return fetch(x.keys.take(f.N), column, rows)
}

// draws returns fresh random bits for each lane. A site that needs several
// draws numbers them.
func (s *Site) draws(x *Exec, f *Frame, number uint64) []uint64 {
	out, salt := x.keys.take(f.N), x.saltOf(s.Hash+number)
	if column, rows := s.keyed(x, f); rows == nil {
		scramble(out, column, salt)
	} else {
		scrambleAt(out, column, rows, salt)
	}
	return out
}

//go:noinline
func scramble(out, keys []uint64, salt uint64) {
	for i, key := range keys[:len(out)] {
		out[i] = keyed.Draw(key, salt)
	}
}

//go:noinline
func scrambleAt(out, keys []uint64, rows []int32, salt uint64) {
	for i, row := range rows[:len(out)] {
		out[i] = keyed.Draw(keys[uint32(row)], salt)
	}
}

// Chance holds with probability P.
type Chance struct {
	Site
	P Num
}

func (c *Chance) Test(x *Exec, f *Frame, out Mask) {
	defer x.release(x.mark())
	salt := x.saltOf(c.Hash)
	if scalar, ok := c.P.(Scalar); !ok {
		keys, chances := c.keys(x, f), x.eval(c.P, f)
		for i := range out {
			out[i] = wordOfChances(chunkOf(keys, i), chunkOf(chances, i), salt)
		}
	} else if p := scalar.Value(x); p > 0 && p < 1 {
		column, rows := c.keyed(x, f)
		limit := uint64(math.Ceil(p*(1<<53))) << 11
		for i := range out {
			if rows == nil {
				out[i] = wordOfDraws(chunkOf(column, i), salt, limit)
			} else {
				out[i] = wordOfDrawsAt(chunkOf(rows, i), column, salt, limit)
			}
		}
	} else {
		out.fill(f.N, p >= 1)
	}
}

// These take the first lane first, and reverse the word.
//
//go:noinline
func wordOfChances(keys []uint64, chances []float64, salt uint64) (word uint64) {
	for i, p := range chances[:len(keys)] {
		word += word + uint64(bit(keyed.Unit(keyed.Draw(keys[i], salt)) < p))
	}
	return bits.Reverse64(word << (-len(keys) & 63))
}

//go:noinline
func wordOfDraws(keys []uint64, salt, limit uint64) (word uint64) {
	j := 0
	for ; j < len(keys)-3; j += 4 {
		word = shiftIn(shiftIn(word, keyed.Draw(keys[j], salt), limit), keyed.Draw(keys[j+1], salt), limit)
		word = shiftIn(shiftIn(word, keyed.Draw(keys[j+2], salt), limit), keyed.Draw(keys[j+3], salt), limit)
	}
	for ; j < len(keys); j++ {
		word = shiftIn(word, keyed.Draw(keys[j], salt), limit)
	}
	return bits.Reverse64(word << (-len(keys) & 63))
}

//go:noinline
func wordOfDrawsAt(rows []int32, keys []uint64, salt, limit uint64) (word uint64) {
	j := 0
	for ; j < len(rows)-3; j += 4 {
		word = shiftIn(shiftIn(word, keyed.Draw(keys[uint32(rows[j])], salt), limit), keyed.Draw(keys[uint32(rows[j+1])], salt), limit)
		word = shiftIn(shiftIn(word, keyed.Draw(keys[uint32(rows[j+2])], salt), limit), keyed.Draw(keys[uint32(rows[j+3])], salt), limit)
	}
	for ; j < len(rows); j++ {
		word = shiftIn(word, keyed.Draw(keys[uint32(rows[j])], salt), limit)
	}
	return bits.Reverse64(word << (-len(rows) & 63))
}

// Law is a probability distribution with up to two arguments.
type Law struct {
	Name string
	// Sample gives NaN for arguments that break Rule.
	Sample func(bits uint64, a, b float64) float64
	Rule   string
	Mean   func(a, b float64) float64
}

// The laws.
var (
	Uniform = &Law{"uniform", func(bits uint64, lo, hi float64) float64 {
		return require(lo <= hi, lo+float64((hi-lo)*keyed.Unit(bits)))
	}, "the low end must not be above the high end", midpoint}
	Randint = &Law{"randint", func(bits uint64, lo, hi float64) float64 {
		if !whole(lo) || !whole(hi) || lo > hi {
			return state.None
		}
		return lo + float64(keyed.Below(bits, uint64(hi-lo)+1))
	}, "both ends must be whole numbers, the low one first", midpoint}
	Normal = &Law{"normal", func(bits uint64, mean, sd float64) float64 {
		return require(sd >= 0, mean+float64(sd*keyed.Normal(bits)))
	}, "the standard deviation must not be negative", first}
	Exponential = &Law{"exponential", func(bits uint64, mean, _ float64) float64 {
		return require(mean >= 0, mean*keyed.Exponential(bits))
	}, "the mean must not be negative", first}
	Poisson = &Law{"poisson", func(bits uint64, mean, _ float64) float64 {
		return keyed.Poisson(bits, mean)
	}, "the mean must not be negative", first}
	Binomial = &Law{"binomial", keyed.Binomial,
		"the trials must not be negative, and the chance must be from 0 to 1", func(n, p float64) float64 { return n * p }}
	Dice = &Law{"dice", func(bits uint64, n, sides float64) float64 {
		if !whole(n) || !whole(sides) || n < 0 || n > 1000 || sides < 1 {
			return state.None
		}
		stream, sum := keyed.Stream(bits), n
		for range int(n) {
			sum += float64(stream.Below(uint64(sides)))
		}
		return sum
	}, "there may be up to 1000 dice, each with a whole number of sides", func(n, sides float64) float64 { return n * (sides + 1) / 2 }}
)

func midpoint(a, b float64) float64 { return (a + b) / 2 }
func first(a, _ float64) float64    { return a }
func whole(v float64) bool          { return v == math.Floor(v) && math.Abs(v) <= 1<<52 }

func require(ok bool, v float64) float64 {
	if !ok {
		return state.None
	}
	return v
}

// Refusal says why the law has no draw for a and b.
func (l *Law) Refusal(a, b float64) string {
	if l == Exponential || l == Poisson {
		return fmt.Sprintf("%s(%v): %s", l.Name, a, l.Rule)
	}
	return fmt.Sprintf("%s(%v, %v): %s", l.Name, a, b, l.Rule)
}

// Draw samples a law.
type Draw struct {
	Site
	Law  *Law
	A, B Num
}

func (d *Draw) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	mean, fixedMean := d.A.(Const)
	if sd, fixed := d.B.(Const); fixed && fixedMean && d.Law == Normal && sd >= 0 && math.Abs(float64(mean))+float64(sd) < 1e300 {
		for i, bits := range d.draws(x, f, 0)[:len(out)] {
			out[i] = float64(mean) + float64(float64(sd)*keyed.Normal(bits))
		}
		return out
	}
	a, b, sample := d.A.Eval(x, f, out), x.eval(d.B, f), d.Law.Sample
	for i, bits := range d.draws(x, f, 0) {
		v := sample(bits, a[i], b[i])
		if !finite(v) {
			x.fail(f.self[i], d.Law.Refusal(a[i], b[i]))
		}
		out[i] = v
	}
	return out
}
