package analysis

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/analysis/internal/chart"
	"github.com/picoworld/picoworld/experiments/results"
)

// factor is a varied parameter.
type factor struct {
	name     string
	kind     table.Kind
	values   []float64 // by run; a place in names unless the kind is Float
	names    []string
	levels   []float64 // the distinct values, rising
	log      bool
	from, to float64 // its planned range, in a sampled design
}

// newFactor takes the rows of column in the given order.
func newFactor(planned results.Factor, column *table.Column, order []int) *factor {
	f := &factor{name: planned.Name, kind: column.Kind, from: planned.From, to: planned.To}
	places := map[string]int{}
	for _, i := range order {
		switch f.kind {
		case table.Text, table.Bool:
			name := cellText(column, i)
			if _, ok := places[name]; !ok {
				places[name], f.names = len(f.names), append(f.names, name)
			}
			f.values = append(f.values, float64(places[name]))
		default:
			f.values = append(f.values, numberAt(column, i))
		}
	}
	f.levels = slices.Compact(slices.Sorted(slices.Values(f.values)))
	if n := len(f.levels); n > 2 && f.levels[0] > 0 && f.numeric() {
		// Levels such as 0.001, 0.01 and 0.1 would crowd a linear axis.
		f.log = planned.Log || f.levels[n-1] >= 30*f.levels[0] && f.levels[(n-1)/2] < f.levels[n-1]/4
	}
	return f
}

func (f *factor) numeric() bool { return f.names == nil }

func (f *factor) label(value float64, digits int) string {
	if f.numeric() {
		return chart.Number(value, digits)
	}
	return f.names[int(value)]
}

func namesOf(factors []*factor) []string {
	return each(factors, func(f *factor) string { return f.name })
}

func (s *Study) factorNames() []string { return namesOf(s.factors) }

func (s *Study) factor(name string) (*factor, error) {
	i := slices.Index(s.factorNames(), name)
	if i < 0 {
		return nil, unknown("varied parameter", name, s.factorNames())
	}
	return s.factors[i], nil
}

func (s *Study) factorFields() table.Schema {
	return each(s.factors, func(f *factor) table.Field { return table.Field{Name: f.name, Kind: f.kind} })
}

// addFactors adds a run's value of each factor to the row being added.
func (s *Study) addFactors(rows *table.Rows, place int) *table.Rows {
	for _, f := range s.factors {
		switch v := f.values[place]; f.kind {
		case table.Text:
			rows.Text(f.names[int(v)])
		case table.Bool:
			rows.Bool(f.names[int(v)] == "true")
		default:
			rows.Float(v)
		}
	}
	return rows
}

// grouping divides the runs by parameter point, or by one factor.
type grouping struct {
	title   string  // the names of the factors
	factor  *factor // if there is just one
	groups  []group
	of      []int // each run's group
	ordered bool
	mixed   bool // a group holds several points
}

type group struct {
	label  string
	x      float64 // the factor's value, or the middle of its range
	places []int   // failed runs and neutral twins too
}

// omitted says so if a figure has room for only some of the groups.
func (g *grouping) omitted(shown int) string {
	return when(shown < len(g.groups), "These are "+number(float64(shown))+" of the "+plural(len(g.groups), "group")+" by "+g.title+", evenly spaced.")
}

// heading names a group where its title is not shown beside it.
func (g *grouping) heading(i int) string {
	if g.title == "" {
		return ""
	}
	return g.title + " = " + g.groups[i].label
}

func (g *grouping) colour(i int) chart.Colour {
	if g.ordered {
		return chart.Ordered(i, len(g.groups))
	}
	return chart.Category(i)
}

// bandColour is fainter the more groups there are, so that all their bands together do not hide a line.
func (g *grouping) bandColour(i int) chart.Colour {
	return chart.Fade(g.colour(i), min(0.18, 0.6/float64(len(g.groups))))
}

func (g *grouping) legend() chart.Legend {
	legend := chart.Legend{Title: g.title}
	for i, gr := range g.groups {
		if g.title != "" {
			legend.Keys = append(legend.Keys, chart.Key{Label: gr.label, Colour: g.colour(i)})
		}
	}
	return legend
}

func (s *Study) pooled() *grouping {
	return &grouping{groups: []group{{places: indexes(len(s.runs))}}, of: make([]int, len(s.runs))}
}

// byPoint has a group for each point that has a run, in the order of the
// factors' values: an extended sweep numbers its points otherwise.
func (s *Study) byPoint() *grouping {
	members := map[int][]int{}
	for place, r := range s.runs {
		members[r.point] = append(members[r.point], place)
	}
	points := slices.Sorted(maps.Keys(members))
	if s.manifest.Experiment.Design.Kind == results.Grid {
		valuesAt := func(point int) []float64 {
			return each(s.factors, func(f *factor) float64 { return f.values[members[point][0]] })
		}
		slices.SortStableFunc(points, func(a, b int) int { return slices.Compare(valuesAt(a), valuesAt(b)) })
	}
	g := &grouping{title: strings.Join(s.factorNames(), ", "), of: make([]int, len(s.runs))}
	for i, point := range points {
		places := members[point]
		labels := each(s.factors, func(f *factor) string { return f.label(f.values[places[0]], 6) })
		g.groups = append(g.groups, group{label: strings.Join(labels, ", "), x: float64(i), places: places})
		for _, p := range places {
			g.of[p] = i
		}
	}
	return g
}

