package analysis

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/analysis/stats"
	"github.com/picoworld/picoworld/experiments/results"
)

// falseAlarms is the corrected p at or below which an effect is called clear.
const falseAlarms = 0.05

// effect is what one factor does to one outcome, over all values of the others.
type effect struct {
	factor          *factor
	column          string
	share, p, q     float64
	lowest, highest level
	shape           string
}

// level is an outcome's mean in one group of a factor's values.
type level struct {
	label string
	mean  float64
}

func (e effect) clear() bool { return e.q <= falseAlarms }

// strength orders effects, with those that cannot be measured last.
func (e effect) strength() float64 {
	if math.IsNaN(e.share) {
		return -1
	}
	return e.share
}

// independent returns those of places that may be pooled as separate
// observations of one factor. In a sampled design, runs that share the other
// factors' values would vouch for one another, so it keeps one replicate of each
// point, and of a base sample or trajectory only the two ends, which share nothing.
func (s *Study) independent(places []int) []int {
	kind, block := s.manifest.Experiment.Design.Kind, 1
	switch {
	case len(s.factors) < 2 || kind == results.Grid || kind == results.Listed:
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
	if len(f.levels) <= 25 && runs >= 2*len(f.levels) {
		limit = len(f.levels)
	}
	g := s.byFactor(f, limit)
	for i := range g.groups {
		g.groups[i].places = s.independent(g.groups[i].places)
	}
	return g
}

func (s *Study) measureEffects(columns []string) []effect {
	byFactor, _ := inParallel(len(s.factors), func(i int) ([]effect, error) {
		g := s.levelsFor(s.factors[i])
		return each(columns, func(column string) effect { return s.measureEffect(s.factors[i], g, column) }), nil
	})
	effects := slices.Concat(byFactor...)
	for i, q := range stats.FalseDiscovery(each(effects, func(e effect) float64 { return e.p })) {
		effects[i].q = q
	}
	return effects
}

func (s *Study) measureEffect(f *factor, g *grouping, column string) effect {
	none := level{mean: math.NaN()}
	e := effect{factor: f, column: column, lowest: none, highest: none}
	var samples [][]float64
	var levels []level
	for _, gr := range g.groups {
		if sample := slices.DeleteFunc(s.outcomesAt(column, s.members(gr.places, false)), math.IsNaN); len(sample) > 0 {
			samples, levels = append(samples, sample), append(levels, level{gr.label, stat.Mean(sample, nil)})
		}
	}
	e.share, e.p = stats.KruskalWallis(samples)
	if len(samples) == 2 && !math.IsNaN(e.p) {
		// The same test, but exact. With three runs a side the approximation would call one chance result in ten clear.
		e.p = stats.MannWhitney(samples[0], samples[1]).P
	}
	if len(levels) == 0 {
		return e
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
	case !f.numeric() || dips && peaks:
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
	return e
}

// Effects returns a row for each varied parameter and outcome, pooling the
// other parameters: the share of the outcome's variance in rank that lies
// between the parameter's values, the Kruskal–Wallis p (for two values, Mann
// and Whitney's), q corrected for all the tests in the table, and where the
// mean is lowest and highest.
func (s *Study) Effects(columns ...string) (*table.Rows, error) {
	columns, err := s.chooseOutcomes(columns)
	if err != nil {
		return nil, err
	}
	if len(s.factors) == 0 {
		return nil, refuse("%s varies no parameter: vary one with `picoworld sweep --vary`", s.folder.Dir)
	}
	rows := newSheet(texts("parameter", "column"), floats("share", "p", "q", "lowest"), texts("lowest_at"), floats("highest"), texts("highest_at"))
	for _, e := range s.measureEffects(columns) {
		rows.Text(e.factor.name).Text(e.column).Float(e.share).Float(e.p).Float(e.q).
			Float(e.lowest.mean).Text(e.lowest.label).Float(e.highest.mean).Text(e.highest.label)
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
