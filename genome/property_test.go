package genome_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/picoworld/picoworld/genome"
	"github.com/picoworld/picoworld/internal/keyed"
)

// TestMain seeds the property tests. The flag -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// randomSpec draws a valid Spec that may use every feature.
func randomSpec(s *keyed.Stream) genome.Spec {
	letters := make([]rune, []int{2, 3, 4, 11, 20, 256}[s.Below(6)])
	for i := range letters {
		letters[i] = '一' + rune(i)
	}
	spec := genome.Spec{
		Alphabet: string(letters), Word: []int{1, 3, 32, 70}[s.Below(4)], Ploidy: 1 + int(s.Below(2)),
		Crossover: new(s.Unit()), MaxGenes: 20,
	}
	lowest := string(slices.Repeat(letters[:1], spec.Word))
	var wordReaders []genome.Feed
	for i := range 1 + s.Below(8) {
		m := []genome.Module{
			{}, {Decode: genome.DecodeBinary}, {Decode: genome.DecodeGray}, {Decode: genome.DecodeMatch, Target: lowest},
			{Decode: genome.DecodeTable, Table: map[string]float64{lowest: 1}, Default: 0.3}, {Decode: genome.DecodeEffect, Step: 0.3},
		}[s.Below(6)]
		m.Name, m.Genes, m.Dominance = fmt.Sprintf("m[%d]", i), int(s.Below(3)), new(s.Unit())
		m.Min, m.Max = -s.Unit(), s.Unit()
		m.Combine = []genome.Combiner{genome.CombineMean, genome.CombineSum, genome.CombineProduct}[s.Below(3)]
		spec.Modules = append(spec.Modules, m)
		if m.Decode != genome.DecodeEffect {
			wordReaders = append(wordReaders, genome.Feed{Module: m.Name, Weight: s.Normal()})
		}
	}
	for range min(len(wordReaders), 4) {
		gene := genome.Gene{Feeds: wordReaders[s.Below(uint64(len(wordReaders))):], Silent: s.Below(4) == 0}
		if s.Below(2) == 0 {
			gene.Condition = new(int(s.Below(64)))
		}
		spec.Genes = append(spec.Genes, gene)
	}
	return spec
}

// breed gives a small population some births of every kind. Each newborn is
// replaced by what visit returns.
func breed(g *genome.Genome, rates genome.Rates, s keyed.Stream, visit func(*genome.Genotype) *genome.Genotype) []*genome.Genotype {
	population := make([]*genome.Genotype, 6)
	for i := range population {
		population[i] = visit(g.Random(s.Next()))
	}
	for range 60 {
		child := population[s.Below(6)]
		switch kind := s.Below(20); {
		case kind == 0:
			child = must(child.Knockout(g.Modules()[0]))
		case kind < 10:
			child = child.Bud(rates, s.Next())
		default:
			child = child.Mate(population[s.Below(6)], rates, s.Next())
		}
		population[s.Below(6)] = visit(child)
	}
	return population
}

func drawWorld(t *rapid.T) (genome.Spec, genome.Rates, keyed.Stream) {
	s := keyed.Stream(rapid.Uint64().Draw(t, "key"))
	rate := rapid.SampledFrom([]float64{0, 0.002, 0.05, 0.4, 1})
	rates := genome.Rates{Point: rate.Draw(t, "point"), Duplicate: rate.Draw(t, "duplicate"), Delete: rate.Draw(t, "delete"), Retarget: rate.Draw(t, "retarget")}
	spec := randomSpec(&s)
	return spec, rates, s
}

func TestEveryGenotypeIsWithinItsLimitsAndNeverChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec, rates, s := drawWorld(t)
		atBirth := map[*genome.Genotype]string{}
		breed(must(genome.New(spec)), rates, s, func(x *genome.Genotype) *genome.Genotype {
			atBirth[x] = fmt.Sprint(x, x.Phenotype(), x.Hash())
			var lengths [2]int
			for chromosome := range x.Genes() {
				lengths[chromosome]++
			}
			if max(lengths[0], lengths[1]) > spec.MaxGenes || lengths[0]+lengths[1] != x.Len() {
				t.Fatalf("%v has chromosomes of %v genes", x, lengths)
			}
			under, levels := make([]float64, len(spec.Modules)), x.Levels()
			x.ExpressUnder(math.MaxUint64, under)
			for i, m := range spec.Modules {
				if v := x.Phenotype()[i]; v < m.Min || v > m.Max || v != under[i] || !(math.Abs(m.Min+levels[i]*(m.Max-m.Min)-v) < 1e-12) {
					t.Fatalf("%v gives %+v the value %v at level %v", x, m, v, levels[i])
				}
			}
			return x
		})
		for x, was := range atBirth {
			if is := fmt.Sprint(x, x.Phenotype(), x.Hash()); is != was {
				t.Fatalf("%s became %s", was, is)
			}
		}
	})
}

// A checkpoint saves genotypes as text, which must not alter their future.
func TestTextLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec, rates, s := drawWorld(t)
		g := must(genome.New(spec))
		direct := breed(g, rates, s, func(x *genome.Genotype) *genome.Genotype { return x })
		restored := breed(g, rates, s, func(x *genome.Genotype) *genome.Genotype {
			y := must(g.Parse(x.String()))
			if !y.Equal(x) || y.Hash() != x.Hash() || !slices.Equal(y.Phenotype(), x.Phenotype()) {
				t.Fatalf("%v with %v came back as %v with %v", x, x.Phenotype(), y, y.Phenotype())
			}
			return y
		})
		if !slices.EqualFunc(direct, restored, (*genome.Genotype).Equal) {
			t.Fatalf("%v became %v", direct, restored)
		}
		for _, x := range direct {
			for _, y := range restored {
				if same := x.String() == y.String(); same != x.Equal(y) || same != (x.Hash() == y.Hash()) {
					t.Fatalf("text, Equal and Hash disagree on %v and %v", x, y)
				}
			}
		}
		slices.Reverse(restored)
		if a, b := genome.Measure(direct), genome.Measure(restored); a != b {
			t.Fatalf("diversity is %+v, but %+v in reverse", a, b)
		}
	})
}

func TestGoldenDigests(t *testing.T) {
	var digest uint64
	for key := range keyed.Stream(40) {
		g := must(genome.New(randomSpec(&key)))
		rates := genome.Rates{Point: 0.01, Duplicate: 0.03, Delete: 0.02, Retarget: 0.02}
		d := genome.Measure(breed(g, rates, key, func(x *genome.Genotype) *genome.Genotype {
			digest = keyed.Join(digest, x.Hash()+keyed.Text(fmt.Sprint(x, x.Phenotype())))
			return x
		}))
		digest = keyed.Join(digest, keyed.Text(fmt.Sprint(d)))
	}
	if want := uint64(0xa6972d2d30ee803c); digest != want {
		t.Errorf("digest %#x, want %#x", digest, want)
	}
}
