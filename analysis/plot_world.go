package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/picoworld/picoworld/analysis/internal/chart"
	"github.com/picoworld/picoworld/analysis/stats"
)

// flow is mana moved by one verb from one kind of holder to another.
type flow struct{ source, target, verb string }

func (s *Study) flows(req Request) (*Figure, error) {
	places, err := s.chooseRuns(req.Runs)
	if err != nil {
		return nil, err
	}
	if len(req.Runs) == 0 {
		places = s.members(places, false)
	}
	totals, ticks := map[flow]float64{}, 0.0
	for _, p := range places {
		ticks += float64(s.runs[p].lastTick - s.firstTick())
	}
	err = s.scan("flows", []string{"source", "target", "verb", "amount", "tick"}, places, func(st stretch) error {
		for c, i := st.Columns, st.from; i < st.to; i++ {
			if c[4].Ints[i] > s.firstTick() { // set-up is no part of a tick
				totals[flow{c[0].Texts[i], c[1].Texts[i], c[2].Texts[i]}] += float64(c[3].Ints[i])
			}
		}
		return nil
	})
	f := &Figure{
		Title: "How mana moves",
		Caption: sentences("Givers are on the left and takers on the right. Widths and numbers are mana a tick, over all ticks of "+plural(len(places), "run")+".",
			when(len(s.factors) > 0 && len(req.Runs) == 0, "All parameter points are pooled."), s.Caveats()),
		Data: newSheet(texts("source", "target", "verb"), floats("mana_per_tick")),
	}
	flows := slices.SortedFunc(maps.Keys(totals), func(a, b flow) int {
		return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.target, b.target), cmp.Compare(a.verb, b.verb))
	})
	for _, fl := range flows {
		totals[fl] /= millionths * ticks
		f.Data.Text(fl.source).Text(fl.target).Text(fl.verb).Float(totals[fl])
	}
	f.chart = sankey(flows, totals)
	return f, err
}

// sankey draws flows, which are sorted by source and then target, as ribbons.
func sankey(flows []flow, amounts map[flow]float64) chart.Figure {
	if len(flows) == 0 {
		return chart.Figure{}
	}
	panel := chart.Panel{Bare: true, X: chart.Axis{Min: -0.38, Max: 1.38}}
	total, byVerb := 0.0, map[string]float64{}
	for _, fl := range flows {
		total += amounts[fl]
		byVerb[fl.verb] += amounts[fl]
	}
	// stack lays one side's holders out downwards, and returns where each starts.
	stack := func(holder func(flow) string, x, outwards float64) map[string]float64 {
		sums := map[string]float64{}
		for _, fl := range flows {
			sums[holder(fl)] += amounts[fl]
		}
		space := total * 0.07
		tops, y := map[string]float64{}, (total+space*float64(len(sums)-1))/2
		for _, name := range slices.Sorted(maps.Keys(sums)) {
			panel.Add(chart.Box(x, y-max(sums[name], total/400), x+outwards*0.02, y, chart.Ink), chart.Label{
				X: x + outwards*0.035, Y: y - sums[name]/2, Text: name + ": " + number(sums[name]), Align: (1 - outwards) / 2, Room: 0.2, Colour: chart.Ink,
			})
			tops[name], y = y, y-sums[name]-space
		}
		return tops
	}
	left, right := stack(func(fl flow) string { return fl.source }, 0, -1), stack(func(fl flow) string { return fl.target }, 1, 1)
	verbs := slices.SortedFunc(maps.Keys(byVerb), func(a, b string) int { return cmp.Or(cmp.Compare(byVerb[b], byVerb[a]), cmp.Compare(a, b)) })
	figure := chart.Figure{Aspect: max(0.55, 0.07*float64(max(len(left), len(right))))}
	for i, verb := range verbs {
		figure.Legend.Keys = append(figure.Legend.Keys, chart.Key{Label: verb + ": " + number(byVerb[verb]), Colour: chart.Fade(chart.Category(i), 0.7), Shape: chart.Block})
	}
	for _, fl := range flows {
		ribbon := chart.Band{Colour: figure.Legend.Keys[slices.Index(verbs, fl.verb)].Colour}
		for i := range 41 {
			x := float64(i) / 40
			top := left[fl.source] + (right[fl.target]-left[fl.source])*x*x*(3-2*x)
			ribbon.X, ribbon.High, ribbon.Low = append(ribbon.X, x), append(ribbon.High, top), append(ribbon.Low, top-max(amounts[fl], total/400))
		}
		left[fl.source] -= amounts[fl]
		right[fl.target] -= amounts[fl]
		panel.Add(ribbon)
	}
	figure.Panels = []chart.Panel{panel}
	return figure
}

// snapshot is the entities of one run at one tick.
type snapshot struct {
	tick        int64
	types       []string
	x, y, value []float64
}

