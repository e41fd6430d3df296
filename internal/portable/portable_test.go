package portable

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// The references are Taylor series in 300-bit arithmetic, since package math
// is less accurate than the code under test.
func precise(x float64) *big.Float { return new(big.Float).SetPrec(300).SetFloat64(x) }

// taylor returns the sums of the terms x^n/n! for each value of n mod 4.
func taylor(x *big.Float) (sums [4]*big.Float) {
	sums = [4]*big.Float{precise(0), precise(0), precise(0), precise(0)}
	term := precise(1)
	for n := 0; term.Sign() != 0 && term.MantExp(nil) > -200; n++ {
		sums[n%4].Add(sums[n%4], term)
		term.Quo(term.Mul(term, x), precise(float64(n+1)))
	}
	return sums
}

func preciseExp(x *big.Float) *big.Float {
	s := taylor(precise(0).SetMantExp(x, -10))
	e := s[0].Add(s[0].Add(s[0], s[1]), s[2].Add(s[2], s[3]))
	for range 10 {
		e.Mul(e, e)
	}
	return e
}

// preciseLog improves an estimate by a step of Newton's method.
func preciseLog(x *big.Float, estimate float64) *big.Float {
	l := preciseExp(precise(-estimate))
	return l.Add(l.Sub(l.Mul(l, x), precise(1)), precise(estimate))
}

func preciseSinCos(x float64) (sin, cos *big.Float) {
	s := taylor(precise(x))
	return s[1].Sub(s[1], s[3]), s[0].Sub(s[0], s[2])
}

// spread draws numbers of either sign whose sizes cover 2^low to 2^high.
func spread(r *rand.Rand, low, high int) float64 {
	return math.Ldexp(float64(1-2*r.IntN(2))*(1+float64(r.Float64())), low+r.IntN(high-low))
}

var functions = []struct {
	name      string
	ulps      float64
	digest    uint64
	f, std    func(x, y float64) float64
	draw      func(r *rand.Rand) (x, y float64)
	reference func(x, y float64) *big.Float
}{
	{"Exp", 1, 0x9e342aef8d61c674, unary(Exp), unary(math.Exp), within(-12, 9),
		func(x, _ float64) *big.Float { return preciseExp(precise(x)) }},
	{"Log", 1, 0x534f17daf994f4f6, unary(Log), unary(math.Log),
		func(r *rand.Rand) (x, y float64) { return Exp(spread(r, -20, 9)), 0 },
		func(x, _ float64) *big.Float { return preciseLog(precise(x), math.Log(x)) }},
	{"Log1p", 2, 0xf534aaf92de8f468, unary(Log1p), unary(math.Log1p), within(-60, 0),
		func(x, _ float64) *big.Float {
			return preciseLog(precise(0).Add(precise(1), precise(x)), math.Log1p(x))
		}},
	{"Pow", 2, 0xcaa51db3781c8029, Pow, math.Pow,
		func(r *rand.Rand) (x, y float64) {
			l := spread(r, -12, 4)
			return Exp(l), spread(r, -2, 9) / l
		},
		func(x, y float64) *big.Float {
			l := preciseLog(precise(x), math.Log(x))
			return preciseExp(l.Mul(l, precise(y)))
		}},
	{"Tanh", 2, 0xa72e25446c7950c3, unary(Tanh), unary(math.Tanh), within(-12, 5),
		func(x, _ float64) *big.Float {
			e := preciseExp(precise(2 * x))
			return e.Quo(precise(0).Sub(e, precise(1)), precise(0).Add(e, precise(1)))
		}},
	{"Sin", 1, 0x74aede03c06625df, unary(Sin), unary(math.Sin), within(-4, 5),
		func(x, _ float64) *big.Float { sin, _ := preciseSinCos(x); return sin }},
	{"Cos", 1, 0x31a3c172ff9028fe, unary(Cos), unary(math.Cos), within(-4, 5),
		func(x, _ float64) *big.Float { _, cos := preciseSinCos(x); return cos }},
	{"Atan2", 2, 0x7cc241f708fd5501, Atan2, math.Atan2,
		func(r *rand.Rand) (y, x float64) { return spread(r, -5, 5), spread(r, -5, 5) },
		func(y, x float64) *big.Float {
			// The estimate plus the angle that remains after turning back by it.
			estimate := math.Atan2(y, x)
			sin, cos := preciseSinCos(estimate)
			rest := sin.Sub(cos.Mul(cos, precise(y)), sin.Mul(sin, precise(x)))
			return rest.Add(rest.Quo(rest, precise(math.Hypot(x, y))), precise(estimate))
		}},
}

