package analysis

import (
	"math"
	"slices"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/analysis/internal/chart"
	"github.com/picoworld/picoworld/analysis/stats"
	"github.com/picoworld/picoworld/experiments/results"
)

// chooseFactors returns the named factors, or else the n that matter most to columns, in the design's order.
func (s *Study) chooseFactors(names []string, n int, columns []string) ([]*factor, error) {
	if len(s.factors) == 0 {
		return nil, refuse("%s varies no parameter: vary one with `picoworld sweep --vary`", s.folder.Dir)
	}
	if len(names) == 0 {
		top := s.strongestFactors(columns)[:min(n, len(s.factors))]
		return slices.DeleteFunc(slices.Clone(s.factors), func(f *factor) bool { return !slices.Contains(top, f) }), nil
	}
	return inParallel(len(names), func(i int) (*factor, error) { return s.factor(names[i]) })
}

// outcomesToDraw returns the named outcomes, or else the n that change most.
func (s *Study) outcomesToDraw(names []string, n int) ([]string, error) {
	if len(names) == 0 {
		return s.leading(s.Outcomes(), max(1, n)), nil
	}
	return s.chooseOutcomes(names)
}

func (s *Study) response(req Request) (*Figure, error) {
	factors, err := s.chooseFactors(req.X, 24/max(1, min(24, len(req.Y))), req.Y)
	if err != nil {
		return nil, err
	}
	columns, err := s.outcomesToDraw(req.Y, 12/len(factors))
	if err != nil {
		return nil, err
	}
	lines := s.pooled()
	if req.By != "" {
		if lines, err = s.treatments(req.By); err != nil {
			return nil, err
		}
	}
	// More dots than this only hide one another, and swell the SVG.
	dots := min(500, 3000/max(1, len(columns)*len(factors)))
	usable := len(s.independent(indexes(len(s.runs))))
	f := &Figure{
		Title: "Outcomes against " + list(namesOf(factors)),
		Data:  newSheet(texts("column", "parameter", "value"), floats("x"), texts("treatment"), bools("control"), ints("run", "n"), floats("y", "low", "high")),
	}
	if len(factors) > 3 {
		f.Title = list(columns) + " against each parameter"
	}
	if len(columns) == 1 {
		f.chart.Columns = min(len(factors), 4)
	}
	f.chart.Legend = s.linesLegend(lines)
	for _, column := range columns {
		var spread stats.Moments
		for _, v := range s.values[column] {
			spread.Add(v)
		}
		for _, x := range factors {
			panel := chart.Panel{X: chart.Axis{Label: x.name, Log: x.log, Names: x.names}}
			panel.Title, panel.Y = s.describeColumn(column)
			if room := (spread.Max - spread.Min) / 20; len(factors) > 1 && room > 0 {
				panel.Y.Min, panel.Y.Max = spread.Min-room, spread.Max+room // one scale, to compare parameters by
			}
			if len(columns) == 1 && len(factors) > 1 {
				panel.Title, panel.Y.Label = "", when(len(f.chart.Panels)%f.chart.Columns == 0, column)
			}
			for _, control := range slices.Backward(s.arms()) {
				for i := range lines.groups {
					curve{s, column, x, lines, i, control}.draw(&panel, f.Data, dots/len(lines.groups))
				}
			}
			f.chart.Panels = append(f.chart.Panels, panel)
		}
	}
	pools := slices.ContainsFunc(factors, func(x *factor) bool {
		return slices.ContainsFunc(s.factors, func(other *factor) bool { return other != x && other != lines.factor && len(other.levels) > 1 })
	})
	f.Caption = sentences("Each small dot is one run's "+s.outcomePhrase(columns)+".",
		when(usable > dots*len(s.arms()), "At most "+plural(dots, "run")+", evenly spaced, have a dot."),
		"Lines join means across runs, with 95% bootstrap intervals.", fewRuns(f.Data.Column("n").Ints), s.pooledTraits(columns),
		when(usable < len(s.runs), "Only the "+plural(usable, "run")+" that share no parameter values are used."),
		when(pools, "The other varied parameters are pooled."), s.confoundingNote(factors), s.Caveats())
	return f, nil
}

// curve is one line of a response figure.
type curve struct {
	*Study
	column  string
	x       *factor
	lines   *grouping
	line    int
	control bool
}

