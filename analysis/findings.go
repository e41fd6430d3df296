package analysis

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/analysis/internal/chart"
	"github.com/picoworld/picoworld/experiments/results"
)

// WriteFindings writes a small table of what varied and what that changed.
func (s *Study) WriteFindings(w io.Writer) error {
	const mostPoints, mostColumns = 20, 7
	heading := "Means across runs, over " + s.windowPhrase() + " of each run:"
	var d display
	switch {
	case len(s.runs) == 0:
		_, err := fmt.Fprintln(w, s.headline()[0])
		return err
	case s.screens():
		var err error
		if d, err = s.sensitivityDisplay(10); err != nil {
			return err
		}
		heading = "The parameters that matter most:"
	case s.manifest.Points > mostPoints:
		heading, d = "The strongest effects, on means over "+s.windowPhrase()+" of each run:", s.effectsDisplay(10)
	default:
		if len(s.runs) == 1 {
			heading = "Means over " + s.windowPhrase() + " of the run:"
		}
		d = s.summaryDisplay(s.byPoint(), s.leading(s.Outcomes(), mostColumns))
	}
	if _, err := fmt.Fprintf(w, "%s\n\n", heading); err != nil {
		return err
	}
	if err := d.writeText(w); err != nil {
		return err
	}
	notes := []string{s.Caveats()}
	if s.screens() {
		if rows, err := s.Sensitivity(s.leading(s.Outcomes(), 5)...); err == nil {
			notes = append(s.sensitivityDoubts(rows), notes...)
		}
	}
	if len(s.factors) > 0 && !s.screens() && s.manifest.Points <= mostPoints {
		notes = append(s.headline(), notes...)
	}
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	if len(notes) == 0 {
		return nil
	}
	_, err := fmt.Fprintf(w, "\n%s\n", strings.Join(each(notes, printable), "\n"))
	return err
}

// headline says in a few sentences what the factors changed.
func (s *Study) headline() []string {
	const most = 3
	switch t := s.tally(indexes(len(s.runs))); {
	case t.runs == 0:
		return []string{"No run has finished yet."}
	case t.failed == t.runs:
		return []string{"Every run failed, so there are no outcomes."}
	case len(s.factors) == 0:
		return nil
	case s.screens():
		return s.mostSensitive(most)
	}
	var lines []string
	tested := slices.ContainsFunc(s.effects(), func(e effect) bool { return !math.IsNaN(e.p) })
	for _, e := range s.clearest(most) {
		change := "As " + e.factor.name + " rises, " + e.column + " " + e.shape
		if len(e.confounders) > 0 {
			change = e.column + " changes with " + e.causes() + ", whose effects the listed points cannot tell apart"
		} else if !e.factor.numeric() {
			change = e.factor.name + " changes " + e.column
		}
		if e.where != "" {
			change += when(e.interacts(), ", by most") + " where " + e.where
		}
		low, high := e.extremes()
		lines = append(lines, fmt.Sprintf("%s: it is highest at %s (%s) and lowest at %s (%s).", change, e.highest.setting, high, e.lowest.setting, low))
	}
	switch {
	case !tested:
		return []string{"There are too few runs to tell an effect from chance: add replicates."}
	case lines == nil && s.byStrength()[0].p <= falseAlarms:
		e := s.byStrength()[0]
		low, high := e.extremes()
		return []string{fmt.Sprintf("%s may change %s (%s at %s, and %s at %s), but among several tests that could be chance (q %s): add replicates.",
			e.causes(), e.column, low, e.lowest.setting, high, e.highest.setting, probability(e.q))}
	case lines == nil:
		return []string{"No outcome differs clearly with " + list(s.factorNames()) + ". More replicates could reveal a small effect."}
	}
	return lines
}

// clearest returns the clear effects for a headline of about n lines. Each
// factor's strongest on an evolving trait is there, even if that makes more. Then
// come the other factors' strongest, before any factor's second.
func (s *Study) clearest(n int) []effect {
	all := unrepeated(only(s.byStrength(), effect.clear))
	var chosen []effect
	isNew := func(e effect) bool {
		return !slices.ContainsFunc(chosen, func(c effect) bool { return c.factor == e.factor })
	}
	for _, e := range all {
		if isNew(e) && slices.Contains(s.traitMeans(), e.column) {
			chosen = append(chosen, e)
		}
	}
	n = max(n, len(chosen))
	for _, e := range all {
		if isNew(e) {
			chosen = append(chosen, e)
		}
	}
	for _, e := range all {
		if !slices.ContainsFunc(chosen, func(c effect) bool { return c.factor == e.factor && c.column == e.column }) {
			chosen = append(chosen, e)
		}
	}
	return chosen[:min(n, len(chosen))]
}

