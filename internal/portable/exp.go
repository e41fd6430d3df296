package portable

import "math"

const (
	// ln2Hi has 32 bits, so its product with an exponent is exact.
	ln2Hi = 0x1.62e42feep-1
	ln2Lo = math.Ln2 - ln2Hi

	// gridBits sets the spacing of the exponential's and logarithm's tables.
	gridBits = 7
	grid     = 1 << gridBits
)

// powersOfTwo[j] is 2^(j/grid), from the Taylor series of the exponential.
var powersOfTwo = func() (table [grid]wide) {
	for j := range table {
		x := wide{ln2Hi, 0}.plus(wide{ln2Lo, 0}).times(float64(j) / grid)
		t := series(wide{1, 0}, func(term wide, n float64) wide { return term.times(x.hi).over(n) })
		table[j] = t.plus(t.times(x.lo))
	}
	return table
}()

// expParts returns e^(x+tail) as (m.hi + m.lo) * 2^e, with m.hi in [1, 2).
func expParts(x, tail float64) (m wide, e int) {
	kf, k := nearest(x * (grid / math.Ln2))
	r := (x - float64(kf*(ln2Hi/grid))) + (tail - float64(kf*(ln2Lo/grid)))
	r2 := float64(r * r)
	p := step(r, r2, step(step(1.0/2, r, 1.0/6), r2, step(step(1.0/24, r, 1.0/120), r2, 1.0/720)))
	t := powersOfTwo[k&(grid-1)]
	return wide{t.hi, step(t.lo, t.hi, p)}, k >> gridBits
}

// twoTo returns 2^e for a normal exponent.
func twoTo(e int) float64 { return math.Float64frombits(uint64(e+1023) << 52) }

// Exp returns e^x, within one unit in the last place.
func Exp(x float64) float64 { return exp(x, 0) }

func exp(x, tail float64) float64 {
	if math.Abs(x) < 700 {
		m, e := expParts(x, tail)
		return float64((m.hi + m.lo) * twoTo(e))
	}
	switch {
	case math.IsNaN(x):
		return x
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	}
	m, e := expParts(x, tail)
	return float64((m.hi + m.lo) * twoTo(e/2) * twoTo(e-e/2))
}

// logPoint is what Log needs at a point c of its grid.
type logPoint struct {
	log     wide
	inverse float64
}

// logPoints[j] serves c = j/grid for c in [0.7, 1.42], from the series
// log c = 2 (z + z³/3 + z⁵/5 + ...), where z = (c-1)/(c+1).
var logPoints = func() (table [2 * grid]logPoint) {
	for j := grid * 70 / 100; j <= grid*142/100; j++ {
		a, b := float64(j-grid), float64(j+grid)
		log := series(wide{2 * a, 0}.over(b), func(term wide, n float64) wide {
			return term.times(a * a * (n + n - 1)).over(b * b * (n + n + 1))
		})
		table[j] = logPoint{log, grid / float64(j)}
	}
	return table
}()

// logParts returns the logarithm of a positive, finite x to about 61 bits.
func logParts(x float64) wide {
	e := 0
	if x < 0x1p-1022 {
		x, e = x*0x1p54, -54
	}
	// Split x as m * 2^e with m in [1/√2, √2), so that e is 0 near 1.
	const halfRootTwo = 0x3fe6a09e667f3bcd
	bits := math.Float64bits(x)
	shift := int64(bits-halfRootTwo) >> 52
	m := math.Float64frombits(bits - uint64(shift)<<52)
	ef := float64(e + int(shift))

	jf, j := nearest(m * grid)
	c, at := float64(jf*(1.0/grid)), &logPoints[uint8(j)]
	r := float64((m - c) * at.inverse)
	rLo := float64(fused(-r, c, m-c) * at.inverse)
	r2 := float64(r * r)
	high := step(step(-1.0/6, r, 1.0/7), r2, -1.0/8)
	curve := float64(r2 * step(step(-1.0/2, r, 1.0/3), r2, step(step(-1.0/4, r, 1.0/5), r2, high)))

	base := orderedSum(float64(ef*ln2Hi), at.log.hi)
	sum := orderedSum(base.hi, r)
	return wide{sum.hi, step(base.lo+at.log.lo, ef, ln2Lo) + (sum.lo + rLo) + curve}
}

// Log returns the natural logarithm of x, within one unit in the last place.
func Log(x float64) float64 {
	switch {
	case x > 0 && x <= math.MaxFloat64:
		l := logParts(x)
		return l.hi + l.lo
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	}
	return x
}

// Log1p returns the logarithm of 1 + x, keeping its accuracy for tiny x.
func Log1p(x float64) float64 {
	s := exactSum(1, x)
	if x == 0 {
		return x
	}
	if !(s.hi > 0 && s.hi <= math.MaxFloat64) {
		return Log(s.hi)
	}
	l := logParts(s.hi)
	return l.hi + (l.lo + s.lo/s.hi)
}

// Pow returns x^y, within two units in the last place. A small integer power
// whose result a float64 can hold is exact.
func Pow(x, y float64) float64 {
	switch y {
	case 0:
		return 1
	case 1:
		return x
	case 2:
		return float64(x * x)
	case 3:
		return float64(x * x * x)
	case -1:
		return 1 / x
	}
	if x == 0 || x == 1 || !(math.Abs(x) <= math.MaxFloat64 && math.Abs(y) <= math.MaxFloat64) {
		return math.Pow(x, y) //nolint:forbidigo // Here it is 0, 1, an infinity or NaN on every processor.
	}
	sign := 1.0
	if x < 0 {
		if y != math.Floor(y) {
			return math.NaN()
		}
		if half := y / 2; half != math.Floor(half) {
			sign = -1
		}
	}
	if y == 0.5 {
		return math.Sqrt(x)
	}
	l := logParts(math.Abs(x))
	l = orderedSum(l.hi, l.lo)
	p := exactProduct(l.hi, y)
	return float64(sign * exp(p.hi, step(p.lo, l.lo, y)))
}

// Tanh returns the hyperbolic tangent of x, within two units in the last place.
func Tanh(x float64) float64 {
	a := math.Abs(x)
	if a > 20 {
		return math.Copysign(1, x)
	}
	if !(a > 0x1p-28) {
		return x
	}
	// tanh a = n/(n+2), where n = e^(2a) - 1.
	m, e := expParts(a+a, 0)
	scale := twoTo(e)
	n := orderedSum(step(-1, m.hi, scale), float64(m.lo*scale))
	d := exactSum(n.hi, 2)
	inverse := 1 / d.hi
	q := float64(n.hi * inverse)
	rest := step(fused(-q, d.hi, n.hi)+n.lo, -q, d.lo+n.lo)
	return math.Copysign(step(q, rest, inverse), x)
}
