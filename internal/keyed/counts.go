package keyed

import (
	"math"

	"github.com/picoworld/picoworld/internal/portable"
)

// rejectionFrom is the least mean for which Hörmann's hats are valid. Below
// it a count is found by walking up its distribution.
const rejectionFrom = 10

// Poisson returns a count with the given mean, in time that does not grow
// with it. A mean that is negative or not finite gives NaN.
func Poisson(bits uint64, mean float64) float64 {
	if !(mean >= 0 && mean <= math.MaxFloat64) {
		return math.NaN()
	}
	if mean < rejectionFrom {
		return walk(Unit(bits), portable.Exp(-mean), mean, 0)
	}
	b := 0.931 + float64(2.53*math.Sqrt(mean))
	h := hat{
		a: float64(0.02483*b) - 0.059, b: b, centre: mean + 0.43, most: math.MaxFloat64,
		squeeze: 0.9277 - 3.6224/(b-2), scale: 1.1239 + 1.1328/(b-3.4),
	}
	return h.draw(Stream(bits), func(k float64) float64 { return logPoisson(k, mean) })
}

// Binomial returns the successes in n trials of chance p, in time that does
// not grow with n. A fractional n is rounded down. It gives NaN unless n is
// finite and not negative and p is from 0 to 1.
func Binomial(bits uint64, n, p float64) float64 {
	if !(n >= 0 && n <= math.MaxFloat64 && p >= 0 && p <= 1) {
		return math.NaN()
	}
	n = math.Floor(n)
	if p > 0.5 {
		return n - Binomial(bits, n, 1-p)
	}
	mean, odds := float64(n*p), p/(1-p)
	if mean < rejectionFrom {
		none := portable.Exp(float64(n * portable.Log1p(-p)))
		return min(n, walk(Unit(bits), none, float64((n+1)*odds), odds))
	}
	// A binomial is two Poisson counts, given their sum.
	logChance := func(k float64) float64 {
		return logPoisson(k, mean) + logPoisson(n-k, n-mean) - logPoisson(n, n)
	}
	sd := math.Sqrt(mean * (1 - p))
	b := 1.15 + float64(2.53*sd)
	h := hat{
		a: float64(0.0248*b) + float64(0.01*p) - 0.0873, b: b, centre: mean + 0.5, most: n,
		squeeze: 0.92 - 4.2/b, scale: (2.83 + 5.1/b) * sd,
	}
	mode := math.Floor(mean + p)
	return h.draw(Stream(bits), func(k float64) float64 { return logChance(k) - logChance(mode) })
}

// walk inverts a distribution at u. The chance of 0 is given, and that of k
// is a/k - b times that of k-1.
func walk(u, chance, a, b float64) float64 {
	k := 0.0
	for u >= chance && chance > 0x1p-64 {
		u -= chance
		k++
		chance = float64(chance * (a/k - b))
	}
	return k
}

// hat holds the constants of transformed rejection with a squeeze: PTRS and
// BTRS of Hörmann (1993).
type hat struct {
	a, b, centre, most, squeeze, scale float64
}

func (h *hat) draw(s Stream, logChance func(k float64) float64) float64 {
	for {
		u, v := s.Unit()-0.5, s.Unit()
		edge := 0.5 - math.Abs(u)
		k := math.Floor(float64((2*h.a/edge+h.b)*u) + h.centre)
		if k < 0 || k > h.most {
			continue
		}
		if edge >= 0.07 && v <= h.squeeze || portable.Log(v*h.scale/(h.a/(edge*edge)+h.b)) <= logChance(k) {
			return k
		}
	}
}

// logPoisson returns the logarithm of the chance of k. It is arranged about
// k - mean, since the usual form cancels to noise for a large mean.
func logPoisson(k, mean float64) float64 {
	if k < 16 {
		factorial := 1.0
		for i := 2.0; i <= k; i++ {
			factorial *= i
		}
		return float64(k*portable.Log(mean)) - mean - portable.Log(factorial)
	}
	z := 1 / (k * k)
	stirling := (1.0/12 - float64(z*(1.0/360-float64(z*(1.0/1260-z/1680))))) / k
	deviance := float64(k*portable.Log1p((k-mean)/mean)) - (k - mean)
	return -deviance - stirling - portable.Log(math.Sqrt(k)*(math.Sqrt2*math.SqrtPi))
}
