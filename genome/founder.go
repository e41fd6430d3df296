package genome

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/picoworld/picoworld/internal/keyed"
)

// Founder makes genotypes in which some words are given and the rest random.
type Founder struct {
	genome *Genome
	words  [][2]word // by locus and chromosome; nil is random
}

// Random returns a founder with uniformly random words, apart from those that
// the Spec gives. Effects are at their module's Start.
func (g *Genome) Random(key uint64) *Genotype { return g.blank.Genotype(key) }

// Founder checks the words that founders are to have, by module. A module's
// text is one word for all the genes that feed it, or a word for each with
// spaces between. A diploid's word serves both chromosomes unless it is
// written first/second. An effect is written as its level.
func (g *Genome) Founder(words map[string]string) (*Founder, error) {
	f := &Founder{g, slices.Clone(g.blank.words)}
	lociOf := make([][]int, len(g.modules))
	for i, l := range g.loci {
		for _, fed := range l.feeds {
			lociOf[fed.module] = append(lociOf[fed.module], i)
		}
	}
	givenBy := map[int]string{}
	for _, name := range slices.Sorted(maps.Keys(words)) {
		m, err := g.find(name)
		if err != nil {
			return nil, err
		}
		texts := strings.Fields(words[name])
		if len(texts) != 1 && len(texts) != len(lociOf[m]) {
			return nil, fmt.Errorf("module %s: %d words were given; give one, or one for each of its genes (%d)", name, len(texts), len(lociOf[m]))
		}
		for k, i := range lociOf[m] {
			alleles, err := g.readAlleles(texts[k%len(texts)], g.loci[i].length)
			if err != nil {
				return nil, fmt.Errorf("module %s: %w", name, err)
			}
			if other, given := givenBy[i]; given && !slices.EqualFunc(alleles[:], f.words[i][:], slices.Equal) {
				return nil, fmt.Errorf("modules %s and %s share a gene but give it different words; give it one", other, name)
			}
			f.words[i], givenBy[i] = alleles, name
		}
	}
	return f, nil
}

// readAlleles reads a word, or a diploid's first/second.
func (g *Genome) readAlleles(text string, length int) (alleles [2]word, err error) {
	first, second, two := strings.Cut(text, "/")
	if !two {
		second = first
	} else if g.ploidy == 1 {
		return alleles, fmt.Errorf("%.40q gives two alleles; give one, or set ploidy: 2", text)
	}
	if alleles[0], err = g.alphabet.read(first, length); err == nil {
		alleles[1], err = g.alphabet.read(second, length)
	}
	return alleles, err
}

// Genotype returns the founder for a key. The words left open are those of
// [Genome.Random] for the same key.
func (f *Founder) Genotype(key uint64) *Genotype {
	g := f.genome
	t := newGenotype(g.declared)
	for i, e := range g.declared.genes {
		w, length := t.word(i), g.loci[e.locus].length
		switch given := f.words[e.locus][i/len(g.loci)]; {
		case given != nil:
			copy(w, given)
		case length == effectLength:
			w.setEffect(g.modules[e.target].start)
		default:
			s := keyed.Stream(keyed.Join(key, uint64(i)))
			for site := range length {
				g.alphabet.setLetter(w, site, s.Below(g.alphabet.size()))
			}
		}
	}
	return t.seal()
}
