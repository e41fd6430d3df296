package analysis

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/analysis/internal/chart"
	"github.com/picoworld/picoworld/analysis/phylo"
	"github.com/picoworld/picoworld/analysis/stats"
)

// trees hands over the recorded tree of each run, one at a time. A run without
// survivors has an empty one.
func (s *Study) trees(places []int, visit func(place int, t phylo.Tree) error) error {
	var tree phylo.Tree
	current, seen := -1, map[int]bool{}
	finish := func() error {
		if current < 0 {
			return nil
		}
		seen[current] = true
		return visit(current, tree)
	}
	err := s.scan("phylogeny", phylo.Columns(), places, func(st stretch) (err error) {
		if st.place != current {
			if err := finish(); err != nil {
				return err
			}
			current, tree = st.place, nil
		}
		tree, err = tree.Append(st.Rows, st.from, st.to)
		return err
	})
	if err == nil {
		err = finish()
	}
	for _, p := range places {
		if err == nil && !seen[p] {
			err = visit(p, nil)
		}
	}
	return err
}

// Tree returns a run's recorded phylogeny: the living and their ancestors.
func (s *Study) Tree(run int) (tree phylo.Tree, err error) {
	places, err := s.chooseRuns([]int{run})
	if err != nil {
		return nil, err
	}
	err = s.trees(places, func(_ int, t phylo.Tree) error {
		tree = t
		return nil
	})
	return tree, err
}

func (s *Study) measureTrees(places []int) (map[int]phylo.Metrics, error) {
	metrics := map[int]phylo.Metrics{}
	return metrics, s.trees(places, func(place int, t phylo.Tree) error {
		metrics[place] = t.Measure(float64(s.runs[place].lastTick))
		return nil
	})
}

// Phylogenies returns the phylo.Metrics of the given runs, or of all, at their last tick.
func (s *Study) Phylogenies(runs ...int) (*table.Rows, error) {
	places, err := s.chooseRuns(runs)
	if err != nil {
		return nil, err
	}
	metrics, err := s.measureTrees(places)
	rows := newSheet(s.runFields(), ints("living", "founders"), floats("faith_ticks", "mean_pairwise_ticks", "common_ancestor_ticks"), ints("richness"), floats("shannon_bits"))
	for _, p := range places {
		m := metrics[p]
		s.addRun(rows, p).Int(int64(m.Living)).Int(int64(m.Founders)).Float(m.Faith).Float(m.MeanPairwise).Float(m.CommonAncestor).Int(int64(m.Richness)).Float(m.Shannon)
	}
	return rows, err
}

// evolutionBlocks returns the report's table of phylogeny metrics.
func (s *Study) evolutionBlocks() ([]block, error) {
	if !s.folder.Has("phylogeny") || len(s.runs) == 0 {
		return nil, nil
	}
	g, err := s.treatments("")
	if err != nil {
		return nil, err
	}
	metrics, err := s.measureTrees(s.sample(g.groups, false))
	d := display{Header: []cell{
		left(g.title), {Text: "runs"}, {Text: "founders left"}, {Text: "Faith's diversity"}, {Text: "pairwise distance"},
		{Text: "common ancestor"}, {Text: "genotypes"}, {Text: "Shannon"},
	}}
	for _, gr := range g.groups {
		places := s.sample([]group{gr}, false)
		var means [6]stats.Moments
		for _, p := range places {
			m := metrics[p]
			for k, v := range [...]float64{float64(m.Founders), m.Faith, m.MeanPairwise, m.CommonAncestor, float64(m.Richness), m.Shannon} {
				means[k].Add(v)
			}
		}
		d.Rows = append(d.Rows, append([]cell{left(gr.label), {Text: number(float64(len(places)))}}, each(means[:], func(m stats.Moments) cell {
			return cell{Text: number(m.Mean()), Note: when(m.N < len(places), "in "+plural(m.N, "run"))}
		})...))
	}
	return []block{tableBlock("The phylogeny at the last tick", "Means of up to "+plural(sampleRuns, "run")+". Faith's diversity, the mean pairwise distance "+
		"and the time to the common ancestor are in ticks, and Shannon diversity is in bits. There is no common ancestor while several founders have descendants.", d, "phylogeny")}, err
}