func (c curve) draw(panel *chart.Panel, data *table.Rows, mostDots int) {
	colour := c.lines.colour(c.line)
	if c.control && len(c.lines.groups) == 1 {
		colour = chart.Grey
	}
	row := func(label string, x float64) *table.Rows {
		return data.Text(c.column).Text(c.x.name).Text(label).Float(x).Text(c.lines.heading(c.line)).Bool(c.neutral(c.control))
	}
	dodge := 0.0 // categories leave room to set the lines side by side
	if arms := len(c.arms()); !c.x.numeric() {
		dodge = 0.7 * ((float64(c.line*arms+slices.Index(c.arms(), c.control))+0.5)/float64(len(c.lines.groups)*arms) - 0.5)
	}
	runs := chart.Dots{Colour: chart.Fade(colour, 0.45), Radius: 1.2}
	for _, p := range spaced(c.members(c.independent(c.lines.groups[c.line].places), c.control), mostDots) {
		x, y := c.x.values[p], c.values[c.column][p]
		runs.X, runs.Y = append(runs.X, x+dodge), append(runs.Y, y)
		row(c.x.label(x, 15), x).Int(int64(c.runs[p].number)).Int(1).Float(y).Float(math.NaN()).Float(math.NaN())
	}
	if len(runs.X) > 100 {
		runs.Colour, runs.Radius = chart.Fade(colour, 0.22), 1
	}
	levels := c.levelsFor(c.x)
	if len(c.x.levels) <= 25 && c.manifest.Experiment.Design.Kind == results.Grid {
		levels, runs.Shift = c.byFactor(c.x, len(c.x.levels)), 2.4 // beside the interval, not under it
	}
	line := chart.Line{Colour: colour, Width: 1.1, Dashed: c.control}
	intervals := chart.Line{Colour: colour, Width: 1.1}
	for _, level := range levels.groups {
		sum := c.summarize(c.column, slices.DeleteFunc(level.places, func(p int) bool { return c.lines.of[p] != c.line }), c.control)
		line.X, line.Y = append(line.X, level.x+dodge), append(line.Y, sum.Mean)
		intervals.Segment(level.x+dodge, sum.Low, level.x+dodge, sum.High)
		row(level.label, level.x).Int(table.NullInt).Int(int64(sum.N)).Float(sum.Mean).Float(sum.Low).Float(sum.High)
	}
	intervals.Dashed = c.control && !c.x.numeric()
	panel.Add(runs, intervals, chart.Dots{X: line.X, Y: line.Y, Colour: colour, Radius: 2})
	if c.x.numeric() {
		panel.Add(line)
	}
}

func (s *Study) heatmap(req Request) (*Figure, error) {
	columns, err := s.outcomesToDraw(req.Y, 1)
	if err != nil {
		return nil, err
	}
	factors, err := s.chooseFactors(req.X, 2, columns)
	if err != nil {
		return nil, err
	}
	if len(factors) != 2 || len(columns) != 1 {
		return nil, refuse("a heat map needs two varied parameters for x and one outcome for y")
	}
	limit := 100
	if s.manifest.Experiment.Design.Kind != results.Grid {
		limit = max(2, min(16, int(math.Sqrt(float64(len(s.independent(indexes(len(s.runs)))))/3))))
	}
	across, up := s.byFactor(factors[0], limit), s.byFactor(factors[1], limit)
	cells := make([]stats.Moments, len(across.groups)*len(up.groups))
	cell := func(i, j int) *stats.Moments { return &cells[j*len(across.groups)+i] }
	for _, p := range s.members(indexes(len(s.runs)), false) {
		cell(across.of[p], up.of[p]).Add(s.values[columns[0]][p])
	}
	var spread stats.Moments
	for _, mean := range means(cells) {
		spread.Add(mean)
	}
	scale := &chart.ColourBar{Label: columns[0], Min: spread.Min, Max: spread.Max, Ramp: chart.Viridis}
	f := &Figure{
		Title: columns[0] + " over " + across.title + " and " + up.title,
		Caption: sentences("Each cell is the mean across runs of each run's "+s.outcomePhrase(columns)+".",
			when(len(s.factors) > 2, "The other varied parameters are pooled."),
			when(len(across.groups) < len(factors[0].levels) || len(up.groups) < len(factors[1].levels), "A range of values is labelled with its middle."),
			when(spread.N < len(cells), "Grey cells have no value."), s.Caveats()),
		Data: newSheet(texts(across.title, up.title), ints("n"), floats("mean", "sd")),
	}
	edges := func(g *grouping) []float64 {
		return each(indexes(len(g.groups)+1), func(i int) float64 { return float64(i) - 0.5 })
	}
	axis := func(f *factor, g *grouping) chart.Axis {
		digits := 6
		if len(g.groups) < len(f.levels) {
			digits = 3 // the middle of a range
		}
		return chart.Axis{Label: f.name, Names: each(g.groups, func(gr group) string { return f.label(gr.x, digits) })}
	}
	panel := chart.Panel{X: axis(factors[0], across), Y: axis(factors[1], up)}
	panel.Add(chart.Cells{X: edges(across), Y: edges(up), Colour: func(i, j int) chart.Colour { return scale.Colour(cell(i, j).Mean()) }})
	for j, row := range up.groups {
		for i, column := range across.groups {
			m := cell(i, j)
			f.Data.Text(column.label).Text(row.label).Int(int64(m.N)).Float(m.Mean()).Float(m.SD())
			if len(across.groups) <= 9 && len(up.groups) <= 12 {
				panel.Add(chart.Label{X: float64(i), Y: float64(j), Text: number(m.Mean()), Align: 0.5, Room: 1, Colour: chart.Against(scale.Colour(m.Mean()))})
			}
		}
	}
	f.chart = chart.Figure{Panels: []chart.Panel{panel}, Scales: []*chart.ColourBar{scale}, Aspect: 0.7}
	return f, nil
}

