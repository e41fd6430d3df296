package genome

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// noGenes is the text of an empty chromosome.
const noGenes = "none:"

// String returns the genotype as text that [Genome.Parse] reads back exactly:
// its words, with " / " between a diploid's chromosomes.
//
//	ACGT TTGA CCAT
//
// On a chromosome whose genes differ from a founder's, each word follows the
// number of its locus, from 1, then ! if it was knocked out and >module if it
// was re-targeted. An empty chromosome is "none:".
//
//	1:ACGT 1>sight:ACGA 3!:CCAT
func (t *Genotype) String() string {
	g := t.Genome()
	text := make([]byte, 0, 128)
	for chromosome := range g.ploidy {
		if chromosome > 0 {
			text = append(text, " / "...)
		}
		s := t.strand(chromosome)
		if len(s.genes) == 0 {
			text = append(text, noGenes...)
		}
		plain := slices.Equal(s.genes, g.declared.genes[:len(g.loci)])
		for k, e := range s.genes {
			if k > 0 {
				text = append(text, ' ')
			}
			if !plain {
				text = g.label(text, e)
			}
			text = g.alphabet.spell(text, t.word(s.first+k), g.loci[e.locus].length)
		}
	}
	return string(text)
}

// label appends what stands before a gene's word.
func (g *Genome) label(text []byte, e gene) []byte {
	declared := g.declared.genes[e.locus]
	text = strconv.AppendInt(text, int64(e.locus)+1, 10)
	if e.off != declared.off {
		text = append(text, '!')
	}
	if e.target != declared.target {
		text = append(append(text, '>'), g.modules[e.target].name...)
	}
	return append(text, ':')
}

// Parse reads a genotype in the form of [Genotype.String].
func (g *Genome) Parse(text string) (*Genotype, error) {
	if n := strings.Count(text, "/") + 1; n != g.ploidy {
		return nil, fmt.Errorf("the genotype has ploidy %d but the genome has ploidy %d; a / stands between a diploid's chromosomes", n, g.ploidy)
	}
	var chromosomes [2][]allele
	for i, part := range strings.Split(text, "/") {
		var err error
		if chromosomes[i], err = g.parseChromosome(part); err != nil {
			return nil, err
		}
	}
	return g.assemble(append(chromosomes[0], chromosomes[1]...), len(chromosomes[0])), nil
}

func (g *Genome) parseChromosome(text string) ([]allele, error) {
	if strings.TrimSpace(text) == noGenes {
		return nil, nil
	}
	count := 0
	for range strings.FieldsSeq(text) {
		count++
	}
	labelled := strings.Contains(text, ":")
	if !labelled && count != len(g.loci) {
		return nil, fmt.Errorf("the genotype must have a word for each of the genome's genes (%d), but has %d; was it made with another genome?", len(g.loci), count)
	}
	if count > g.maxGenes {
		return nil, fmt.Errorf("the genotype has %d genes on a chromosome; raise max_genes from %d", count, g.maxGenes)
	}
	alleles := make([]allele, 0, count)
	for field := range strings.FieldsSeq(text) {
		i := len(alleles)
		a, err := g.parseAllele(field, i, labelled)
		if err == nil && i > 0 && a.locus < alleles[i-1].locus {
			err = errors.New("it is out of order; list genes by their numbers, lowest first")
		}
		if err != nil {
			return nil, fmt.Errorf("gene %d of the genotype: %w", i+1, err)
		}
		alleles = append(alleles, a)
	}
	return alleles, nil
}

// parseAllele reads the gene at a position on its chromosome.
func (g *Genome) parseAllele(text string, position int, labelled bool) (a allele, err error) {
	if labelled {
		label, rest, found := strings.Cut(text, ":")
		if !found {
			return a, errors.New("it has no number; number every gene of a chromosome, as in 1:ACGT, or none")
		}
		if a.gene, err = g.parseLabel(label); err != nil {
			return a, err
		}
		text = rest
	} else {
		a.gene = g.declared.genes[position]
	}
	a.word, err = g.alphabet.read(text, g.loci[a.locus].length)
	return a, err
}

func (g *Genome) parseLabel(label string) (gene, error) {
	number, target, retargeted := strings.Cut(label, ">")
	number, off := strings.CutSuffix(number, "!")
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || n > len(g.loci) {
		return gene{}, fmt.Errorf("its number is %.40q; it must be from 1 to %d", number, len(g.loci))
	}
	e, at := g.declared.genes[n-1], &g.loci[n-1]
	e.off = e.off || off
	if retargeted {
		if e.target, err = g.find(target); err != nil {
			return e, err
		}
		if g.modules[e.target].length != at.length || at.alsoFeeds(e.target) {
			return e, fmt.Errorf("it cannot move to %s, which it feeds already or which reads words of another length", target)
		}
	}
	return e, nil
}