func (s *Study) familyTree(req Request) (*Figure, error) {
	places, headings, err := s.examples(req, 6)
	if err != nil {
		return nil, err
	}
	tips := 120
	if len(places) > 1 {
		tips = 60 // smaller panels
	}
	f := &Figure{
		Title: "Family trees",
		Caption: "The ancestry of up to " + number(float64(tips)) + " of the living, drawn at random (" + s.runList(places) + "). " +
			"Lineages part at the birth of their last common ancestor. Those that died out are not recorded, and of two parents the first is followed.",
		Data: newSheet(ints("run", "id", "ancestor_id"), texts("type"), floats("origin_time"), bools("sampled")),
	}
	samples := map[int]phylo.Tree{}
	err = s.trees(places, func(place int, t phylo.Tree) error {
		living := slices.DeleteFunc(indexes(len(t)), func(i int) bool { return !t[i].Extant })
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(living), func(i, j int) { living[i], living[j] = living[j], living[i] })
		for _, i := range living[min(tips, len(living)):] {
			t[i].Extant = false
		}
		samples[place] = t.Collapse()
		return nil
	})
	for i, place := range places {
		t := samples[place]
		for _, n := range t {
			ancestor := n.ID
			if n.Parent >= 0 {
				ancestor = t[n.Parent].ID
			}
			f.Data.Int(int64(s.runs[place].number)).Int(int64(n.ID)).Int(int64(ancestor)).Text(n.Type).Float(n.Origin).Bool(n.Extant)
		}
		panel := s.treePanel(t, float64(s.runs[place].lastTick))
		panel.Title = headings[i]
		f.chart.Panels = append(f.chart.Panels, panel)
	}
	if f.chart.Aspect = 1.1; len(places) == 1 {
		f.chart.Aspect = 0.75
	}
	if len(s.types) > 1 {
		f.chart.Legend = s.typeLegend(f.Data.Column("type").Texts, chart.Stroke)
	}
	return f, err
}

// treePanel gives each of the living a row, and each ancestor the middle of its branches.
func (s *Study) treePanel(t phylo.Tree, now float64) chart.Panel {
	living := t.Living()
	// Each node's tips fill the rows from first, its own coming before its children's.
	first, next := make([]float64, len(t)), make([]float64, len(t))
	rows := 0.0
	for i, n := range t {
		free := &rows
		if n.Parent >= 0 {
			free = &next[n.Parent]
		}
		first[i], next[i] = *free, *free
		*free += float64(living[i])
		if n.Extant {
			next[i]++
		}
	}
	low, high := slices.Repeat([]float64{math.Inf(1)}, len(t)), slices.Repeat([]float64{math.Inf(-1)}, len(t))
	lines := map[string]*chart.Line{}
	for i, n := range slices.Backward(t) {
		line := lines[n.Type]
		if line == nil {
			line = &chart.Line{Colour: s.typeColour(n.Type), Width: 0.5}
			lines[n.Type] = line
		}
		if n.Extant {
			low[i], high[i] = min(low[i], first[i]), max(high[i], first[i])
			line.Segment(n.Origin, first[i], now, first[i])
		}
		line.Segment(n.Origin, low[i], n.Origin, high[i])
		if p, middle := n.Parent, (low[i]+high[i])/2; p >= 0 {
			low[p], high[p] = min(low[p], middle), max(high[p], middle)
			line.Segment(t[p].Origin, middle, n.Origin, middle)
		}
	}
	panel := chart.Panel{X: timeAxis, Y: chart.Axis{Label: "individuals", Min: -2, Max: rows + 1, Names: []string{}}}
	for _, name := range s.manifest.Types {
		if line := lines[name]; line != nil {
			panel.Add(*line)
		}
	}
	return panel
}
