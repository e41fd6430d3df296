package genome_test

import (
	"fmt"
	"log"

	"github.com/picoworld/picoworld/genome"
)

// Keep the faster of parent and child, and speed climbs to its maximum.
func Example() {
	g, err := genome.New(genome.Spec{Word: 6, Modules: []genome.Module{{Name: "speed", Min: 1, Max: 3}}})
	if err != nil {
		log.Fatal(err)
	}
	best := g.Random(1)
	for key := range uint64(2000) {
		if child := best.Bud(genome.Rates{Point: 0.05}, key); child.Phenotype()[0] > best.Phenotype()[0] {
			best = child
		}
	}
	fmt.Println(best, best.Phenotype())
	// Output: TTTTTT [3]
}

// Mendel's cross: two hybrids give three tall offspring to one short.
func ExampleGenotype_Mate() {
	g, err := genome.New(genome.Spec{
		Alphabet: "tT", Word: 1, Ploidy: 2,
		Modules: []genome.Module{{Name: "tall", Max: 1, Dominance: new(1.0)}},
	})
	if err != nil {
		log.Fatal(err)
	}
	hybrid, err := g.Parse("T / t")
	if err != nil {
		log.Fatal(err)
	}
	var tall float64
	offspring := make([]*genome.Genotype, 100_000)
	for i := range offspring {
		offspring[i] = hybrid.Mate(hybrid, genome.Rates{}, uint64(i))
		tall += offspring[i].Phenotype()[0] / 100_000
	}
	d := genome.Measure(offspring)
	fmt.Printf("tall %.2f, genotypes %d, heterozygosity %.2f\n", tall, d.Richness, d.Heterozygosity)
	// Output: tall 0.75, genotypes 3, heterozygosity 0.50
}

// One gene makes its bearer larger and slower, but only under a condition.
func ExampleGenotype_ExpressUnder() {
	const adult = 0
	g, err := genome.New(genome.Spec{
		Word:    2,
		Modules: []genome.Module{{Name: "size", Min: 1, Max: 7}, {Name: "speed", Max: 1, Genes: 1}},
		Genes: []genome.Gene{{
			Feeds: []genome.Feed{{Module: "size", Weight: 1}, {Module: "speed", Weight: -1}}, Condition: new(adult),
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	founder, err := g.Founder(map[string]string{"speed": "TT"})
	if err != nil {
		log.Fatal(err)
	}
	x, values := founder.Genotype(1), make([]float64, 2)
	for _, gene := range x.Genes() {
		fmt.Println(gene.Word, gene.Feeds)
	}
	x.ExpressUnder(0, values)
	fmt.Println("young:", values)
	x.ExpressUnder(1<<adult, values)
	fmt.Println("adult:", values)
	// Output:
	// TT [{speed 1}]
	// TT [{size 1} {speed -1}]
	// young: [1 1]
	// adult: [7 0.5]
}
