package analysis

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/picoworld/picoworld/analysis/internal/chart"
	"github.com/picoworld/picoworld/experiments/results"
)

//go:embed report.tmpl
var pageTemplate string

// mostRows is the longest table that the page shows.
const mostRows = 40

// page is what report.tmpl shows. All of it is plain text, which the template
// escapes, but for the images: a browser runs nothing in an SVG shown as one.
type page struct {
	Title, Subtitle   string
	Counts            []cell
	Caveats           string
	Headline          []string
	Sections          []section
	Program, Commands string
	Sources           []results.Source
}

type section struct {
	ID, Title string
	Blocks    []block
}

// block is a paragraph, with a table or a figure.
type block struct {
	Title, Text string
	Alarm       bool
	Table       *display
	Image       template.URL
	Name        string // of the figure's files
	Number      int
}

func (p *page) write(w io.Writer) error {
	t, err := template.New("report").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

func (s *Study) page(exhibits []exhibit) (*page, error) {
	m, t := s.manifest, s.tally(indexes(len(s.runs)))
	p := &page{Title: modelTitle(m.Model.Name), Subtitle: s.describeDesign(), Caveats: s.Caveats(), Headline: s.headline(), Program: m.Program, Commands: s.commands()}
	if len(s.factors) > 0 && len(s.factors) <= 3 {
		p.Title += ": the effect of " + list(s.factorNames())
	}
	for i, n := range []int{t.runs - t.failed - t.stopped, t.stopped, t.failed, m.Runs - t.runs, t.extinct} {
		p.Counts = append(p.Counts, cell{Text: number(float64(n)), Note: []string{"finished", "stopped early", "failed", "not yet done", "died out"}[i]})
	}
	experiment, err := json.MarshalIndent(m.Experiment, "", "  ")
	if err != nil {
		return nil, err
	}
	p.Sources = []results.Source{{Name: "The experiment", Text: string(experiment)}, m.Model}
	for _, name := range slices.Sorted(maps.Keys(m.Model.Includes)) {
		p.Sources = append(p.Sources, results.Source{Name: name, Text: m.Model.Includes[name]})
	}

	lead, details, err := s.findingsBlocks()
	if err != nil {
		return nil, err
	}
	evolution, err := s.evolutionBlocks()
	if err != nil {
		return nil, err
	}
	figures, err := figureBlocks(exhibits)
	if err != nil {
		return nil, err
	}
	p.Sections = slices.DeleteFunc([]section{
		{findingsSection, when(len(s.factors) > 0, "What changed") + when(len(s.factors) == 0, "Outcomes"), slices.Concat(lead, figures[findingsSection], details)},
		{"failures", "Failed runs", s.failureBlocks()},
		{timeSection, "Over time", figures[timeSection]},
		{evolutionSection, "Evolution", slices.Concat(figures[evolutionSection], evolution)},
		{worldSection, "The world" + when(len(s.ledgers) > 0, " and its ledger"), slices.Concat(figures[worldSection], s.ledgerBlocks())},
	}, func(sec section) bool { return len(sec.Blocks) == 0 })
	return p, nil
}

// modelTitle is a model's name as it was typed, short of the folders of a full path.
func modelTitle(name string) string {
	if filepath.IsAbs(name) {
		name = filepath.Base(name)
	}
	return strings.TrimSuffix(name, ".yaml")
}

func figureBlocks(exhibits []exhibit) (map[string][]block, error) {
	blocks, count := map[string][]block{}, 0
	for _, e := range exhibits {
		if e.refusal != nil {
			blocks[e.section] = append(blocks[e.section], block{Text: "There is no " + e.name + " figure: " + e.refusal.Error() + "."})
			continue
		}
		svg, err := e.figure.SVG()
		if err != nil {
			return nil, err
		}
		count++
		blocks[e.section] = append(blocks[e.section], block{
			Title: e.figure.Title, Text: e.figure.Caption, Name: e.name, Number: count,
			Image: template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)),
		})
	}
	return blocks, nil
}

