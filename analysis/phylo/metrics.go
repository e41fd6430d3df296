package phylo

import (
	"maps"
	"math"
	"slices"

	"github.com/picoworld/picoworld/analysis/stats"
)

// Metrics describes the living and their ancestry. What is undefined is NaN.
// For the two distances, the roots of a forest are joined at tick 0.
type Metrics struct {
	Living   int
	Founders int // roots that have living descendants
	// Faith is the length, in ticks, of all branches between the living and the root.
	Faith float64
	// MeanPairwise is the mean length, in ticks, of the path between two of the living.
	MeanPairwise float64
	// CommonAncestor is the ticks since the birth of the latest ancestor of all
	// the living: NaN while they descend from several founders.
	CommonAncestor float64
	Richness       int     // distinct genotypes among the living
	Shannon        float64 // entropy of their genotypes, in bits
}

// Measure describes the tree as it stands at tick now.
func (t Tree) Measure(now float64) Metrics {
	m := Metrics{MeanPairwise: math.NaN(), CommonAncestor: math.NaN()}
	genotypes := map[[2]string]int{}
	for _, n := range t {
		if n.Extant {
			m.Living++
			if n.Genotype != "" {
				genotypes[[2]string{n.Type, n.Genotype}]++
			}
		}
	}
	m.Richness, m.Shannon = len(genotypes), stats.Shannon(slices.Collect(maps.Values(genotypes)))

	paths := 0.0
	for i, below := range t.Living() {
		if below == 0 {
			continue
		}
		branch := t[i].Origin
		if p := t[i].Parent; p >= 0 {
			branch -= t[p].Origin
		} else {
			m.Founders++
		}
		m.Faith += branch
		paths += branch * float64(below) * float64(m.Living-below) // the pairs that this branch parts
		if below == m.Living {
			m.CommonAncestor = now - t[i].Origin
		}
	}
	if n := float64(m.Living); n > 1 {
		m.MeanPairwise = paths / (n * (n - 1) / 2)
	}
	return m
}
