package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/analysis/stats"
	"github.com/picoworld/picoworld/experiments/results"
)

// falseAlarms is the corrected p at or below which an effect is called clear.
const falseAlarms = 0.05

// effect is what one factor does to one outcome. If that depends on the other
// factors, the levels and the shape are those of the stratum where it does most.
type effect struct {
	factor          *factor
	confounders     []*factor // the effect may as well be theirs
	column          string
	share, p, q     float64
	lowest, highest level
	shape           string
	interaction     float64 // the corrected p that the effect is the same in every stratum
	where           string  // the other factors' values, or "" if the levels pool them
}

// level is an outcome's mean in one group of a factor's values.
type level struct {
	label   string
	setting string // the label, with the name of its factor
	mean    float64
}

func (e effect) clear() bool { return e.q <= falseAlarms }

func (e effect) interacts() bool { return e.interaction <= falseAlarms }

// strength orders effects, with those that cannot be measured last.
func (e effect) strength() float64 {
	if math.IsNaN(e.share) {
		return -1
	}
	return e.share
}

func (s *Study) measureEffects(columns []string) []effect {
	layouts := each(s.factors, s.layoutOf)
	effects, _ := inParallel(len(layouts)*len(columns), func(i int) (effect, error) {
		t, column := layouts[i/len(columns)], columns[i%len(columns)]
		strata := s.samples(t, column)
		e := effect{factor: t.factor, confounders: t.confounders, column: column, interaction: strata.Interaction()}
		e.share, e.p = strata.Test()
		e.describe(t.means(strata))
		return e, nil
	})
	q := stats.FalseDiscovery(each(effects, func(e effect) float64 { return e.p }))
	interactions := stats.FalseDiscovery(each(effects, func(e effect) float64 { return e.interaction }))
	for i := range effects {
		e, t := &effects[i], layouts[i/len(columns)]
		if e.q, e.interaction = q[i], interactions[i]; e.interacts() || t.uneven {
			s.locate(e, t)
		}
	}
	return effects
}

// locate describes an effect by the stratum in which its means lie farthest apart.
func (s *Study) locate(e *effect, t layout) {
	strata, widest := s.samples(t, e.column), -1.0
	for i := range strata {
		here := *e
		if here.describe(t.means(strata[i : i+1])); here.highest.mean-here.lowest.mean > widest {
			here.where = s.settings(t.others, slices.Concat(t.strata[i]...)[0])
			*e, widest = here, here.highest.mean-here.lowest.mean
		}
	}
}

// describe sets the extremes and the shape.
func (e *effect) describe(levels []level) {
	if len(levels) == 0 {
		e.lowest, e.highest = level{mean: math.NaN()}, level{mean: math.NaN()}
		return
	}
	byMean := func(a, b level) int { return cmp.Compare(a.mean, b.mean) }
	e.lowest, e.highest = slices.MinFunc(levels, byMean), slices.MaxFunc(levels, byMean)
	first, last := levels[0].mean, levels[len(levels)-1].mean
	// A turn counts once it undoes a quarter of the whole range.
	turn := (e.highest.mean - e.lowest.mean) / 4
	dips, peaks := min(first, last)-e.lowest.mean > turn, e.highest.mean-max(first, last) > turn
	switch {
	case turn == 0:
		e.shape = "is constant"
	case !e.factor.numeric() || dips && peaks:
		e.shape = "varies"
	case dips:
		e.shape = "falls, then rises"
	case peaks:
		e.shape = "rises, then falls"
	case last > first:
		e.shape = "rises"
	default:
		e.shape = "falls"
	}
}

// Effects returns a row for each varied parameter and outcome: the share and p
// of stats.Strata.Test, q corrected for all the tests in the table, and where
// the mean is lowest and highest. A grid is stratified by the other parameters,
// and interaction_q tests whether the effect depends on them. If it clearly
// does, the means are those at the values named in where, at which it is largest.
// Where listed points never change a parameter apart from some others,
// confounded_with names those, and the row is the effect of them all.
func (s *Study) Effects(columns ...string) (*table.Rows, error) {
	columns, err := s.chooseOutcomes(columns)
	if err != nil {
		return nil, err
	}
	if len(s.factors) == 0 {
		return nil, refuse("%s varies no parameter: vary one with `picoworld sweep --vary`", s.folder.Dir)
	}
	rows := newSheet(texts("parameter", "confounded_with", "column"), floats("share", "p", "q", "lowest"), texts("lowest_at"), floats("highest"), texts("highest_at"),
		floats("interaction_q"), texts("where"))
	for _, e := range s.measureEffects(columns) {
		rows.Text(e.factor.name).Text(strings.Join(namesOf(e.confounders), ", ")).Text(e.column).Float(e.share).Float(e.p).Float(e.q).
			Float(e.lowest.mean).Text(e.lowest.label).Float(e.highest.mean).Text(e.highest.label).Float(e.interaction).Text(e.where)
	}
	return rows, nil
}

// byStrength returns the effects on the main outcomes, strongest first.
func (s *Study) byStrength() []effect {
	effects := slices.Clone(s.effects())
	slices.SortStableFunc(effects, func(a, b effect) int { return cmp.Compare(b.strength(), a.strength()) })
	return effects
}

