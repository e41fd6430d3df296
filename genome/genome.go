package genome

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Genome is a checked Spec: what all the genotypes of a population share.
type Genome struct {
	alphabet  alphabet
	ploidy    int
	crossover float64
	maxGenes  int
	modules   []module
	byName    map[string]int32
	byLength  map[int][]int32 // the modules that read words of each length
	loci      []locus
	letters   int     // on a founder's chromosome
	declared  *layout // a founder's
	blank     *Founder
}

// locus is a declared gene. Its duplicates belong to it too, and stay beside it.
type locus struct {
	feeds     []feed
	length    int      // letters in a word, or effectLength
	dominance *float64 // nil defers to each module
	needs     uint64   // the bit of its condition, if it has one
	silent    bool
	words     [2]word // a founder's on each chromosome; nil is random
}

type feed struct {
	module int32
	weight float64
}

// sites returns the number of places at which a point mutation can fall.
func (l *locus) sites() int { return max(1, l.length) }

// New checks a Spec and returns its Genome. An error is a [*SpecError].
func New(spec Spec) (*Genome, error) {
	g := &Genome{
		ploidy: cmp.Or(spec.Ploidy, 1), crossover: orHalf(spec.Crossover),
		byName: map[string]int32{}, byLength: map[int][]int32{},
	}
	spec.Word = cmp.Or(spec.Word, 12)
	var err error
	g.alphabet, err = newAlphabet(cmp.Or(spec.Alphabet, "ACGT"))
	if err := cmp.Or(err, spec.check(), checkWordLength(spec.Word), fraction("crossover", g.crossover)); err != nil {
		return nil, genomeFault(err)
	}
	fed := map[string]bool{}
	for _, gene := range spec.Genes {
		for _, f := range gene.Feeds {
			fed[f.Module] = true
		}
	}
	for i, m := range spec.Modules {
		if m.Genes == 0 && !fed[m.Name] {
			m.Genes = 1
		}
		if err := g.addModule(m, spec.Word); err != nil {
			return nil, moduleFault(i, m.Name, err)
		}
	}
	for i, gene := range spec.Genes {
		if err := g.addGene(gene); err != nil {
			return nil, geneFault(i, err)
		}
	}
	g.maxGenes = cmp.Or(spec.MaxGenes, min(GeneLimit, max(64, 4*len(g.loci))))
	if g.maxGenes < len(g.loci) || g.maxGenes > GeneLimit {
		return nil, genomeFault(fmt.Errorf("max_genes is %d; it must be from %d, a founder's genes, to %d", g.maxGenes, len(g.loci), GeneLimit))
	}
	g.declare()
	return g, nil
}

func (s *Spec) check() error {
	switch {
	case s.Ploidy < 0 || s.Ploidy > 2:
		return fmt.Errorf("ploidy is %d; it must be 1 or 2", s.Ploidy)
	case len(s.Modules) == 0 || len(s.Modules) > GeneLimit:
		return fmt.Errorf("a genome must have 1 to %d modules, not %d", GeneLimit, len(s.Modules))
	}
	return nil
}

func (g *Genome) addModule(declared Module, defaultLength int) error {
	m, err := newModule(declared, &g.alphabet, defaultLength)
	if err != nil {
		return err
	}
	if _, twice := g.byName[m.name]; twice {
		return errors.New("it is declared twice; rename or remove one")
	}
	index := int32(len(g.modules))
	g.modules = append(g.modules, m)
	g.byName[m.name] = index
	g.byLength[m.length] = append(g.byLength[m.length], index)
	own := locus{feeds: []feed{{index, 1}}, length: m.length}
	for range declared.Genes {
		if err := g.addLocus(own); err != nil {
			return err
		}
	}
	return nil
}

// weightLimit keeps any sum of weights finite.
const weightLimit = 1e100

func (g *Genome) addGene(declared Gene) error {
	if len(declared.Feeds) == 0 {
		return errors.New("it feeds nothing; name a module in feeds")
	}
	l := locus{silent: declared.Silent}
	seen := map[int32]bool{}
	for i, f := range declared.Feeds {
		m, err := g.find(f.Module)
		switch {
		case err != nil:
			return err
		case seen[m]:
			return fmt.Errorf("it feeds %s twice; name it once, with the total weight", f.Module)
		case !(math.Abs(f.Weight) <= weightLimit):
			return fmt.Errorf("its weight for %s is %v; it must be from %v to %v", f.Module, f.Weight, -weightLimit, weightLimit)
		case i > 0 && g.modules[m].length != l.length:
			return fmt.Errorf("%s and %s cannot share a gene; give both one word length, or both decode: effect", declared.Feeds[0].Module, f.Module)
		}
		seen[m] = true
		l.feeds, l.length = append(l.feeds, feed{m, f.Weight}), g.modules[m].length
	}
	if c := declared.Condition; c != nil {
		if *c < 0 || *c >= conditionLimit {
			return fmt.Errorf("its condition is number %d; a genome can have %d, numbered from 0", *c, conditionLimit)
		}
		l.needs = 1 << *c
	}
	if declared.Dominance != nil {
		l.dominance = new(*declared.Dominance)
	}
	var err error
	if declared.Word != "" {
		l.words, err = g.readAlleles(declared.Word, l.length)
	}
	return cmp.Or(err, fraction("dominance", orHalf(l.dominance)), g.addLocus(l))
}

func (g *Genome) addLocus(l locus) error {
	g.loci = append(g.loci, l)
	g.letters += l.sites()
	if len(g.loci) > GeneLimit || g.letters > letterLimit {
		return fmt.Errorf("a founder's chromosome can hold %d genes and %d letters; use fewer genes or shorter words", GeneLimit, letterLimit)
	}
	return nil
}

// declare lays out a founder, once every locus is known.
func (g *Genome) declare() {
	chromosome := make([]gene, len(g.loci))
	g.blank = &Founder{genome: g, words: make([][2]word, len(g.loci))}
	for i, l := range g.loci {
		chromosome[i] = gene{locus: int32(i), target: l.feeds[0].module, off: l.silent}
		g.blank.words[i] = l.words
	}
	g.declared = newLayout(g, slices.Repeat(chromosome, g.ploidy), len(chromosome))
}

func (g *Genome) find(name string) (int32, error) {
	m, known := g.byName[name]
	if !known {
		return 0, fmt.Errorf("the genome has no module %.40q; check the spelling, or declare it under modules", name)
	}
	return m, nil
}

// Modules returns the modules' names, in the order of a phenotype.
func (g *Genome) Modules() []string {
	names := make([]string, len(g.modules))
	for i, m := range g.modules {
		names[i] = m.name
	}
	return names
}

// Ploidy returns the number of chromosomes in a genotype.
func (g *Genome) Ploidy() int { return g.ploidy }
