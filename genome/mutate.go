package genome

import (
	"cmp"
	"math"
	"slices"

	"github.com/picoworld/picoworld/internal/keyed"
	"github.com/picoworld/picoworld/internal/portable"
)

// Rates are the chances of mutation at one birth. Each must be from 0 to 1,
// as Check verifies. Every letter and gene mutates independently.
type Rates struct {
	// Point is the chance that a letter becomes one of the other letters, or
	// that an effect takes a step.
	Point float64
	// Duplicate is the chance that a gene gains a copy beside it. A chromosome
	// whose duplications would take it past Spec.MaxGenes has none of them.
	Duplicate float64
	// Delete is the chance that a gene is lost.
	Delete float64
	// Retarget is the chance that a gene's first feed moves to a module that it
	// does not feed, drawn from those that read words of its length.
	Retarget float64
}

// Check returns an error if a rate is not from 0 to 1.
func (r Rates) Check() error {
	return cmp.Or(
		fraction("the point mutation rate", r.Point), fraction("the duplicate rate", r.Duplicate),
		fraction("the delete rate", r.Delete), fraction("the retarget rate", r.Retarget))
}

// Bud returns the genotype of an asexual offspring. If nothing mutates that is
// t itself, at the cost of one draw and no allocation.
func (t *Genotype) Bud(rates Rates, key uint64) *Genotype {
	c := clock{stream: keyed.Stream(key)}
	c.wind()
	// A chance p has a hazard of at most p/(1-p), which bounds the total
	// without taking a logarithm.
	perGene := rates.Duplicate + rates.Delete + rates.Retarget
	expected := float64(rates.Point*float64(t.layout.end().site)) + float64(perGene*float64(t.Len()))
	if c.left*(1-rates.Point-perGene) >= expected {
		return t
	}
	child := t.substituted(&c, hazard(rates.Point))
	if perGene > 0 {
		return child.rearranged(&c, rates)
	}
	return child
}

// clock finds the successes in runs of independent trials with one draw for
// each success, not each trial. Every trial spends its hazard from an
// exponential budget, and the one that exhausts the budget succeeds.
type clock struct {
	stream keyed.Stream
	left   float64
}

func (c *clock) wind() { c.left = keyed.Exponential(c.stream.Next()) }

// next returns the first success among the trials from..to-1, or else to.
func (c *clock) next(hazard float64, from, to int) int {
	if from >= to {
		return to
	}
	if all := float64(hazard * float64(to-from)); c.left >= all {
		c.left -= all
		return to
	}
	success := min(from+int(c.left/hazard), to-1)
	c.wind()
	return success
}

// hazard returns -log(1-p).
func hazard(p float64) float64 {
	switch {
	case !(p > 0):
		return 0
	case p >= 1:
		return math.Inf(1)
	case p > 1.0/64:
		return -portable.Log1p(-p)
	}
	// 2 atanh z, whose series is complete to rounding after four terms.
	z := p / (2 - p)
	s := float64(z * z)
	return float64(z * (2 + float64(s*(2.0/3+float64(s*(2.0/5+float64(s*(2.0/7))))))))
}

// substituted applies point mutations.
func (t *Genotype) substituted(c *clock, hazard float64) *Genotype {
	l, g := t.layout, t.Genome()
	sites := int(l.end().site)
	site := c.next(hazard, 0, sites)
	if site == sites {
		return t
	}
	child := t.clone()
	stale := make([]int32, 0, 16) // the modules to express again
	for i := 0; site < sites; {
		for int(l.starts[i+1].site) <= site {
			i++
		}
		for ; site < int(l.starts[i+1].site); site = c.next(hazard, site+1, sites) {
			if w := child.word(i); l.locus(i).length == effectLength {
				w.setEffect(w.effect() + float64(g.modules[l.genes[i].target].step*c.stream.Normal()))
			} else {
				g.alphabet.substitute(w, site-int(l.starts[i].site), 1+c.stream.Below(g.alphabet.size()-1))
			}
		}
		for f := range g.feeds(l.genes[i]) {
			stale = append(stale, f.module)
		}
	}
	if len(stale) > 1 {
		slices.Sort(stale)
		stale = slices.Compact(stale)
	}
	for _, m := range stale {
		child.values[m] = child.value(m, always)
	}
	return child.rehash()
}

// successes returns the trials that succeed among n of chance p.
func (c *clock) successes(p float64, n int) (found []int) {
	h := hazard(p)
	for i := c.next(h, 0, n); i < n; i = c.next(h, i+1, n) {
		found = append(found, i)
	}
	return found
}

// rearranged applies re-targeting, deletion and duplication.
func (t *Genotype) rearranged(c *clock, rates Rates) *Genotype {
	g, n := t.Genome(), t.Len()
	retargeted, deleted, duplicated := c.successes(rates.Retarget, n), c.successes(rates.Delete, n), c.successes(rates.Duplicate, n)
	if len(retargeted)+len(deleted)+len(duplicated) == 0 {
		return t
	}
	alleles := t.alleles()
	for _, i := range retargeted {
		alleles[i].target = g.newTarget(alleles[i].gene, &c.stream)
	}
	out, split := make([]allele, 0, n+len(duplicated)), 0
	for chromosome := range g.ploidy {
		from, to := t.layout.chromosome(chromosome)
		lost, gained := between(deleted, from, to), between(duplicated, from, to)
		if to-from-len(lost)+len(gained) > g.maxGenes {
			gained = nil
		}
		for i := from; i < to; i++ {
			for range 1 - len(between(lost, i, i+1)) + len(between(gained, i, i+1)) {
				out = append(out, alleles[i])
			}
		}
		if chromosome == 0 {
			split = len(out)
		}
	}
	return g.assemble(out, split, t)
}

// between returns the part of a sorted list that lies in from..to-1.
func between(sorted []int, from, to int) []int {
	i, _ := slices.BinarySearch(sorted, from)
	j, _ := slices.BinarySearch(sorted, to)
	return sorted[i:j]
}

// newTarget draws a module that can read a gene and is not fed by it. If there
// is none the gene keeps its target.
func (g *Genome) newTarget(e gene, s *keyed.Stream) int32 {
	at := &g.loci[e.locus]
	readers := g.byLength[at.length]
	for len(readers) > len(at.feeds) {
		if m := readers[s.Below(uint64(len(readers)))]; m != e.target && !at.alsoFeeds(m) {
			return m
		}
	}
	return e.target
}

// alsoFeeds reports whether a module is among the feeds that cannot move.
func (l *locus) alsoFeeds(m int32) bool {
	return slices.ContainsFunc(l.feeds[1:], func(f feed) bool { return f.module == m })
}