// strongestFactors orders the factors by their largest effect on any of columns.
func (s *Study) strongestFactors(columns []string) []*factor {
	if len(s.factors) == 1 {
		return s.factors
	}
	if len(columns) == 1 && s.screens() {
		if rows, err := s.Sensitivity(columns...); err == nil {
			return each(s.rankFactors(rows, 0), func(i int) *factor { return s.factors[i] })
		}
	}
	effects := slices.DeleteFunc(s.byStrength(), func(e effect) bool { return len(columns) > 0 && !slices.Contains(columns, e.column) })
	return distinct(append(each(effects, func(e effect) *factor { return e.factor }), s.factors...))
}

// leading returns the n of columns that the factors change most, in their own
// order. Failing that it favours what the modeller chose to measure, and what evolves.
func (s *Study) leading(columns []string, n int) []string {
	if len(columns) <= n {
		return columns
	}
	ranked := distinct(slices.Concat(each(s.byStrength(), func(e effect) string { return e.column }), s.bearers(), s.manifest.Measures, s.traitMeans(), columns))
	ranked = slices.DeleteFunc(ranked, func(name string) bool { return !slices.Contains(columns, name) })[:n]
	return slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return !slices.Contains(ranked, name) })
}

// distinct keeps the first of each item.
func distinct[T comparable](items []T) []T {
	var kept []T
	seen := map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}

// screens reports whether the design is one for sensitivity analysis.
func (s *Study) screens() bool {
	kind := s.manifest.Experiment.Design.Kind
	return kind == results.Saltelli || kind == results.Morris
}

// Sensitivity returns a row for each outcome and varied parameter: Sobol's
// first-order and total indices for a Saltelli design, or Morris's μ, μ* and σ,
// with the half-widths of their 95% intervals. A point's outcome is the mean of
// its replicates. A base sample or trajectory that lacks a point is left out:
// used counts the rest.
func (s *Study) Sensitivity(columns ...string) (*table.Rows, error) {
	columns, err := s.chooseOutcomes(columns)
	if err != nil {
		return nil, err
	}
	design := s.manifest.Experiment.Design
	if !s.screens() {
		return nil, refuse("sensitivity needs a saltelli or morris design, and %s has a %s design: try `picoworld stats DIR effects`", s.folder.Dir, design.Kind)
	}
	measures, estimate := []string{"first", "first_margin", "total", "total_margin"}, s.sobol
	if design.Kind == results.Morris {
		measures, estimate = []string{"mu", "sigma", "mu_star", "mu_star_margin"}, s.morris
	}
	all, err := inParallel(len(columns), func(i int) (sensitivity, error) { return estimate(s.pointMeans(columns[i])) })
	if err != nil {
		return nil, err
	}
	rows := newSheet(texts("column", "parameter"), floats(measures...), ints("used", "planned"))
	for i, result := range all {
		for f, values := range result.byFactor {
			rows.Text(columns[i]).Text(s.factors[f].name)
			for _, v := range values {
				rows.Float(v)
			}
			rows.Int(int64(result.used)).Int(int64(design.Samples))
		}
	}
	return rows, nil
}

// sensitivity holds four measures for each factor. The third ranks the factors,
// and the fourth is its margin.
type sensitivity struct {
	byFactor [][4]float64
	used     int
}

func (s *Study) sobol(y []float64) (sensitivity, error) {
	indices, used, err := stats.Sobol(y, len(s.factors))
	return sensitivity{each(indices, func(i stats.SobolIndex) [4]float64 {
		return [4]float64{i.First.Value, i.First.Margin, i.Total.Value, i.Total.Margin}
	}), used}, err
}

func (s *Study) morris(y []float64) (sensitivity, error) {
	x := slices.Repeat([][]float64{nans(len(s.factors))}, len(y))
	for place, r := range s.runs {
		x[r.point] = each(s.factors, func(f *factor) float64 { return f.values[place] })
	}
	levels := float64(s.manifest.Experiment.Design.Levels)
	effects, used, err := stats.Morris(x, y, levels/(2*(levels-1)))
	return sensitivity{each(effects, func(e stats.MorrisEffect) [4]float64 {
		return [4]float64{e.Mean, e.SD, e.Absolute.Value, e.Absolute.Margin}
	}), used}, err
}

// pointMeans returns the mean outcome at each planned point: NaN where it has none.
func (s *Study) pointMeans(column string) []float64 {
	moments := make([]stats.Moments, s.manifest.Points)
	for place, r := range s.runs {
		if r.counts(false) {
			moments[r.point].Add(s.values[column][place])
		}
	}
	return each(moments, func(m stats.Moments) float64 { return m.Mean() })
}

// rankFactors returns the rows of a Sensitivity table's c-th outcome, strongest factor first.
func (s *Study) rankFactors(rows *table.Rows, c int) []int {
	strength := rows.Columns[4].Floats
	order := each(indexes(len(s.factors)), func(i int) int { return c*len(s.factors) + i })
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(strength[b], strength[a]) })
	return order
}
