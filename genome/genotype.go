package genome

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/picoworld/picoworld/internal/keyed"
)

// Genotype is an individual's genes, and the phenotype that they express. It
// never changes, and offspring share it until they mutate. Equal genotypes
// need not be one pointer: compare them with Equal or Hash.
type Genotype struct {
	layout *layout
	hash   uint64
	cells  []uint64
	values []float64
}

// newGenotype returns a genotype whose words are zero. Once they are written
// it must be sealed. A small one takes a single allocation.
func newGenotype(l *layout) *Genotype {
	cells, modules := int(l.end().cell), len(l.inputs)
	switch size := max(cells, modules); {
	case size <= 2:
		block := new(struct {
			Genotype
			cells  [2]uint64
			values [2]float64
		})
		return block.init(l, block.cells[:cells], block.values[:modules:modules])
	case size <= 6:
		block := new(struct {
			Genotype
			cells  [6]uint64
			values [6]float64
		})
		return block.init(l, block.cells[:cells], block.values[:modules:modules])
	}
	return new(Genotype).init(l, make([]uint64, cells), make([]float64, modules))
}

func (t *Genotype) init(l *layout, cells []uint64, values []float64) *Genotype {
	t.layout, t.cells, t.values = l, cells, values
	return t
}

// clone returns a copy that may be changed before it is shared.
func (t *Genotype) clone() *Genotype {
	c := newGenotype(t.layout)
	copy(c.cells, t.cells)
	copy(c.values, t.values)
	return c
}

// seal works out the phenotype and the hash.
func (t *Genotype) seal() *Genotype {
	for m := range t.values {
		t.values[m] = t.value(int32(m), always)
	}
	return t.rehash()
}

func (t *Genotype) rehash() *Genotype {
	var sum uint64
	for i, cell := range t.cells {
		sum += keyed.Join(cell, uint64(i))
	}
	t.hash = keyed.Join(sum, t.layout.hash)
	return t
}

func (t *Genotype) word(i int) word {
	return t.cells[t.layout.starts[i].cell:t.layout.starts[i+1].cell]
}

// allele is a gene on its way into a new genotype. Its word is borrowed.
type allele struct {
	gene
	word word
}

func (t *Genotype) allele(i int) allele { return allele{t.layout.genes[i], t.word(i)} }

func (t *Genotype) alleles() []allele {
	alleles := make([]allele, t.Len())
	for i := range alleles {
		alleles[i] = t.allele(i)
	}
	return alleles
}

// assemble returns the genotype whose second chromosome starts at
// alleles[split]. It reuses a relative, or else a layout, if one fits.
func (g *Genome) assemble(alleles []allele, split int, relatives ...*Genotype) *Genotype {
	var l *layout
	for _, r := range relatives {
		if l == r.layout || r.layout.fits(alleles, split) {
			if l = r.layout; r.hasWords(alleles) {
				return r
			}
		}
	}
	if l == nil {
		l = g.layoutOf(alleles, split)
	}
	t := newGenotype(l)
	for i, a := range alleles {
		copy(t.word(i), a.word)
	}
	return t.seal()
}

func (g *Genome) layoutOf(alleles []allele, split int) *layout {
	if g.declared.fits(alleles, split) {
		return g.declared
	}
	genes := make([]gene, len(alleles))
	for i, a := range alleles {
		genes[i] = a.gene
	}
	return newLayout(g, genes, split)
}

func (l *layout) fits(alleles []allele, split int) bool {
	return l.split == split && slices.EqualFunc(l.genes, alleles, func(e gene, a allele) bool { return e == a.gene })
}

func (t *Genotype) hasWords(alleles []allele) bool {
	for i, a := range alleles {
		if !slices.Equal(t.word(i), a.word) {
			return false
		}
	}
	return true
}

// Genome returns the genome that the genotype belongs to.
func (t *Genotype) Genome() *Genome { return t.layout.genome }

// Hash returns 64 well-mixed bits that depend on the genes alone.
func (t *Genotype) Hash() uint64 { return t.hash }

// Equal reports whether two genotypes of one genome have the same genes, on
// the same chromosomes.
func (t *Genotype) Equal(u *Genotype) bool {
	return t == u || t.hash == u.hash && slices.Equal(t.cells, u.cells) &&
		t.layout.split == u.layout.split && slices.Equal(t.layout.genes, u.layout.genes)
}

// Len returns the number of genes, on all chromosomes together.
func (t *Genotype) Len() int { return len(t.layout.genes) }

// Bytes returns about how much memory the genotype takes beyond what it can
// share with a relative, which may be nil. It depends on their genes alone.
func (t *Genotype) Bytes(relative *Genotype) int {
	const perGenotype, perGene = 64, 52 // a Genotype's fields; a gene, a start and an input
	l, bytes := t.layout, perGenotype+8*(len(t.cells)+len(t.values))
	switch {
	case relative != nil && relative.hash == t.hash:
		return 0
	case relative != nil && relative.layout.hash == l.hash, l.hash == l.genome.declared.hash:
		return bytes
	}
	return bytes + 2*perGenotype + 24*len(l.inputs) + perGene*len(l.genes)
}

// Genes yields each gene in order, after the number of its chromosome (0 or
// 1). Dominance is never nil: it is the one that holds for the first feed.
func (t *Genotype) Genes() iter.Seq2[int, Gene] {
	return func(yield func(int, Gene) bool) {
		for i := range t.layout.genes {
			chromosome := 0
			if i >= t.layout.split {
				chromosome = 1
			}
			if !yield(chromosome, t.describe(i)) {
				return
			}
		}
	}
}

func (t *Genotype) describe(i int) Gene {
	g, e, at := t.Genome(), t.layout.genes[i], t.layout.locus(i)
	out := Gene{Word: string(g.alphabet.spell(nil, t.word(i), at.length)), Dominance: new(g.dominance(at, e.target)), Silent: e.off}
	if at.needs != 0 {
		out.Condition = new(bits.TrailingZeros64(at.needs))
	}
	for f := range g.feeds(e) {
		out.Feeds = append(out.Feeds, Feed{g.modules[f.module].name, f.weight})
	}
	return out
}

// Knockout returns the genotype with every gene that feeds a module silenced,
// which also takes those genes from any other module they feed. It fails only
// for an unknown module.
func (t *Genotype) Knockout(module string) (*Genotype, error) {
	g := t.Genome()
	m, err := g.find(module)
	if err != nil {
		return nil, err
	}
	alleles := t.alleles()
	for i, a := range alleles {
		for f := range g.feeds(a.gene) {
			if f.module == m {
				alleles[i].off = true
			}
		}
	}
	return g.assemble(alleles, t.layout.split, t), nil
}