// extremes spells the lowest and the highest mean, with enough digits to tell them apart.
func (e effect) extremes() (low, high string) {
	for digits := 3; digits <= 9 && low == high; digits++ {
		low, high = chart.Number(e.lowest.mean, digits), chart.Number(e.highest.mean, digits)
	}
	return low, high
}

// mostSensitive names the factors that matter most to each of n outcomes.
func (s *Study) mostSensitive(n int) (lines []string) {
	columns := s.leading(s.Outcomes(), n)
	rows, err := s.Sensitivity(columns...)
	if err != nil {
		return []string{err.Error()}
	}
	measure := when(s.manifest.Experiment.Design.Kind == results.Saltelli, "total index") + when(s.manifest.Experiment.Design.Kind == results.Morris, "μ*")
	for c, column := range columns {
		var strongest []string
		order, values, margins := s.rankFactors(rows, c), rows.Columns[4].Floats, rows.Columns[5].Floats
		weakest := order[len(order)-1] // chance lifts every factor alike, so this one sets the floor
		for _, i := range order[:min(2, len(order))] {
			if values[i]-margins[i] > values[weakest]+margins[weakest] {
				strongest = append(strongest, fmt.Sprintf("%s (%s %s)", rows.Columns[1].Texts[i], measure, chart.Number(values[i], 2)))
			}
		}
		line := "No parameter clearly matters more than the others to " + column + "."
		if strongest != nil {
			line = column + " depends most on " + strings.Join(strongest, ", then on ") + "."
		}
		lines = append(lines, line)
	}
	return append(lines, s.sensitivityDoubts(rows)...)
}

// sensitivityDoubts says why a Sensitivity table may mislead, if it may.
func (s *Study) sensitivityDoubts(rows *table.Rows) (doubts []string) {
	const widest = 0.2 // the margin beyond which an index says little
	design, unit := s.manifest.Experiment.Design, "trajectory"
	if design.Kind == results.Saltelli {
		unit = "base sample"
		if slices.ContainsFunc(rows.Column("total_margin").Floats, func(margin float64) bool { return margin > widest }) {
			doubts = append(doubts, "With "+plural(design.Samples, unit)+" the indices are rough, and may even fall outside 0 to 1. Four times the samples would halve the margins.")
		}
	}
	if used := rows.Column("used").Ints; len(used) > 0 && int(slices.Min(used)) < design.Samples {
		least := slices.Index(used, slices.Min(used))
		doubts = append(doubts, "A "+unit+" that lacks a point is left out, which leaves "+number(float64(used[least]))+" of "+
			number(float64(design.Samples))+" for "+rows.Columns[0].Texts[least]+". Those may not be typical.")
	}
	return doubts
}

// sameDecimals spells numbers with the decimals that give the largest of values three digits.
func sameDecimals(values []float64) func(float64) string {
	largest := 0.0
	for _, v := range values {
		if !math.IsNaN(v) {
			largest = max(largest, math.Abs(v))
		}
	}
	if largest >= 100 || largest < 1e-3 {
		return func(v float64) string {
			if largest >= 100 {
				v = math.Round(v)
			}
			return number(v)
		}
	}
	decimals := 2 - int(math.Floor(math.Log10(largest)))
	return func(v float64) string {
		if math.IsNaN(v) {
			return number(v)
		}
		return fmt.Sprintf("%.*f", decimals, v)
	}
}

// summaryDisplay has a row for each point and its control, and a column for each outcome.
func (s *Study) summaryDisplay(points *grouping, columns []string) display {
	all := s.tally(indexes(len(s.runs)))
	d := display{Header: s.factorHeader()}
	counts := func(t tally, heading bool) (cells []cell) {
		for i, total := range []int{1, all.failed, all.stopped, all.extinct} {
			text := number(float64([]int{t.runs, t.failed, t.stopped, t.extinct}[i]))
			if heading {
				text = []string{"runs", "failed", "stopped", "extinct"}[i]
			}
			if total > 0 {
				cells = append(cells, cell{Text: text})
			}
		}
		return cells
	}
	neutral := s.manifest.Experiment.Neutral
	if neutral {
		d.Header = append(d.Header, cell{Text: "genes", Left: true})
	}
	d.Header = slices.Concat(d.Header, counts(all, true), each(columns, func(name string) cell { return cell{Text: name} }))
	spell := each(columns, func(name string) func(float64) string { return sameDecimals(s.values[name]) })
	for _, point := range points.groups {
		for _, control := range s.arms() {
			row := s.factorCells(point)
			if neutral {
				row = append(row, cell{Text: when(control, "neutral") + when(!control, "evolving"), Left: true})
			}
			row = append(row, counts(s.tally(s.arm(point.places, control)), false)...)
			for k, name := range columns {
				sum := s.summarize(name, point.places, control)
				row = append(row, cell{Text: spell[k](sum.Mean), Note: when(sum.N > 1, spell[k](sum.Low)+" to "+spell[k](sum.High))})
			}
			d.Rows = append(d.Rows, row)
		}
	}
	return d
}