func (s *Study) describeDesign() string {
	m, e := s.manifest, s.manifest.Experiment
	design := map[results.DesignKind]string{
		results.Grid: "A grid", results.Latin: "A Latin hypercube", results.Saltelli: "A Saltelli sample",
		results.Morris: "A Morris screening", results.Listed: "A list",
	}[e.Design.Kind] + " of " + plural(m.Points, "point") + ", with " + plural(e.Replicates, when(e.Paired, "paired ")+"replicate")
	if len(s.factors) == 0 {
		design = plural(e.Replicates, "run")
	}
	varied := each(s.factors, func(f *factor) string {
		switch n := len(f.levels); {
		case f.from < f.to:
			return f.name + " (" + chart.Number(f.from, 6) + " to " + chart.Number(f.to, 6) + ")"
		case n == 0:
			return f.name
		case n > mostLines && f.numeric():
			return f.name + " (" + f.label(f.levels[0], 3) + " to " + f.label(f.levels[n-1], 3) + ")"
		}
		return f.name + " (" + strings.Join(each(spaced(f.levels, 20), func(v float64) string { return f.label(v, 6) }), ", ") + ")"
	})
	return sentences(design+" of "+plural(e.Ticks-int(s.firstTick()), "tick")+".",
		when(e.Fork != nil, "Runs start from a checkpoint at tick "+number(float64(s.firstTick()))+"."),
		when(e.Neutral, "Each run has a neutral twin."), when(e.Stop != "", "A run stops when "+e.Stop+"."),
		when(len(varied) > 0, "Varied: "+strings.Join(varied, "; ")+"."))
}

// tableBlock shows the head of a table, and if that is not all, which command gives the rest.
func tableBlock(title, text string, d display, statistic string) block {
	if len(d.Rows) > mostRows {
		text = sentences(text, fmt.Sprintf("These are %d of %s; “picoworld stats DIR %s” gives all.", mostRows, plural(len(d.Rows), "row"), statistic))
		d.Rows = d.Rows[:mostRows]
	}
	return block{Title: title, Text: text, Table: &d}
}

// findingsBlocks returns the tables that come before and after the first figures.
func (s *Study) findingsBlocks() (lead, details []block, err error) {
	if len(s.runs) == 0 {
		return nil, nil, nil
	}
	outcome := "An outcome is a run's " + s.outcomePhrase(s.Outcomes()) + "."
	switch {
	case s.screens():
		d, err := s.sensitivityDisplay(12)
		if err != nil {
			return nil, nil, err
		}
		lead = append(lead, tableBlock("", outcome+" These parameters matter most to each. Margins are those of 95% bootstrap intervals.", d, "sensitivity"))
	case len(s.factors) > 0:
		lead = append(lead, tableBlock("", sentences(outcome, "The share is the part of its variance in rank that lies between the parameter's values.",
			"q is the p of a rank test, corrected for all the tests; a change is called clear at q ≤ 0.05.",
			when(s.stratified(), "Runs are compared at equal values of the other parameters. If an effect depends on those, its row shows it where it is largest."),
			when(slices.ContainsFunc(s.effects(), func(e effect) bool { return len(e.confounders) > 0 }),
				"Parameters that the listed points change together share a row. To tell them apart, add points that differ in one alone.")),
			s.effectsDisplay(12), "effects"))
	}
	points := s.byPoint()
	if len(points.groups)*len(s.arms()) > mostRows {
		return lead, []block{{Text: "With " + plural(len(points.groups), "point") + " there is no room for a table of each: “picoworld stats DIR summary” gives it."}}, nil
	}
	columns := s.leading(s.Outcomes(), 8)
	details = []block{tableBlock(when(len(s.factors) > 0, "At each point"),
		sentences(when(len(s.factors) == 0, outcome), when(s.replicated(points), "Each mean across runs stands over its 95% bootstrap interval."),
			fewRuns(s.sampleSizes(points.groups, columns)), s.pooledTraits(columns), s.constants(s.candidates(), columns),
			when(len(columns) < len(s.Outcomes()), "These are "+number(float64(len(columns)))+" of "+plural(len(s.Outcomes()), "outcome")+"; “picoworld stats DIR summary” gives all.")),
		s.summaryDisplay(points, columns), "summary")}
	if !s.replicated(points) {
		return lead, details, nil
	}
	test := when(s.manifest.Experiment.Paired, "Wilcoxon signed-rank") + when(!s.manifest.Experiment.Paired, "Mann–Whitney")
	reading := "Each cell is the difference in means, over Hedges' g and the corrected p of the " + test + " test. Bold is q ≤ 0.05."
	if len(points.groups) > 1 {
		rows, err := s.Comparisons(s.runs[points.groups[0].places[0]].point, columns...)
		if err != nil {
			return nil, nil, err
		}
		details = append(details, tableBlock("Against "+s.settings(s.factors, points.groups[0].places[0]), reading, s.comparisonDisplay(rows, points.groups[1:], columns), "compare"))
	}
	if s.manifest.Experiment.Neutral {
		rows, err := s.Controls(columns...)
		if err != nil {
			return nil, nil, err
		}
		details = append(details, tableBlock("Against the neutral control", reading, s.comparisonDisplay(rows, points.groups, columns), "control"))
	}
	return lead, details, nil
}

