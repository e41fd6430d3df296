package analysis

import (
	"maps"
	"math"
	"slices"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/analysis/internal/chart"
	"github.com/picoworld/picoworld/analysis/stats"
)

// selected is the selection on one trait in one snapshot of a run.
type selected struct {
	trait
	place                   int
	tick                    int64
	fitness                 string
	n                       int
	differential, intensity float64
}

// cohort is the members of one type in one snapshot.
type cohort struct {
	ids       []int64
	offspring []float64
	traits    [][]float64 // by module
}

// selectionPass holds two snapshots of one run at a time.
type selectionPass struct {
	modules        []string
	place          int
	tick, lastTick int64
	now, before    map[string]*cohort
	found          []selected
}

func (s *Study) selection(modules []string, places []int) ([]selected, error) {
	p := &selectionPass{modules: modules, place: -1}
	err := s.scan("individuals", append([]string{"tick", "id", "type", "offspring"}, modules...), places, func(st stretch) error {
		for c, i := st.Columns, st.from; i < st.to; i++ {
			if st.place != p.place || c[0].Ints[i] != p.tick {
				p.turn(st.place, c[0].Ints[i])
			}
			members := p.now[c[2].Texts[i]]
			if members == nil {
				members = &cohort{traits: make([][]float64, len(modules))}
				p.now[c[2].Texts[i]] = members
			}
			members.ids, members.offspring = append(members.ids, c[1].Ints[i]), append(members.offspring, numberAt(&c[3], i))
			for m := range modules {
				members.traits[m] = append(members.traits[m], numberAt(&c[4+m], i))
			}
		}
		return nil
	})
	p.turn(-1, 0)
	slices.SortStableFunc(p.found, func(a, b selected) int { return a.place - b.place })
	return p.found, err
}

// turn measures the snapshot that is now whole, and opens the next.
func (p *selectionPass) turn(place int, tick int64) {
	alive := map[int64]float64{}
	for _, members := range p.now {
		for _, id := range members.ids {
			alive[id] = 1
		}
	}
	p.measure(p.before, p.lastTick, "survival", func(c *cohort) []float64 { return each(c.ids, func(id int64) float64 { return alive[id] }) })
	p.measure(p.now, p.tick, "offspring", func(c *cohort) []float64 { return c.offspring })
	if p.before, p.lastTick = p.now, p.tick; place != p.place {
		p.before = nil
	}
	p.place, p.tick, p.now = place, tick, map[string]*cohort{}
}

func (p *selectionPass) measure(snapshot map[string]*cohort, tick int64, name string, fitness func(*cohort) []float64) {
	for _, kind := range slices.Sorted(maps.Keys(snapshot)) {
		w := fitness(snapshot[kind])
		for m, values := range snapshot[kind].traits {
			if slices.ContainsFunc(values, func(v float64) bool { return !math.IsNaN(v) }) {
				differential, intensity := stats.Selection(values, w)
				p.found = append(p.found, selected{trait{kind, p.modules[m]}, p.place, tick, name, len(w), differential, intensity})
			}
		}
	}
}

// addRun adds a run's number, factors and control to the row being added.
func (s *Study) addRun(rows *table.Rows, place int) *table.Rows {
	return s.addFactors(rows.Int(int64(s.runs[place].number)), place).Bool(s.neutral(s.runs[place].control))
}

func (s *Study) runFields() table.Schema {
	return slices.Concat(ints("run"), s.factorFields(), bools("control"))
}

// Selection returns the selection differential on each trait at each snapshot
// of the individuals table, for the given runs or all. It has two measures of
// fitness: offspring so far, and survival to the next snapshot. The intensity
// is the differential in standard deviations of the trait.
func (s *Study) Selection(runs ...int) (*table.Rows, error) {
	places, err := s.chooseRuns(runs)
	if err != nil {
		return nil, err
	}
	modules, err := s.chooseTraits(nil)
	if err != nil {
		return nil, err
	}
	found, err := s.selection(modules, places)
	rows := newSheet(s.runFields(), ints("tick"), texts("type", "module", "fitness"), ints("n"), floats("differential", "intensity"))
	for _, f := range found {
		s.addRun(rows, f.place).Int(f.tick).Text(f.kind).Text(f.module).Text(f.fitness).Int(int64(f.n)).Float(f.differential).Float(f.intensity)
	}
	return rows, err
}

// sampleRuns is how many runs of each treatment stand for it where all would be slow to read.
const sampleRuns = 10

// sample returns some runs of each group, the evolving before their controls.
func (s *Study) sample(groups []group, arms ...bool) []int {
	places := []int{}
	for _, control := range arms {
		for _, g := range groups {
			places = append(places, spaced(s.members(g.places, control), sampleRuns)...)
		}
	}
	return places
}

func (s *Study) selectionOverTime(req Request) (*Figure, error) {
	modules, err := s.chooseTraits(req.Y)
	if err != nil {
		return nil, err
	}
	g, err := s.treatments(req.By)
	if err != nil {
		return nil, err
	}
	modules = modules[:min(len(modules), max(12, len(req.Y)))]
	found, err := s.selection(modules, s.sample(g.groups, false))
	f := &Figure{
		Title: "Selection through offspring",
		Caption: sentences("The selection differential, in standard deviations of the trait: above zero, those with more of it have had more offspring so far.",
			"Selection on a correlated trait shows here too, and those who died before a snapshot do not.",
			when(s.replicated(g), "Lines are means of up to "+plural(sampleRuns, "run")+", and bands reach one standard deviation to either side."), g.poolingNote(), s.Caveats()),
		Data: newSheet(texts("type", "module", "treatment"), ints("tick", "n"), floats("mean", "sd")),
	}
	f.chart.Legend, f.chart.ShareRanges = g.legend(), true
	var traits traitSet
	courses := map[trait][]course{}
	for _, one := range found {
		if one.fitness != "offspring" {
			continue
		}
		if courses[one.trait] == nil {
			traits, courses[one.trait] = append(traits, one.trait), each(g.groups, func(group) course { return course{} })
		}
		courses[one.trait][g.of[one.place]].at(one.tick, 1)[0].Add(one.intensity)
	}
	for _, t := range traits[:min(len(traits), max(12, len(req.Y)))] {
		panel := chart.Panel{Title: traits.label(t), X: timeAxis, Y: chart.Axis{Label: "intensity"}, Marks: []chart.Mark{chart.Rule(0)}}
		for i, c := range courses[t] {
			ticks, moments, band := c.trace(0)
			band.Colour = g.bandColour(i)
			panel.Add(band, meanLine(ticks, moments, g.mixed, g.colour(i)))
			for k, m := range moments {
				f.Data.Text(t.kind).Text(t.module).Text(g.heading(i)).Int(int64(ticks[k])).Int(int64(m.N)).Float(m.Mean()).Float(m.SD())
			}
		}
		f.chart.Panels = append(f.chart.Panels, panel)
	}
	return f, err
}
