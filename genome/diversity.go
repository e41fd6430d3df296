package genome

import (
	"math"
	"math/bits"
	"slices"

	"github.com/picoworld/picoworld/internal/keyed"
	"github.com/picoworld/picoworld/internal/portable"
)

// Diversity describes a population. It does not depend on the members' order.
// With no members, Richness is 0 and the rest are NaN.
type Diversity struct {
	// Richness is the number of different genotypes. Diploids that differ
	// only in which chromosome came first count as one.
	Richness int
	// Shannon is the entropy of the genotypes' frequencies, in bits.
	Shannon float64
	// Heterozygosity is the chance that two chromosomes, drawn with
	// replacement, differ at a locus, averaged over the declared loci. A
	// deletion or duplication makes a different allele.
	Heterozygosity float64
	// MeanLength is the mean number of genes on a chromosome.
	MeanLength float64
}

// Measure describes a population of one genome. It tells genotypes and alleles
// apart by 64-bit hashes.
func Measure(population []*Genotype) Diversity {
	if len(population) == 0 {
		return Diversity{0, math.NaN(), math.NaN(), math.NaN()}
	}
	g := population[0].Genome()
	counter := newTally(len(population))
	for i, t := range population {
		counter.add(t.unorderedHash(), i, 1)
	}
	d := Diversity{Richness: len(counter.classes), Shannon: counter.entropy(len(population))}

	// Each different chromosome, to be read one locus at a time.
	unread, counts, genes := make([]strand, 0, d.Richness*g.ploidy), make([]int, 0, d.Richness*g.ploidy), 0
	for _, c := range counter.classes {
		genes += c.count * population[c.first].Len()
		for chromosome := range g.ploidy {
			unread, counts = append(unread, population[c.first].strand(chromosome)), append(counts, c.count)
		}
	}
	chromosomes := len(population) * g.ploidy
	d.MeanLength = float64(genes) / float64(chromosomes)
	counter = newTally(len(unread))
	for locus := range g.loci {
		counter.reset()
		for i := range unread {
			counter.add(unread[i].takeLocus(int32(locus)), i, counts[i])
		}
		d.Heterozygosity += counter.unlikeness(chromosomes)
	}
	d.Heterozygosity /= float64(len(g.loci))
	return d
}

// takeLocus removes a locus's genes from the front of s and returns their hash.
func (s *strand) takeLocus(locus int32) (hash uint64) {
	for len(s.genes) > 0 && s.genes[0].locus == locus {
		hash = keyed.Join(hash, s.genes[0].hash())
		for _, cell := range s.owner.word(s.first) {
			hash = keyed.Join(hash, cell)
		}
		s.genes, s.first = s.genes[1:], s.first+1
	}
	return hash
}

// unorderedHash is a hash that ignores which chromosome is first.
func (t *Genotype) unorderedHash() (sum uint64) {
	if t.Genome().ploidy == 1 {
		return t.hash
	}
	for chromosome := range 2 {
		var hash uint64
		for s := t.strand(chromosome); len(s.genes) > 0; {
			hash = keyed.Join(hash, s.takeLocus(s.genes[0].locus))
		}
		sum += hash
	}
	return sum
}

// tally counts well-mixed hashes, by open addressing.
type tally struct {
	slots   []int32 // an index in classes plus 1, or 0 if free
	classes []class
}

// class is a hash, the first item that had it, and its count.
type class struct {
	hash         uint64
	first, count int
}

// newTally returns a tally with room for n different hashes.
func newTally(n int) *tally {
	return &tally{make([]int32, 2<<bits.Len(uint(n))), make([]class, 0, n)}
}

func (t *tally) reset() {
	clear(t.slots)
	t.classes = t.classes[:0]
}

func (t *tally) add(hash uint64, item, count int) {
	for probe := hash; ; probe++ {
		slot := &t.slots[probe&uint64(len(t.slots)-1)]
		if *slot == 0 {
			t.classes = append(t.classes, class{hash, item, count})
			*slot = int32(len(t.classes))
			return
		}
		if c := &t.classes[*slot-1]; c.hash == hash {
			c.count += count
			return
		}
	}
}

// entropy returns Shannon's, in bits, of counts that sum to total. It adds
// the terms by size, so that the order of counting cannot matter.
func (t *tally) entropy(total int) (nats float64) {
	largest := slices.MaxFunc(t.classes, func(a, b class) int { return a.count - b.count })
	having := make([]int, largest.count+1)
	for _, c := range t.classes {
		having[c.count]++
	}
	for count, classes := range having {
		if classes > 0 {
			nats += float64(float64(count*classes) / float64(total) * portable.Log(float64(total)/float64(count)))
		}
	}
	return nats / math.Ln2
}

// unlikeness returns the chance that two draws from the total differ.
func (t *tally) unlikeness(total int) float64 {
	unlike := 0
	for _, c := range t.classes {
		unlike += c.count * (total - c.count)
	}
	return float64(unlike) / float64(total*total)
}