func (s *Study) failureBlocks() []block {
	byFault := map[string][]int{}
	for place, r := range s.runs {
		if r.failed() {
			byFault[r.fault] = append(byFault[r.fault], place)
		}
	}
	if len(byFault) == 0 {
		return nil
	}
	d := display{Header: []cell{{Text: "runs"}, {Text: "first"}, left("error")}}
	for _, fault := range slices.SortedFunc(maps.Keys(byFault), func(a, b string) int {
		return cmp.Or(len(byFault[b])-len(byFault[a]), byFault[a][0]-byFault[b][0])
	}) {
		places := byFault[fault]
		d.Rows = append(d.Rows, []cell{{Text: number(float64(len(places)))}, {Text: strconv.Itoa(s.runs[places[0]].number)}, {Text: fault, Left: true, Code: true}})
	}
	return []block{tableBlock("", "These runs have no outcomes, so the statistics leave them out. If failure depends on a parameter, those that remain may not be typical.", d, "runs")}
}

func (s *Study) ledgerBlocks() []block {
	if len(s.ledgers) == 0 {
		return nil
	}
	d := display{Header: []cell{left("quantity"), {Text: "at the start"}, {Text: "+ in"}, {Text: "− out"}, {Text: "= at the end"}, {Text: "rows checked"}, {Text: "out of balance"}}}
	b := block{Title: "The ledger balances", Table: &d, Text: "Recounted from the series table alone: in every row, what entities and the ground hold " +
		"is what they held a row earlier, plus what came in, less what went out, to the millionth. Amounts are sums over all runs."}
	for _, l := range s.ledgers {
		d.Rows = append(d.Rows, append([]cell{left(l.Quantity)}, each([]float64{l.start, l.in, l.out, l.end, float64(l.checked), float64(l.breaches)},
			func(v float64) cell { return cell{Text: chart.Number(math.Round(v*100)/100, 13)} })...))
		if l.breaches > 0 {
			b.Title, b.Alarm = "The ledger does not balance", true
			b.Text = fmt.Sprintf("In run %d, the %s held at tick %d is not that of the row before plus what came in, less what went out. "+
				"Check the folder with “picoworld verify”.", l.breachRun, l.Quantity, l.breachTick)
		}
	}
	return []block{b}
}

// commands says how to redo the results. It holds no text of the user's, so it
// is safe to paste into a shell.
func (s *Study) commands() string {
	lines := []string{"picoworld verify .            # check the tables, and redo a sample of runs"}
	if i := slices.IndexFunc(s.runs, func(r run) bool { return !r.failed() }); i >= 0 {
		r := s.runs[i]
		lines = append(lines, fmt.Sprintf("%-30s# redo one run: seed %d, digest %s", fmt.Sprintf("picoworld replay . --run %d", r.number), r.seed, printable(r.digest)))
	}
	return strings.Join(append(lines,
		fmt.Sprintf("%-30s# redraw this page", "picoworld report ."+when(s.window != DefaultWindow, fmt.Sprintf(" --window %v ", s.window))),
		"picoworld export .            # every table as CSV, joined to its parameters"), "\n")
}
