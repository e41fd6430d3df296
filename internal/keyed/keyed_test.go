package keyed

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/picoworld/picoworld/internal/statcheck"
)

// fit checks draws against a distribution function, over the classes that
// end at the given ascending edges and one class beyond them.
func fit(draws int, draw func(bits uint64) float64, cdf func(float64) float64, edges []float64) statcheck.Result {
	counts, shares := make([]int, len(edges)+1), make([]float64, len(edges)+1)
	for i := range draws {
		class, _ := slices.BinarySearch(edges, draw(Join(7, uint64(i))))
		counts[class]++
	}
	below := 0.0
	for i, edge := range edges {
		shares[i], below = cdf(edge)-below, cdf(edge)
	}
	shares[len(edges)] = 1 - below
	return statcheck.Shares(counts, shares)
}

func steps(from, to, by float64) (edges []float64) {
	for x := from; x <= to; x += by {
		edges = append(edges, x)
	}
	return edges
}

func TestContinuousDistributions(t *testing.T) {
	const draws = 4_000_000
	fit(draws, Unit, distuv.UnitUniform.CDF, steps(0.01, 0.995, 0.01)).Require(t, "Unit")
	fit(draws, Normal, distuv.UnitNormal.CDF, steps(-5, 5, 0.1)).Require(t, "Normal")
	fit(draws, Exponential, distuv.Exponential{Rate: 1}.CDF, steps(0.1, 14, 0.1)).Require(t, "Exponential")
	fit(draws, Normal, distuv.Normal{Sigma: 1.01}.CDF, steps(-5, 5, 0.1)).Refute(t, "a 1% wider normal")
}

func TestZigguratsClose(t *testing.T) {
	for _, z := range []*ziggurat{&normalLayers, &exponentialLayers} {
		top, base := z.width[layers-1]*(1-z.height[layers-1]), z.width[0]*z.height[1]
		if math.Abs(top/base-1) > 1e-10 {
			t.Errorf("the top layer has area %v and the base %v", top, base)
		}
	}
}

func TestCountDistributions(t *testing.T) {
	check := func(what string, draw func(uint64) float64, cdf func(float64) float64, mean, variance float64) {
		sd := math.Sqrt(variance)
		edges := steps(max(0, math.Floor(mean-5*sd)), mean+5*sd+1, math.Ceil(sd/8))
		fit(300_000, draw, cdf, edges).Require(t, what)
	}
	for _, mean := range []float64{0.01, 1, 9.99, 10, 17.3, 400, 1e5} {
		check(fmt.Sprint("Poisson ", mean), func(bits uint64) float64 { return Poisson(bits, mean) },
			distuv.Poisson{Lambda: mean}.CDF, mean, mean)
	}
	for _, d := range []distuv.Binomial{{N: 1, P: 0.3}, {N: 19, P: 0.5}, {N: 20, P: 0.5}, {N: 50, P: 0.9}, {N: 100, P: 0.11}, {N: 1e4, P: 0.7}, {N: 1e6, P: 2e-6}} {
		check(fmt.Sprint("Binomial ", d.N, d.P), func(bits uint64) float64 { return Binomial(bits, d.N, d.P) },
			d.CDF, d.Mean(), d.Variance())
	}
	limit := distuv.Normal{Mu: 1e15, Sigma: math.Sqrt(1e15)}
	check("huge Poisson", func(bits uint64) float64 { return Poisson(bits, 1e15) }, limit.CDF, 1e15, 1e15)
	check("huge Binomial", func(bits uint64) float64 { return Binomial(bits, 4e15, 0.5) - 1e15 }, limit.CDF, 1e15, 1e15)
}

func TestCountsAtTheirLimits(t *testing.T) {
	for i := range uint64(1000) {
		bits := Join(i, 0)
		got := []float64{Poisson(bits, 0), Binomial(bits, 0, 0.5), Binomial(bits, 9, 0), Binomial(bits, 9.5, 1), Poisson(bits, 1e300), Binomial(bits, 1e300, 0.5)}
		if want := []float64{0, 0, 0, 9, 1e300, 5e299}; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	for i, got := range []float64{Poisson(1, -1), Poisson(1, math.Inf(1)), Poisson(1, math.NaN()), Binomial(1, -1, 0.5), Binomial(1, 5, 1.5), Binomial(1, 5, math.NaN())} {
		if !math.IsNaN(got) {
			t.Errorf("bad arguments %d gave %v, want NaN", i, got)
		}
	}
}

func TestRelatedKeysAreIndependent(t *testing.T) {
	for name, pair := range map[string]func(i uint64) (a, b uint64){
		"next key":  func(i uint64) (a, b uint64) { return Join(2*i, 5), Join(2*i+1, 5) },
		"next part": func(i uint64) (a, b uint64) { return Join(5, 2*i), Join(5, 2*i+1) },
		"swapped":   func(i uint64) (a, b uint64) { return Join(i, 3), Join(3, i) },
		"stream":    func(i uint64) (a, b uint64) { s := Stream(i); return s.Next(), s.Next() },
		"both uses": func(i uint64) (a, b uint64) { s := Stream(i); return s.Next(), Join(i, 1) },
		"text":      func(i uint64) (a, b uint64) { return Text(fmt.Sprint(i)), Text(fmt.Sprint(i, "\x00")) },
	} {
		counts := make([]int, 100)
		for i := range uint64(200_000) {
			a, b := pair(i)
			counts[10*Below(a, 10)+Below(b, 10)]++
		}
		statcheck.Shares(counts, slices.Repeat([]float64{1}, 100)).Require(t, name)
	}
}

var draws = []struct {
	name   string
	digest uint64
	draw   func(bits uint64) float64
}{
	{"Unit", 0x8e868b2357f82092, Unit},
	{"Below", 0xe23f8cc30ace1fb1, func(bits uint64) float64 { return float64(Below(bits, 1000)) }},
	{"Normal", 0x783d4a5581571ef8, Normal},
	{"Exponential", 0x53cf97de14aa2533, Exponential},
	{"SmallPoisson", 0xd5b150aa9af9cd25, func(bits uint64) float64 { return Poisson(bits, 2.5) }},
	{"LargePoisson", 0x62bd3f42c4d6f3ba, func(bits uint64) float64 { return Poisson(bits, 250) }},
	{"SmallBinomial", 0x537190f7271dae7, func(bits uint64) float64 { return Binomial(bits, 12, 0.3) }},
	{"LargeBinomial", 0x5d40eeea6110d417, func(bits uint64) float64 { return Binomial(bits, 1200, 0.3) }},
}

func TestGoldenDigests(t *testing.T) {
	for _, c := range draws {
		s, digest := Stream(Text(c.name)), uint64(0)
		for range 100_000 {
			digest = Join(digest, math.Float64bits(c.draw(s.Next())))
		}
		if digest != c.digest {
			t.Errorf("%s: digest %#x, want %#x", c.name, digest, c.digest)
		}
	}
}

func BenchmarkDraws(b *testing.B) {
	for _, c := range draws {
		b.Run(c.name, func(b *testing.B) {
			for s := Stream(1); b.Loop(); {
				c.draw(s.Next())
			}
		})
	}
}
