package genome_test

import (
	"fmt"
	"testing"

	"github.com/picoworld/picoworld/genome"
)

// weights has 128 modules of a gene each, as a neural controller might.
func weights() *genome.Genome {
	var spec genome.Spec
	for i := range 128 {
		spec.Modules = append(spec.Modules, genome.Module{Name: fmt.Sprint("w", i), Min: -4, Max: 4, Decode: genome.DecodeEffect, Step: 0.05})
	}
	return must(genome.New(spec))
}

func BenchmarkBirth(b *testing.B) {
	for _, c := range []struct {
		name   string
		genome *genome.Genome
		rates  genome.Rates
	}{
		{"unmutated", fiveGenes(1), genome.Rates{Point: 1e-9}},
		{"five genes", fiveGenes(1), genome.Rates{Point: 0.005}},
		{"structural", fiveGenes(1), genome.Rates{Point: 0.005, Duplicate: 0.001, Delete: 0.001}},
		{"diploid", fiveGenes(2), genome.Rates{Point: 0.005}},
		{"128 effects", weights(), genome.Rates{Point: 0.02}},
	} {
		x, y := c.genome.Random(1), c.genome.Random(2)
		b.Run("Bud/"+c.name, func(b *testing.B) {
			for key := uint64(0); b.Loop(); key++ {
				x.Bud(c.rates, key)
			}
		})
		b.Run("Mate/"+c.name, func(b *testing.B) {
			for key := uint64(0); b.Loop(); key++ {
				x.Mate(y, c.rates, key)
			}
		})
	}
}

func BenchmarkMeasure(b *testing.B) {
	population := []*genome.Genotype{fiveGenes(1).Random(1)}
	for i := range 3500 {
		population = append(population, population[i/2].Bud(genome.Rates{Point: 0.005}, uint64(i)))
	}
	for b.Loop() {
		genome.Measure(population)
	}
}

func BenchmarkString(b *testing.B) {
	for x := fiveGenes(1).Random(1); b.Loop(); {
		_ = x.String()
	}
}
