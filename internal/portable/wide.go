// Package portable owns the elementary functions that may touch a
// simulation's state. Package math's versions differ between processors in
// their last bit; these give the same bits everywhere.
//
// They use only operations that IEEE 754 rounds correctly: the four
// operations, Sqrt, and explicit calls of math.FMA, which Go emulates exactly
// where the processor lacks it. Every product that feeds a sum is wrapped in
// float64(), which forbids the compiler to fuse the two.
//
// Zeros, infinities and NaN give what package math gives.
package portable

import "math"

// wide is the unevaluated sum hi + lo, which holds about 106 bits.
type wide struct{ hi, lo float64 }

// exactSum returns a + b without rounding error (Knuth's two-sum).
func exactSum(a, b float64) wide {
	s := a + b
	t := s - a
	return wide{s, (a - (s - t)) + (b - t)}
}

// orderedSum is exactSum for |a| >= |b| or a == 0.
func orderedSum(a, b float64) wide {
	s := a + b
	return wide{s, b - (s - a)}
}

// fused returns a*b + c, rounded once.
func fused(a, b, c float64) float64 {
	return math.FMA(a, b, c) //nolint:forbidigo // Unlike implicit fusing, it is correctly rounded everywhere.
}

// exactProduct returns a * b without rounding error.
func exactProduct(a, b float64) wide {
	p := float64(a * b)
	return wide{p, fused(a, b, -p)}
}

func (a wide) plus(b wide) wide {
	s := exactSum(a.hi, b.hi)
	return orderedSum(s.hi, s.lo+(a.lo+b.lo))
}

func (a wide) negated() wide { return wide{-a.hi, -a.lo} }

func (a wide) times(b float64) wide {
	p := exactProduct(a.hi, b)
	return orderedSum(p.hi, p.lo+float64(a.lo*b))
}

func (a wide) over(b float64) wide {
	q := a.hi / b
	return orderedSum(q, (fused(-q, b, a.hi)+a.lo)/b)
}

// series sums first, next(first, 1), next(that, 2) and so on, until the terms
// are too small to matter. It builds the tables.
func series(first wide, next func(term wide, n float64) wide) wide {
	sum := first
	for term, n := first, 1.0; math.Abs(term.hi) > 0x1p-75; n++ {
		term = next(term, n)
		sum = sum.plus(term)
	}
	return sum
}

// nearest rounds x, which must be below 2^31 in size, to an integer, and
// returns it in both forms. Adding 1.5 * 2^52 leaves it in the low bits.
func nearest(x float64) (float64, int) {
	const shift = 0x1.8p52
	s := float64(x) + shift
	return s - shift, int(int32(math.Float64bits(s)))
}

// step is one step of Horner's rule: c + x*rest, rounded twice.
func step(c, x, rest float64) float64 { return c + float64(x*rest) }
