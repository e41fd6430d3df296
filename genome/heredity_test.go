package genome_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/picoworld/picoworld/genome"
	"github.com/picoworld/picoworld/internal/statcheck"
)

const births = 60_000

// fiveGenes has five words of 12 letters.
func fiveGenes(ploidy int) *genome.Genome {
	return must(genome.New(genome.Spec{Ploidy: ploidy, Modules: units("a", "b", "c", "d", "e")}))
}

func binomial(n int, p float64) []float64 {
	shares := make([]float64, n+1)
	for k := range shares {
		shares[k] = distuv.Binomial{N: float64(n), P: p}.Prob(float64(k))
	}
	return shares
}

// outcomes checks how often each genotype is born, and that no other is.
func outcomes(t *testing.T, want map[string]float64, birth func(key uint64) *genome.Genotype) {
	t.Helper()
	seen := map[string]int{}
	for key := range uint64(births) {
		seen[birth(key).String()]++
	}
	counts, shares := []int{births}, []float64{0}
	for text, share := range want {
		counts, shares = append(counts, seen[text]), append(shares, share)
		counts[0] -= seen[text]
	}
	statcheck.Shares(counts, shares).Require(t, fmt.Sprint(seen))
}

func TestLettersMutateIndependentlyAndEvenly(t *testing.T) {
	parent := must(fiveGenes(1).Parse(strings.Repeat("CCCCCCCCCCCC ", 5)))
	for _, rate := range []float64{0.0005, 0.005, 0.015, 0.3} {
		perBirth, perSite := make([]int, 61), make([]int, 60*4)
		for key := range uint64(births) {
			child := parent.Bud(genome.Rates{Point: rate}, key)
			n := 0
			for site, letter := range strings.ReplaceAll(child.String(), " ", "") {
				if letter != 'C' {
					perSite[4*site+strings.IndexRune("ACGT", letter)]++
					n++
				}
			}
			if perBirth[n]++; (n == 0) != (child == parent) {
				t.Fatalf("with %d mutations, sharing is %v", n, child == parent)
			}
		}
		statcheck.Shares(perBirth, binomial(60, rate)).Require(t, fmt.Sprint("mutations a birth at ", rate))
		statcheck.Shares(perBirth, binomial(60, 1.2*rate)).Refute(t, "a rate a fifth higher")
		statcheck.Shares(perSite, slices.Repeat([]float64{1, 0, 1, 1}, 60)).Require(t, "sites and letters")
	}
	if n := differences(parent.String(), parent.Bud(genome.Rates{Point: 1}, 1).String()); n != 60 {
		t.Errorf("a rate of 1 changed %d letters of 60", n)
	}
}

func TestEffectsTakeNormalSteps(t *testing.T) {
	viability := genome.Module{Name: "viability", Max: 2, Decode: genome.DecodeEffect, Step: 0.0025}
	parent := must(genome.New(genome.Spec{Modules: []genome.Module{viability}})).Random(1)
	if got := parent.Phenotype()[0]; got != 1 {
		t.Fatalf("viability starts at %v", got)
	}
	var effects, squares []float64
	for key := range uint64(1_000_000) {
		if child := parent.Bud(genome.Rates{Point: 0.01}, key); child != parent {
			effect := child.Phenotype()[0] - 1
			effects, squares = append(effects, effect), append(squares, effect*effect)
		}
	}
	statcheck.Proportion(len(effects), 1_000_000, 0.01).Require(t, "births that mutate")
	statcheck.Mean(effects, 0).Require(t, "mean effect")
	statcheck.Mean(squares, 0.005*0.005).Require(t, "variance")
}

func TestStructuralMutations(t *testing.T) {
	spec := tenths(append(units("a", "b", "c"), genome.Module{Name: "long", Word: 2}))
	spec.MaxGenes = 4
	g := must(genome.New(spec))
	budding := func(text string, rates genome.Rates) func(uint64) *genome.Genotype {
		parent := must(g.Parse(text))
		return func(key uint64) *genome.Genotype { return parent.Bud(rates, key) }
	}
	outcomes(t, map[string]float64{"1:5": 0.9*0.8 + 0.1*0.2, "1:5 1:5": 0.1 * 0.8, "none:": 0.9 * 0.2},
		budding("1:5", genome.Rates{Duplicate: 0.1, Delete: 0.2}))
	outcomes(t, map[string]float64{"1:5 4:12": 0.9, "1>b:5 4:12": 0.05, "1>c:5 4:12": 0.05},
		budding("1:5 4:12", genome.Rates{Retarget: 0.1}))
	// Only one duplication fits, and no gene is favoured for it.
	outcomes(t, map[string]float64{"1:1 2:2 3:3": 5, "1:1 1:1 2:2 3:3": 1, "1:1 2:2 2:2 3:3": 1, "1:1 2:2 3:3 3:3": 1},
		budding("1:1 2:2 3:3", genome.Rates{Duplicate: 0.5}))
}