func (s *Study) factorHeader() []cell {
	return each(s.factors, func(f *factor) cell { return cell{Text: f.name, Left: !f.numeric()} })
}

func (s *Study) factorCells(point group) []cell {
	return each(s.factors, func(f *factor) cell { return cell{Text: f.label(f.values[point.places[0]], 6), Left: !f.numeric()} })
}

// comparisonDisplay lays out what compare returned for these points and columns.
func (s *Study) comparisonDisplay(rows *table.Rows, points []group, columns []string) display {
	d := display{Header: append(s.factorHeader(), each(columns, func(name string) cell { return cell{Text: name} })...)}
	measures := rows.Columns[len(rows.Columns)-5:]
	difference, g, q := measures[0].Floats, measures[1].Floats, measures[4].Floats
	for p, point := range points {
		row := s.factorCells(point)
		for k := range columns {
			i := p*len(columns) + k
			row = append(row, cell{
				Text: when(difference[i] > 0, "+") + number(difference[i]), Strong: q[i] <= falseAlarms,
				Note: "g " + chart.Number(g[i], 2) + ", q " + probability(q[i]),
			})
		}
		d.Rows = append(d.Rows, row)
	}
	return d
}

func left(text string) cell { return cell{Text: text, Left: true} }

// barCell shows a share from 0 to 1 beside its text.
func barCell(text string, share float64) cell {
	if math.IsNaN(share) {
		return cell{Text: number(share)}
	}
	return cell{Text: text, Bar: true, Percent: int(100 * max(0, min(1, share)))}
}

func probability(p float64) string {
	if p < 1e-4 {
		return "< 0.0001"
	}
	return chart.Number(p, 2)
}

// effectsDisplay lists the n strongest effects.
func (s *Study) effectsDisplay(n int) display {
	d := display{Header: []cell{left("parameter"), left("outcome"), left("as it rises"), {Text: "lowest"}, left("at"), {Text: "highest"}, left("at"), {Text: "share"}, {Text: "q"}}}
	effects := unrepeated(s.byStrength())
	effects = effects[:min(n, len(effects))]
	for _, e := range effects {
		shape := e.shape
		lowAt, highAt := e.lowest.label, e.highest.label
		if len(e.confounders) > 0 {
			shape, lowAt, highAt = when(e.clear(), "confounded")+when(!e.clear(), shape), e.lowest.setting, e.highest.setting
		}
		if !e.clear() && e.lowest.mean != e.highest.mean {
			shape = when(!e.interacts(), "no clear change") + when(e.interacts(), "depends on the others")
		}
		low, high := e.extremes()
		d.Rows = append(d.Rows, []cell{
			left(e.causes()), left(e.column), left(shape), {Text: low}, left(lowAt),
			{Text: high}, left(highAt), barCell(fmt.Sprintf("%.0f%%", 100*e.share), e.share), {Text: probability(e.q)},
		})
	}
	if slices.ContainsFunc(effects, func(e effect) bool { return e.where != "" }) {
		d.Header = append(d.Header, left("where"))
		for i, e := range effects {
			d.Rows[i] = append(d.Rows[i], left(e.where))
		}
	}
	return d
}

// sensitivityDisplay lists each leading outcome's strongest factors, in about n rows.
func (s *Study) sensitivityDisplay(n int) (display, error) {
	columns := s.leading(s.Outcomes(), min(n/2, 6))
	rows, err := s.Sensitivity(columns...)
	if err != nil {
		return display{}, err
	}
	sobol := s.manifest.Experiment.Design.Kind == results.Saltelli
	d := display{Header: []cell{left("outcome"), left("parameter"), {Text: "μ*"}, {Text: "μ"}, {Text: "σ"}}}
	if sobol {
		d.Header = append(d.Header[:2], cell{Text: "total index"}, cell{Text: "first order"})
	}
	for c, column := range columns {
		order := s.rankFactors(rows, c)
		for _, i := range order[:min(len(order), n/len(columns))] {
			m := func(k int) float64 { return rows.Columns[2+k].Floats[i] }
			row := []cell{left(column), left(rows.Columns[1].Texts[i])}
			if sobol {
				index := func(value, margin float64) cell {
					spell := sameDecimals([]float64{1})
					return barCell(spell(value)+" ± "+spell(margin), value)
				}
				row = append(row, index(m(2), m(3)), index(m(0), m(1)))
			} else {
				row = append(row, cell{Text: number(m(2)) + " ± " + chart.Number(m(3), 2)}, cell{Text: number(m(0))}, cell{Text: number(m(1))})
			}
			d.Rows = append(d.Rows, row)
		}
	}
	return d, nil
}