func unary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

func within(low, high int) func(*rand.Rand) (x, y float64) {
	return func(r *rand.Rand) (x, y float64) { return spread(r, low, high), 0 }
}

func TestAccuracy(t *testing.T) {
	for _, c := range functions {
		r, worst := rand.New(rand.NewPCG(1, 2)), 0.0
		for range 4000 {
			x, y := c.draw(r)
			got, want := c.f(x, y), c.reference(x, y)
			gap := precise(0).Sub(want, precise(got))
			ulps, _ := gap.SetMantExp(gap.Abs(gap), 53-want.MantExp(nil)).Float64()
			if worst = max(worst, ulps); ulps > c.ulps {
				t.Fatalf("%s(%v, %v) = %v, off by %.2f units in the last place", c.name, x, y, got, ulps)
			}
		}
		t.Logf("%s: at worst %.2f units in the last place", c.name, worst)
	}
}

func TestSpecialValuesMatchPackageMath(t *testing.T) {
	values := []float64{math.NaN()}
	for _, v := range []float64{0, 0.5, 1, 2, 3, 4, 5, 1e-30, 705, 800, 1e300, math.Inf(1)} {
		values = append(values, v, -v)
	}
	for _, c := range functions {
		for _, x := range values {
			for _, y := range values {
				got, want := c.f(x, y), c.std(x, y)
				if c.name == "Atan2" && x/y == 0 {
					want = math.Copysign(want, x) // Package math loses the sign when the slope underflows.
				}
				near := got == want || math.Abs(got/want-1) < 1e-12
				agree := near && math.Signbit(got) == math.Signbit(want) || math.IsNaN(got) && math.IsNaN(want)
				if !agree {
					t.Errorf("%s(%v, %v) = %v, want %v", c.name, x, y, got, want)
				}
			}
		}
	}
}

func TestEndsOfTheRange(t *testing.T) {
	for name, c := range map[string][2]float64{
		"smallest Exp":  {Exp(-745), 0x1p-1074},
		"subnormal Log": {Log(0x1p-1074), -1074 * math.Ln2},
		"subnormal Pow": {Pow(2, -1074), 0x1p-1074},
		"largest Pow":   {Pow(2, 1023), 0x1p1023},
		"Sin of π":      {Sin(math.Pi), math.Pi - 0x1.921fb54442d18p1},
		"huge Sin":      {Sin(-1e22), 0.8522008497671888017727},
	} {
		if c[0] != c[1] {
			t.Errorf("%s = %v, want %v", name, c[0], c[1])
		}
	}
}

func TestIntegerPowersAreExact(t *testing.T) {
	for x := -200.0; x <= 200; x++ {
		for n, want := 0.0, 1.0; n < 60 && math.Abs(want) < 1<<53; n, want = n+1, want*x {
			if got := Pow(x, n); got != want {
				t.Errorf("Pow(%v, %v) = %v, want %v", x, n, got, want)
			}
		}
	}
}

func TestGoldenDigests(t *testing.T) {
	for _, c := range functions {
		r, digest := rand.New(rand.NewPCG(3, 4)), uint64(0)
		for range 50000 {
			digest = (digest ^ digest>>32 ^ math.Float64bits(c.f(c.draw(r)))) * 0x9e3779b97f4a7c15
		}
		if digest != c.digest {
			t.Errorf("%s: digest %#x, want %#x", c.name, digest, c.digest)
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, c := range functions {
		r := rand.New(rand.NewPCG(5, 6))
		var x, y [1024]float64
		for i := range x {
			x[i], y[i] = c.draw(r)
		}
		run := func(f func(x, y float64) float64) func(*testing.B) {
			return func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					f(x[i%len(x)], y[i%len(y)])
				}
			}
		}
		b.Run(c.name+"/portable", run(c.f))
		b.Run(c.name+"/math", run(c.std))
	}
}
