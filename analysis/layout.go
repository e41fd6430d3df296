package analysis

import (
	"encoding/binary"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/picoworld/picoworld/analysis/stats"
	"github.com/picoworld/picoworld/experiments/results"
)

// mostLevels is how many values of a factor are compared one by one. More are cut into ranges.
const mostLevels = 25

// independent returns those of places that may be pooled as separate
// observations of one factor. In a sampled design, runs that share the other
// factors' values would vouch for one another, so it keeps one replicate of each
// point, and of a base sample or trajectory only the two ends, which share nothing.
// Listed points are a sample if some factor has too many values to compare one by one.
func (s *Study) independent(places []int) []int {
	kind, block := s.manifest.Experiment.Design.Kind, 1
	switch {
	case len(s.factors) < 2 || kind == results.Grid:
		return places
	case kind == results.Listed && !slices.ContainsFunc(s.factors, func(f *factor) bool { return len(f.levels) > mostLevels }):
		return places
	case kind == results.Saltelli:
		block = len(s.factors) + 2
	case kind == results.Morris:
		block = len(s.factors) + 1
	}
	return slices.DeleteFunc(slices.Clone(places), func(p int) bool {
		step := s.runs[p].point % block
		return s.runs[p].replicate > 0 || step > 0 && step < block-1
	})
}

// levelsFor groups independent runs finely enough to show a curve, with a few runs in each group.
func (s *Study) levelsFor(f *factor) *grouping {
	runs := len(s.members(s.independent(indexes(len(s.runs))), false))
	limit := max(2, min(12, runs/8))
	if len(f.levels) <= mostLevels && runs >= 2*len(f.levels) {
		limit = len(f.levels)
	}
	g := s.byFactor(f, limit)
	for i := range g.groups {
		g.groups[i].places = s.independent(g.groups[i].places)
	}
	return g
}

// layout is the runs that test one factor.
type layout struct {
	factor *factor
	others []*factor // those held fixed within a stratum
	levels *grouping
	strata [][][]int // places, by stratum and then by level

	uneven      bool      // a stratum may lack levels, so means across strata would mislead
	confounders []*factor // those that change with it, and cannot be held fixed
	settings    []string  // by level: its value, and each confounder's that has just one there
}

// stratified reports whether each factor is tried at every combination of some others.
func (s *Study) stratified() bool {
	return len(s.factors) > 1 && s.manifest.Experiment.Design.Kind == results.Grid
}

// layoutOf gives a grid a stratum for each combination of the other factors, so
// that their effects cannot hide this one's. So it does for listed points
// that confound f, if some differ in f alone. Any other design is one stratum.
func (s *Study) layoutOf(f *factor) layout {
	others, confounders := only(s.factors, func(other *factor) bool { return other != f }), s.confounders(f)
	if s.stratified() {
		return s.stratify(f, others)
	}
	if len(confounders) > 0 {
		t := s.stratify(f, others)
		t.strata = only(t.strata, func(levels [][]int) bool {
			return len(only(levels, func(places []int) bool { return len(places) > 0 })) > 1
		})
		if t.uneven = true; len(t.strata) > 0 {
			return t
		}
	}
	t := s.stratify(f, nil)
	t.confounders = confounders
	for i, gr := range t.levels.groups {
		for _, other := range confounders {
			if len(distinct(each(gr.places, func(p int) float64 { return other.values[p] }))) == 1 {
				t.settings[i] += ", " + s.settings([]*factor{other}, gr.places[0])
			}
		}
	}
	return t
}

// stratify has a stratum for each combination of the others' values.
func (s *Study) stratify(f *factor, others []*factor) layout {
	t := layout{factor: f, others: others, levels: s.levelsFor(f)}
	t.settings = each(indexes(len(t.levels.groups)), t.levels.heading)
	strata := map[string]int{}
	var key []byte
	for i, gr := range t.levels.groups {
		for _, p := range s.members(gr.places, false) {
			key = key[:0]
			for _, other := range t.others {
				key = binary.LittleEndian.AppendUint64(key, math.Float64bits(other.values[p]))
			}
			at, ok := strata[string(key)]
			if !ok {
				at, strata[string(key)] = len(t.strata), len(t.strata)
				t.strata = append(t.strata, make([][]int, len(t.levels.groups)))
			}
			t.strata[at][i] = append(t.strata[at][i], p)
		}
	}
	return t
}

// samples returns the outcomes that exist, laid out as the layout's strata.
func (s *Study) samples(t layout, column string) stats.Strata {
	return each(t.strata, func(levels [][]int) [][]float64 {
		return each(levels, func(places []int) []float64 { return slices.DeleteFunc(s.outcomesAt(column, places), math.IsNaN) })
	})
}

// means pools some strata, and returns each level that has an outcome there.
func (t layout) means(strata stats.Strata) (levels []level) {
	for i, gr := range t.levels.groups {
		if sample := slices.Concat(each(strata, func(groups [][]float64) []float64 { return groups[i] })...); len(sample) > 0 {
			levels = append(levels, level{gr.label, t.settings[i], stat.Mean(sample, nil)})
		}
	}
	return levels
}
