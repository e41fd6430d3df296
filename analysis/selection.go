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

func (one selected) measured() bool { return !math.IsNaN(one.differential) }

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
// is the differential in standard deviations of the trait. It refuses runs in
// which neither measure has any value.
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
	if err != nil {
		return nil, err
	}
	rows := newSheet(s.runFields(), ints("tick"), texts("type", "module", "fitness"), ints("n"), floats("differential", "intensity"))
	for _, f := range found {
		s.addRun(rows, f.place).Int(f.tick).Text(f.kind).Text(f.module).Text(f.fitness).Int(int64(f.n)).Float(f.differential).Float(f.intensity)
	}
	if len(found) > 0 && !slices.ContainsFunc(found, selected.measured) {
		return nil, refuse("selection cannot be measured in %s. %s", s.folder.Dir, SelectionGaps(rows))
	}
	return rows, nil
}

// Why a measure of fitness may have no value, and what to do about it.
const (
	noOffspring = "Nobody in a snapshot has had offspring, as when parents die as they breed: " +
		"to see selection, compare trait means with neutral twins (--control neutral, then `picoworld stats DIR control`)."
	noSurvivors = "Nobody lives from one snapshot to the next: if lives last several ticks, run again with --sample-every below a lifespan."
)

// SelectionGaps explains each measure of fitness that is null throughout a
// table from Selection. It is empty if there is none.
func SelectionGaps(rows *table.Rows) string {
	// These are counted from the end, since a parameter may have taken their names.
	last := rows.Columns[len(rows.Columns)-4:]
	fitness, differential := last[0].Texts, last[2].Floats
	null := func(name string) bool {
		return slices.Contains(fitness, name) && !slices.ContainsFunc(indexes(len(fitness)), func(i int) bool { return fitness[i] == name && finite(differential[i]) })
	}
	return sentences(when(null("offspring"), noOffspring), when(null("survival"), noSurvivors))
}

// unmeasurable refuses a figure that the runs can give no data for. The report leaves it out.
type unmeasurable struct{ error }

func (u unmeasurable) Unwrap() error { return u.error }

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
	if err != nil {
		return nil, err
	}
	found = only(found, func(one selected) bool { return one.fitness == "offspring" })
	all, drawn := traitSet(distinct(each(found, func(one selected) trait { return one.trait }))), map[trait]bool{}
	for _, one := range found {
		drawn[one.trait] = drawn[one.trait] || finite(one.intensity)
	}
	traits, missing := only(all, func(t trait) bool { return drawn[t] }), only(all, func(t trait) bool { return !drawn[t] })
	if len(traits) == 0 {
		why := noOffspring
		if slices.ContainsFunc(found, selected.measured) {
			why = "Where any have had offspring, all have the same " + list(modules) + ": give the founders different genes, or raise the mutation rate."
		}
		return nil, unmeasurable{refuse("selection through offspring cannot be measured in %s. %s", s.folder.Dir, why)}
	}
	f := &Figure{
		Title: "Selection through offspring",
		Caption: sentences("The selection differential, in standard deviations of the trait: above zero, those with more of it have had more offspring so far.",
			"Selection on a correlated trait shows here too, and those who died before a snapshot do not.",
			when(s.replicated(g), "Lines are means of up to "+plural(sampleRuns, "run")+bandNote), g.poolingNote(),
			when(len(missing) > 0, "Not shown, for lack of offspring or of variation: "+list(each(missing, all.label))+"."), s.Caveats()),
		Data: newSheet(texts("type", "module", "treatment"), ints("tick", "n"), floats("mean", "sd")),
	}
	f.chart.Legend, f.chart.ShareRanges = g.legend(), true
	courses := map[trait][]course{}
	for _, one := range found {
		if courses[one.trait] == nil {
			courses[one.trait] = each(g.groups, func(group) course { return course{} })
		}
		courses[one.trait][g.of[one.place]].at(one.tick, 1)[0].Add(one.intensity)
	}
	for _, t := range traits[:min(len(traits), max(12, len(req.Y)))] {
		panel := chart.Panel{Title: all.label(t), X: timeAxis, Y: chart.Axis{Label: "intensity"}, Marks: []chart.Mark{chart.Rule(0)}}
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
	return f, nil
}