// byFactor has a group for each level, or if a number has more levels than
// limit, that many ranges with equally many levels in each.
func (s *Study) byFactor(f *factor, limit int) *grouping {
	n := len(f.levels)
	if !f.numeric() || n < limit {
		limit = n
	}
	g := &grouping{title: f.name, factor: f, of: make([]int, len(s.runs)), ordered: f.numeric(), mixed: len(s.factors) > 1 || limit < n}
	highs := make([]float64, limit)
	for i := range limit {
		low, high := f.levels[i*n/limit], f.levels[(i+1)*n/limit-1]
		gr := group{label: f.label(low, 6), x: low}
		if low < high {
			gr.label, gr.x = f.label(low, 3)+" to "+f.label(high, 3), (low+high)/2
			if f.log {
				gr.x = math.Sqrt(low * high)
			}
		}
		g.groups, highs[i] = append(g.groups, gr), high
	}
	for place, v := range f.values {
		i, _ := slices.BinarySearch(highs, v)
		g.of[place], g.groups[i].places = i, append(g.groups[i].places, place)
	}
	return g
}

// A reader can tell mostLines colours apart, or mostShades that run in order.
const (
	mostLines  = 8
	mostShades = 12
)

// treatments returns the groups that a figure tells apart: by the named
// factor, else by point if there are few, else by the factor that matters most.
func (s *Study) treatments(by string) (*grouping, error) {
	var f *factor
	switch {
	case by != "":
		var err error
		if f, err = s.factor(by); err != nil {
			return nil, err
		}
	case len(s.factors) == 0 || len(s.runs) == 0:
		return s.pooled(), nil
	case len(s.factors) > 1 && s.manifest.Points <= mostLines:
		return s.byPoint(), nil
	default:
		f = s.strongestFactors(s.Outcomes())[0]
	}
	if len(f.levels) > mostShades {
		return s.byFactor(f, 5), nil
	}
	return s.byFactor(f, mostShades), nil
}

// members returns those of places that count for the treatment or for its control.
func (s *Study) members(places []int, control bool) []int {
	kept := make([]int, 0, len(places))
	for _, p := range places {
		if s.runs[p].counts(control) {
			kept = append(kept, p)
		}
	}
	return kept
}

// outcomesAt returns a column's outcome for each of the runs.
func (s *Study) outcomesAt(column string, places []int) []float64 {
	values := s.values[column]
	return each(places, func(p int) float64 { return values[p] })
}

// arms lists the values of control that the runs have.
func (s *Study) arms() []bool {
	if s.manifest.Experiment.Neutral {
		return []bool{false, true}
	}
	return []bool{false}
}

// examples returns the numbered runs, or else the first run of each of at most
// limit treatments. It also returns a heading for each.
func (s *Study) examples(req Request, limit int) (places []int, headings []string, err error) {
	g, err := s.treatments(req.By)
	if err != nil {
		return nil, nil, err
	}
	places = []int{}
	if len(req.Runs) > 0 {
		places, err = s.chooseRuns(req.Runs)
	} else {
		for _, gr := range spaced(g.groups, limit) {
			places = append(places, spaced(s.members(gr.places, false), 1)...)
		}
	}
	// A heading has room for two values. The one that tells the panels apart comes first.
	named := s.factors
	if g.factor != nil {
		if named = distinct(append([]*factor{g.factor}, s.factors...)); len(named) > 2 {
			named = named[:1]
		}
	}
	return places, each(places, func(p int) string {
		r, values := s.runs[p], s.settings(named, p)
		shared := slices.ContainsFunc(places, func(other int) bool { return other != p && s.settings(named, other) == values })
		if values != "" && !shared && !r.control && len(named) == len(s.factors) {
			return values
		}
		return when(values != "", values+", ") + "run " + strconv.Itoa(r.number) + when(r.control, ", neutral")
	}), err
}

// settings spells a run's own values of some factors.
func (s *Study) settings(factors []*factor, place int) string {
	return strings.Join(each(factors, func(f *factor) string {
		digits := 6
		if f.from < f.to { // sampled, so no digit was chosen
			digits = 3
		}
		return f.name + " = " + f.label(f.values[place], digits)
	}), ", ")
}

// runList names runs in a caption.
func (s *Study) runList(places []int) string {
	if len(places) == 0 {
		return "no run"
	}
	numbers := each(places, func(p int) string { return strconv.Itoa(s.runs[p].number) })
	if len(numbers) == 1 {
		return "run " + numbers[0]
	}
	return "runs " + list(numbers)
}
