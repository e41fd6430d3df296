package portable

import (
	"math"
	"math/big"
	"sync"
)

// A quarter turn, π/2, in three parts.
const (
	quarter1 = 0x1.921fb54442d18p0
	quarter2 = 0x1.1a62633145c07p-54
	quarter3 = math.Pi/2 - quarter1 - quarter2
)

// Sin returns the sine of x radians, within one unit in the last place.
func Sin(x float64) float64 {
	if math.Abs(x) < 0x1p-28 {
		return x
	}
	return sinTurned(x, 0)
}

// Cos returns the cosine of x radians, within one unit in the last place.
func Cos(x float64) float64 { return sinTurned(x, 1) }

// sinTurned returns the sine of x plus some quarter turns, by the Taylor
// series about the nearest quarter turn.
func sinTurned(x float64, turns int) float64 {
	if !(math.Abs(x) <= math.MaxFloat64) {
		return math.NaN()
	}
	r, k := reduce(x)
	k += turns
	z := float64(r.hi * r.hi)
	z2 := float64(z * z)
	var y float64
	if k&1 == 0 {
		high := step(step(1.0/6227020800, z, -1.0/1307674368000), z2, 1.0/355687428096000)
		p := step(step(1.0/120, z, -1.0/5040), z2, step(step(1.0/362880, z, -1.0/39916800), z2, high))
		y = r.hi + step(float64(r.lo*step(1, z, -0.5)), z*r.hi, step(-1.0/6, z, p))
	} else {
		high := step(step(1.0/479001600, z, -1.0/87178291200), z2, 1.0/20922789888000)
		p := step(step(1.0/24, z, -1.0/720), z2, step(step(1.0/40320, z, -1.0/3628800), z2, high))
		head := orderedSum(1, float64(z*-0.5))
		y = head.hi + step(step(head.lo, -r.hi, r.lo), z2, p)
	}
	return math.Float64frombits(math.Float64bits(y) ^ uint64(k&2)<<62)
}

// reduce returns r and k such that x = r + k π/2 and |r| <= π/4. Only the
// last two bits of k are meaningful.
func reduce(x float64) (r wide, k int) {
	if math.Abs(x) >= 0x1p30 {
		return reduceHuge(x)
	}
	kf, k := nearest(x * (2 / math.Pi))
	second := exactProduct(kf, quarter2)
	r = exactSum(fused(-kf, quarter1, x), -second.hi)
	r.lo -= step(second.lo, kf, quarter3)
	return r, k
}

// fixedBits is the number of binary places that reduces any float64 in full.
const fixedBits = 1280

// fixedQuarter is π/2 * 2^fixedBits, from π/2 = 1 + 1/3 + (1·2)/(3·5) + ....
var fixedQuarter = sync.OnceValue(func() *big.Int {
	sum, term := new(big.Int), new(big.Int).Lsh(big.NewInt(1), fixedBits)
	for n := int64(1); term.Sign() > 0; n++ {
		sum.Add(sum, term)
		term.Quo(term.Mul(term, big.NewInt(n)), big.NewInt(2*n+1))
	}
	return sum
})

// reduceHuge is reduce in integer arithmetic: slow, but right for any x.
func reduceHuge(x float64) (wide, int) {
	f := big.NewFloat(x)
	n, _ := f.SetMantExp(f, fixedBits).Int(nil)
	eighth := new(big.Int).Rsh(fixedQuarter(), 1)
	k, rest := n.DivMod(n.Add(n, eighth), fixedQuarter(), new(big.Int))
	r := new(big.Float).SetInt(rest.Sub(rest, eighth))
	hi, _ := r.SetMantExp(r, -fixedBits).Float64()
	lo, _ := r.Sub(r, big.NewFloat(hi)).Float64()
	return wide{hi, lo}, int(k.Bit(0) + 2*k.Bit(1))
}

const slopes = 64

// arctangents[j] is the arctangent of x = j/slopes, by Euler's series, whose
// terms shrink by 2n/(2n+1) * x²/(1+x²).
var arctangents = func() (table [slopes + 1]wide) {
	for j := range table {
		square, norm := float64(j*j), float64(j*j+slopes*slopes)
		table[j] = series(wide{float64(j * slopes), 0}.over(norm), func(term wide, n float64) wide {
			return term.times((n + n) * square).over((n + n + 1) * norm)
		})
	}
	return table
}()

// Atan2 returns the angle of the point (x, y), from -π to π, within two
// units in the last place.
func Atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	var angle wide
	if rise, run := math.Abs(y), math.Abs(x); rise > run {
		angle = wide{quarter1, quarter2}.plus(octantAngle(run, rise).negated())
	} else {
		angle = octantAngle(rise, run)
	}
	if math.Signbit(x) {
		angle = wide{2 * quarter1, 2 * quarter2}.plus(angle.negated())
	}
	return math.Copysign(angle.hi+angle.lo, y)
}

// octantAngle returns the arctangent of rise/run, for 0 <= rise <= run.
func octantAngle(rise, run float64) wide {
	switch {
	case math.IsInf(rise, 1):
		return arctangents[slopes]
	case rise == 0 || math.IsInf(run, 1):
		return wide{}
	}
	// atan t = atan c + atan u, where u = (t-c)/(1+tc) is tiny.
	t := rise / run
	jf, j := nearest(t * slopes)
	c := float64(jf * (1.0 / slopes))
	u := ((t - c) + fused(-t, run, rise)/run) / step(1, t, c)
	z := float64(u * u)
	sum := orderedSum(arctangents[j].hi, u)
	sum.lo += step(arctangents[j].lo, u*z, step(-1.0/3, z, step(1.0/5, z, -1.0/7)))
	return sum
}
