package analysis

import (
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/analysis/stats"
)

// inParallel returns work(0) to work(n-1), or the first error.
func inParallel[T any](n int, work func(int) (T, error)) ([]T, error) {
	out := make([]T, n)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() (err error) {
			out[i], err = work(i)
			return err
		})
	}
	return out, group.Wait()
}

func (s *Study) summarize(column string, places []int, control bool) stats.Summary {
	return stats.Summarize(s.outcomesAt(column, s.members(places, control)))
}

// arm returns those of places that are, or are not, neutral twins, failed or not.
func (s *Study) arm(places []int, control bool) []int {
	return slices.DeleteFunc(slices.Clone(places), func(p int) bool { return s.runs[p].control != control })
}

// addPoint adds the point and the factors of a run to the row being added.
func (s *Study) addPoint(rows *table.Rows, place int) *table.Rows {
	return s.addFactors(rows.Int(int64(s.runs[place].point)), place)
}

// Summaries returns a row for each point and outcome, and another for its
// neutral control: how the runs ended, and the mean, median, standard deviation
// and 95% bootstrap interval of the n runs that have the outcome.
func (s *Study) Summaries(columns ...string) (*table.Rows, error) {
	columns, err := s.chooseOutcomes(columns)
	if err != nil {
		return nil, err
	}
	rows := newSheet(ints("point"), s.factorFields(), bools("control"), texts("column"),
		ints("runs", "failed", "stopped", "extinct", "n"), floats("mean", "median", "sd", "low", "high"))
	for _, point := range s.byPoint().groups {
		for _, control := range s.arms() {
			t := s.tally(s.arm(point.places, control))
			for _, column := range columns {
				sum := s.summarize(column, point.places, control)
				s.addPoint(rows, point.places[0]).Bool(s.neutral(control)).Text(column).
					Int(int64(t.runs)).Int(int64(t.failed)).Int(int64(t.stopped)).Int(int64(t.extinct)).Int(int64(sum.N)).
					Float(sum.Mean).Float(sum.Median).Float(sum.SD).Float(sum.Low).Float(sum.High)
			}
		}
	}
	return rows, nil
}

// Comparisons compares each point with the baseline point: the difference in
// means, two effect sizes, and a rank test's p, with q corrected for all the
// tests in the table. The test is Wilcoxon's in a paired sweep, else Mann and Whitney's.
func (s *Study) Comparisons(baseline int, columns ...string) (*table.Rows, error) {
	points := s.byPoint().groups
	at := slices.IndexFunc(points, func(g group) bool { return s.runs[g.places[0]].point == baseline })
	if at < 0 {
		return nil, refuse("point %d has no runs to compare with: `picoworld stats DIR summary` lists the points", baseline)
	}
	if len(points) == 1 {
		return nil, refuse("there is only one point, so nothing to compare: vary a parameter with `picoworld sweep --vary`")
	}
	base := s.members(points[at].places, false)
	return s.compare(slices.Delete(points, at, at+1), columns, func(group) []int { return base })
}

// Controls compares each point with its neutral control, as Comparisons does with a baseline.
func (s *Study) Controls(columns ...string) (*table.Rows, error) {
	if !s.manifest.Experiment.Neutral {
		return nil, refuse("%s has no neutral twins: put `control: neutral` in the experiment", s.folder.Dir)
	}
	return s.compare(s.byPoint().groups, columns, func(g group) []int { return s.members(g.places, true) })
}

func (s *Study) compare(points []group, columns []string, baseline func(group) []int) (*table.Rows, error) {
	columns, err := s.chooseOutcomes(columns)
	if err != nil {
		return nil, err
	}
	rows := newSheet(ints("point"), s.factorFields(), texts("column", "test"), ints("n", "baseline_n"),
		floats("difference", "hedges_g", "rank_biserial", "p", "q"))
	for _, point := range points {
		sample, base := s.members(point.places, false), baseline(point)
		for _, column := range columns {
			var c stats.Comparison
			test := "mann-whitney"
			if s.manifest.Experiment.Paired {
				c, test = stats.Wilcoxon(s.byReplicate(column, sample), s.byReplicate(column, base)), "wilcoxon"
			} else {
				c = stats.MannWhitney(s.outcomesAt(column, sample), s.outcomesAt(column, base))
			}
			s.addPoint(rows, point.places[0]).Text(column).Text(test).Int(int64(c.N)).Int(int64(c.BaselineN)).
				Float(c.Difference).Float(c.HedgesG).Float(c.RankBiserial).Float(c.P).Float(math.NaN())
		}
	}
	last := len(rows.Columns) - 1
	rows.Columns[last].Floats = stats.FalseDiscovery(rows.Columns[last-1].Floats)
	return rows, nil
}

// byReplicate lines one point's outcomes up by replicate, with NaN for those missing.
func (s *Study) byReplicate(column string, places []int) []float64 {
	values := nans(s.manifest.Experiment.Replicates)
	for _, p := range places {
		if r := s.runs[p].replicate; r < len(values) {
			values[r] = s.values[column][p]
		}
	}
	return values
}

// survival returns the Kaplan–Meier curve of a type among runs. A run that
// ends with the type alive, early or not, is censored at its last tick.
func (s *Study) survival(name string, places []int) []stats.Step {
	var times []float64
	var happened []bool
	for _, p := range places {
		if tick := s.extinct[name][p]; !math.IsNaN(tick) {
			times, happened = append(times, min(tick, float64(s.runs[p].lastTick))), append(happened, died(tick))
		}
	}
	return stats.KaplanMeier(times, happened)
}

func (s *Study) chooseTypes(names []string) ([]string, error) {
	return choose("type", names, s.manifest.Types, s.types)
}

func stepFields() table.Schema {
	return slices.Concat(floats("tick"), ints("at_risk", "extinct", "censored"), floats("survival", "low", "high"))
}

func addStep(rows *table.Rows, st stats.Step) {
	rows.Float(st.Time).Int(int64(st.AtRisk)).Int(int64(st.Events)).Int(int64(st.Censored)).Float(st.Survival).Float(st.Low).Float(st.High)
}

// chooseHeadCounts is chooseTypes for series, which also counts types that are only parents.
func (s *Study) chooseHeadCounts(names []string) ([]string, error) {
	return choose("type", names, distinct(slices.Concat(s.heads, s.manifest.Types)), s.types)
}

// Survival returns the Kaplan–Meier curve of the time to each type's
// extinction at each point: a row for each tick at which a run lost it or ended.
func (s *Study) Survival(types ...string) (*table.Rows, error) {
	types, err := s.chooseHeadCounts(types)
	if err != nil {
		return nil, err
	}
	rows := newSheet(ints("point"), s.factorFields(), bools("control"), texts("type"), stepFields())
	for _, point := range s.byPoint().groups {
		for _, control := range s.arms() {
			for _, name := range types {
				for _, step := range s.survival(name, s.members(point.places, control)) {
					addStep(s.addPoint(rows, point.places[0]).Bool(s.neutral(control)).Text(name), step)
				}
			}
		}
	}
	return rows, nil
}