func (s *Study) sensitivityBars(req Request) (*Figure, error) {
	columns, err := s.outcomesToDraw(req.Y, 6)
	if err != nil {
		return nil, err
	}
	rows, err := s.Sensitivity(columns...)
	if err != nil {
		return nil, err
	}
	f := &Figure{Data: rows, Title: "Sobol indices"}
	measure := func(k, row int) float64 { return rows.Columns[2+k].Floats[row] }
	main, second := chart.Key{Label: "total", Colour: chart.Category(0), Shape: chart.Block}, chart.Key{Label: "first order", Colour: chart.Category(3), Shape: chart.Block}
	axis := "share of variance"
	reading := "The first-order index is the share of an outcome's variance that a parameter explains alone. The total adds its interactions, and in a stochastic model, chance."
	sobol := s.manifest.Experiment.Design.Kind == results.Saltelli
	if !sobol {
		f.Title, main.Label, second.Label, axis = "Morris effects", "μ*", "σ", "effect over the whole range"
		reading = "μ* is the mean size of a parameter's effect. σ is its spread, which grows with curvature, interactions and chance."
	}
	f.Caption = sentences(reading, "Whiskers are 95% bootstrap intervals.", sentences(s.sensitivityDoubts(rows)...), s.Caveats())
	f.chart.ShareRanges = sobol // Morris effects are in each outcome's own units
	f.chart.Legend.Keys = []chart.Key{main, second}
	n := len(s.factors)
	for c, column := range columns {
		order := s.rankFactors(rows, c)[:min(n, 20)]
		slices.Reverse(order)
		panel := chart.Panel{X: chart.Axis{Label: axis, Zero: true}}
		panel.Title, _ = s.describeColumn(column)
		whiskers := chart.Line{Colour: chart.Ink, Width: 0.6}
		bar := func(y, value, margin float64, colour chart.Colour) {
			panel.Add(chart.Box(0, y-0.18, value, y+0.18, colour))
			whiskers.Segment(value-margin, y, value+margin, y)
		}
		for i, row := range order {
			panel.Y.Names = append(panel.Y.Names, s.factors[row%n].name)
			bar(float64(i)+0.18, measure(2, row), measure(3, row), main.Colour)
			if sobol {
				bar(float64(i)-0.18, measure(0, row), measure(1, row), second.Colour)
			} else {
				bar(float64(i)-0.18, measure(1, row), math.NaN(), second.Colour)
			}
		}
		whiskers.Segment(0, -0.5, 0, float64(len(order))-0.5)
		panel.Add(whiskers)
		f.chart.Panels = append(f.chart.Panels, panel)
	}
	f.chart.Columns = min(len(columns), 2)
	if len(columns)%3 == 0 {
		f.chart.Columns = 3
	}
	f.chart.Aspect = (0.13 + 0.028*float64(min(n, 20))) * max(1.4, float64(f.chart.Columns))
	return f, nil
}
