package genome

import "github.com/picoworld/picoworld/internal/keyed"

// Mate returns the genotype of an offspring of t and other. A haploid is a
// recombinant of the two. A diploid has a gamete from each, t's first. It then
// mutates as in Bud.
//
// Recombination starts on either chromosome with equal chance, and changes to
// the other between neighbouring genes with the chance Spec.Crossover. Genes
// are aligned by locus, so a gene that only one side has is passed on half the
// time. If the result would exceed Spec.MaxGenes, the starting chromosome is
// passed on whole.
//
// Mate panics if the two belong to different Genomes.
func (t *Genotype) Mate(other *Genotype, rates Rates, key uint64) *Genotype {
	g := t.Genome()
	if other.Genome() != g {
		panic("genome: Mate needs two genotypes of one Genome")
	}
	s := keyed.Stream(key)
	alleles := make([]allele, 0, 16)
	if n := max(t.Len(), other.Len()); n > cap(alleles) {
		alleles = make([]allele, 0, n)
	}
	var split int
	if g.ploidy == 1 {
		alleles = g.recombine(alleles, t.strand(0), other.strand(0), &s)
		split = len(alleles)
	} else {
		alleles = g.recombine(alleles, t.strand(0), t.strand(1), &s)
		split = len(alleles)
		alleles = g.recombine(alleles, other.strand(0), other.strand(1), &s)
	}
	return g.assemble(alleles, split, t, other).Bud(rates, s.Next())
}

// strand is one chromosome of a genotype.
type strand struct {
	owner *Genotype
	first int // the index in owner of genes[0]
	genes []gene
}

func (t *Genotype) strand(chromosome int) strand {
	from, to := t.layout.chromosome(chromosome)
	return strand{t, from, t.layout.genes[from:to]}
}

// recombine appends a recombinant of two chromosomes to out.
func (g *Genome) recombine(out []allele, a, b strand, s *keyed.Stream) []allele {
	sides, before := [2]strand{a, b}, len(out)
	first := s.Next() & 1
	side := first
	for i, j := range homologues(a.genes, b.genes) {
		if k, from := [2]int{i, j}[side], &sides[side]; k != absent {
			out = append(out, from.owner.allele(from.first+k))
		}
		if s.Unit() < g.crossover {
			side ^= 1
		}
	}
	if whole := sides[first]; len(out)-before > g.maxGenes {
		out = out[:before]
		for k := range whole.genes {
			out = append(out, whole.owner.allele(whole.first+k))
		}
	}
	return out
}