func TestRecombination(t *testing.T) {
	const c = 0.1
	mating := func(ploidy int, mother, father string) func(uint64) *genome.Genotype {
		spec := tenths(units("a", "b", "c"))
		spec.Ploidy, spec.Crossover, spec.MaxGenes = ploidy, new(c), 3
		g := must(genome.New(spec))
		x, y := must(g.Parse(mother)), must(g.Parse(father))
		return func(key uint64) *genome.Genotype { return x.Mate(y, genome.Rates{}, key) }
	}
	none, one, two := (1-c)*(1-c), c*(1-c), c*c
	gametes := map[string]float64{"0 0 0": none, "1 1 1": none, "0 0 1": one, "0 1 1": one, "1 0 0": one, "1 1 0": one, "0 1 0": two, "1 0 1": two}
	outcomes(t, gametes, mating(1, "0 0 0", "1 1 1"))

	zygotes := map[string]float64{}
	for gamete, share := range gametes {
		zygotes[gamete+" / 2 2 2"], zygotes[gamete+" / 3 2 2"] = share, share
	}
	outcomes(t, zygotes, mating(2, "0 0 0 / 1 1 1", "2 2 2 / 3 2 2"))

	outcomes(t, map[string]float64{"0 0 0": none, "1:1 3:1": none, "0 0 1": one, "1:0 3:1": one, "1 0 0": one, "1:1 3:0": one, "1:0 3:0": two, "1 0 1": two},
		mating(1, "0 0 0", "1:1 3:1"))

	// One crossover in the middle would give all four genes.
	tooLong := mating(1, "1:0 1:0", "2:1 2:1")
	for key := range uint64(2000) {
		if child := tooLong(key); child.Len() > 3 {
			t.Fatalf("%v is longer than the limit", child)
		}
	}
}

func TestMatingMutates(t *testing.T) {
	parent := must(fiveGenes(2).Parse(strings.Repeat("AAAAAAAAAAAA ", 5) + "/" + strings.Repeat(" AAAAAAAAAAAA", 5)))
	counts, text := make([]int, 121), parent.String()
	for key := range uint64(births) {
		counts[differences(text, parent.Mate(parent, genome.Rates{Point: 0.01}, key).String())]++
	}
	statcheck.Shares(counts, binomial(120, 0.01)).Require(t, "mutations a birth")
}

func TestRandomWordsAreUniform(t *testing.T) {
	g := must(genome.New(genome.Spec{Alphabet: "abc", Word: 2, Ploidy: 2, Modules: units("m")}))
	want := map[string]float64{}
	for i := range 81 {
		want[fmt.Sprintf("%c%c / %c%c", 'a'+i%3, 'a'+i/3%3, 'a'+i/9%3, 'a'+i/27)] = 1
	}
	outcomes(t, want, g.Random)
}

// The manual states this rate of drift towards mid-range.
func TestSummedWordsDriftToTheMiddle(t *testing.T) {
	parent := must(fiveGenes(1).Parse(strings.Repeat("TTTTTTTTTTTT ", 5)))
	levels := make([]float64, 5000)
	for i := range levels {
		x := parent
		for generation := range 20 {
			x = x.Bud(genome.Rates{Point: 0.02}, uint64(20*i+generation))
		}
		levels[i] = x.Levels()[0]
	}
	statcheck.Mean(levels, 0.5+0.5*math.Pow(1-0.02*4/3, 20)).Require(t, "level after 20 births")
}

func TestAllocations(t *testing.T) {
	parent := fiveGenes(1).Random(1)
	for want, rates := range []genome.Rates{{Point: 1e-9, Delete: 1e-9}, {Point: 0.5}} {
		if got := testing.AllocsPerRun(100, func() { parent.Bud(rates, 7) }); got != float64(want) {
			t.Errorf("Bud at %+v allocates %v times, want %d", rates, got, want)
		}
	}
}