func (s *Study) worldMap(req Request) (*Figure, error) {
	source, colouring := "frames", "mana"
	if len(req.Y) > 0 || !s.folder.Has(source) {
		source = "individuals"
	}
	if len(req.Y) > 0 {
		known := append(s.traitNames(), "mana", "generation", "offspring", "born", "z")
		if colouring = req.Y[0]; !slices.Contains(known, colouring) {
			return nil, unknown("trait or column of individuals", colouring, known)
		}
		if len(req.Y) > 1 {
			return nil, refuse("a map is coloured by one trait: give y once")
		}
	}
	places, headings, err := s.examples(req, 6)
	if err != nil {
		return nil, err
	}
	last := map[int]*snapshot{}
	for _, p := range places {
		last[p] = new(snapshot)
	}
	err = s.scan(source, []string{"tick", "type", "x", "y", colouring}, places, func(st stretch) error {
		for c, snap, i := st.Columns, last[st.place], st.from; i < st.to; i++ {
			if c[0].Ints[i] != snap.tick {
				*snap = snapshot{c[0].Ints[i], snap.types[:0], snap.x[:0], snap.y[:0], snap.value[:0]}
			}
			snap.types, snap.value = append(snap.types, c[1].Texts[i]), append(snap.value, numberAt(&c[4], i))
			snap.x, snap.y = append(snap.x, numberAt(&c[2], i)), append(snap.y, numberAt(&c[3], i))
		}
		return nil
	})
	f := &Figure{
		Title:   "Map of the world",
		Caption: "Each dot is an entity at the last tick, or the last snapshot that has any (" + s.runList(places) + ").",
		Data:    newSheet(ints("run", "tick"), texts("type"), floats("x", "y", colouring)),
	}
	var values, xs, ys stats.Moments
	xs.Add(0)
	ys.Add(0)
	for _, p := range places {
		for snap, i := last[p], 0; i < len(snap.x); i++ {
			values.Add(snap.value[i])
			xs.Add(snap.x[i])
			ys.Add(snap.y[i])
			f.Data.Int(int64(s.runs[p].number)).Int(snap.tick).Text(snap.types[i]).Float(snap.x[i]).Float(snap.y[i]).Float(snap.value[i])
		}
	}
	colour := func(snap *snapshot, i int) chart.Colour { return s.typeColour(snap.types[i]) }
	if len(req.Y) > 0 {
		f.chart.Scale = &chart.ColourBar{Label: colouring, Min: values.Min, Max: values.Max, Ramp: func(t float64) chart.Colour {
			return chart.Viridis(math.Round(t*32) / 32)
		}}
		colour = func(snap *snapshot, i int) chart.Colour { return f.chart.Scale.Colour(snap.value[i]) }
	} else {
		f.chart.Legend = s.typeLegend(f.Data.Column("type").Texts, chart.Dot)
	}
	// A dot is about a cell wide, where that is neither a speck nor a blot.
	radius := max(0.6, min(3, 170/float64(max(1, min(3, len(places))))/(max(xs.Max, ys.Max)+1)))
	for i, p := range places {
		f.chart.Panels = append(f.chart.Panels, chart.Panel{
			Title: headings[i] + when(last[p].tick != int64(s.manifest.Experiment.Ticks), ", tick "+number(float64(last[p].tick))), Equal: true, Marks: last[p].dots(colour, radius),
			X: chart.Axis{Label: "x (cells)", Min: xs.Min, Max: math.Floor(xs.Max) + 1},
			Y: chart.Axis{Label: "y (cells)", Min: ys.Min, Max: math.Floor(ys.Max) + 1},
		})
	}
	f.chart.Aspect = max(0.4, min(1.3, 1.03*(ys.Max-ys.Min+1)/(xs.Max-xs.Min+1)))
	return f, err
}

// dots draws the entities colour by colour, the commonest underneath.
func (snap *snapshot) dots(colour func(*snapshot, int) chart.Colour, radius float64) []chart.Mark {
	var layers []chart.Dots
	for i := range snap.x {
		c := colour(snap, i)
		at := slices.IndexFunc(layers, func(d chart.Dots) bool { return d.Colour == c })
		if at < 0 {
			at, layers = len(layers), append(layers, chart.Dots{Colour: c, Radius: radius})
		}
		layers[at].X, layers[at].Y = append(layers[at].X, snap.x[i]), append(layers[at].Y, snap.y[i])
	}
	slices.SortStableFunc(layers, func(a, b chart.Dots) int { return len(b.X) - len(a.X) })
	return each(layers, func(d chart.Dots) chart.Mark { return d })
}

func (s *Study) typeColour(name string) chart.Colour {
	return chart.Category(max(0, slices.Index(s.types, name)))
}

// typeLegend has a key for each type among those drawn.
func (s *Study) typeLegend(drawn []string, shape chart.Shape) (legend chart.Legend) {
	for _, name := range s.manifest.Types {
		if slices.Contains(drawn, name) {
			legend.Keys = append(legend.Keys, chart.Key{Label: name, Colour: s.typeColour(name), Shape: shape})
		}
	}
	return legend
}
