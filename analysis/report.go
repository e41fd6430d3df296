package analysis

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/picoworld/picoworld/experiments/results"
)

// ReportFile and PlotsDir are where Report writes, within a results folder.
const (
	ReportFile = "report.html"
	PlotsDir   = "plots"
)

// exhibit is a figure's place in the report.
type exhibit struct {
	section string
	name    string // of its files, so that each report replaces the last one's
	title   string // if not the figure's own
	request Request

	figure  *Figure
	refusal error // why there is no figure
}

// The sections of the report that hold figures.
const (
	findingsSection  = "findings"
	timeSection      = "time"
	evolutionSection = "evolution"
	worldSection     = "world"
)

// Report writes report.html, and the figures that suit the folder's design into
// plots/ as PNG, SVG and CSV. A folder may be reported on while it is being filled.
func (s *Study) Report() error {
	plan := s.planExhibits()
	exhibits, err := inParallel(len(plan), func(i int) (e exhibit, err error) {
		if e = plan[i]; e.refusal != nil {
			return e, nil
		}
		if e.figure, err = s.Plot(e.request); errors.Is(err, errReplay) {
			e.refusal = err
			return e, nil
		} else if errors.As(err, new(unmeasurable)) || err == nil && e.figure.idle {
			return exhibit{}, nil
		} else if err != nil {
			return e, err
		}
		if e.figure.Name = e.name; e.title != "" {
			e.figure.Title = e.title
		}
		return e, Save(filepath.Join(s.folder.Dir, PlotsDir), e.figure.Files()...)
	})
	if err != nil {
		return err
	}
	p, err := s.page(only(exhibits, func(e exhibit) bool { return e.name != "" }))
	if err != nil {
		return err
	}
	return Save(s.folder.Dir, File{ReportFile, p.write})
}

// planExhibits chooses the figures that suit the design and the recorded tables.
func (s *Study) planExhibits() []exhibit {
	if len(s.members(indexes(len(s.runs)), false)) == 0 {
		return nil
	}
	plan := s.planResponses()
	add := func(applies bool, section, name, title string, req Request) {
		if applies {
			plan = append(plan, exhibit{section: section, name: name, title: title, request: req})
		}
	}
	evolves := len(s.manifest.Traits) > 0
	counts, measures := s.outcomesAmong(s.types), s.outcomesAmong(s.manifest.Measures)
	if len(counts) > 0 && len(measures) > 0 && len(counts)+len(measures) > mostSeries {
		add(true, timeSection, "measures", "Measures over time", Request{Kind: "series", Y: s.leading(measures, mostSeries)})
		add(true, timeSection, "populations", "Populations over time"+when(len(counts) > mostSeries, ": "+number(mostSeries)+" of "+plural(len(counts), "type")),
			Request{Kind: "series", Y: s.leading(counts, mostSeries)})
	} else {
		title := when(len(counts) > 0, "Populations"+when(len(measures) > 0, " and measures")) + when(len(counts) == 0, "Measures")
		add(len(counts)+len(measures) > 0, timeSection, "populations", title+" over time", Request{Kind: "series"})
	}
	add(len(s.types) > 1 && s.phasePair() != nil, timeSection, "phase", "", Request{Kind: "phase"})
	add(len(s.dying()) > 0, timeSection, "survival", "", Request{Kind: "survival"})
	add(evolves && s.folder.Has("traits"), evolutionSection, "traits", "", Request{Kind: "traits"})
	add(evolves && s.folder.Has("traits"), evolutionSection, "distribution", "", Request{Kind: "distribution"})
	add(evolves, evolutionSection, "trait-means", "Trait means over time", Request{Kind: "series", Y: s.leading(s.varying(s.traitMeans()), mostSeries)})
	add(evolves && s.folder.Has("individuals"), evolutionSection, "selection", "", Request{Kind: "selection"})
	add(s.folder.Has("phylogeny"), evolutionSection, "tree", "", Request{Kind: "tree"})
	if s.folder.Has("phylogeny") {
		runs := s.affordable()
		for _, kind := range []string{"muller", when(s.hasGenome(), "modes")} {
			add(kind != "", evolutionSection, kind, "", Request{Kind: kind, Runs: runs})
			if kind != "" && runs == nil {
				plan[len(plan)-1].refusal = errors.New("it needs a long run redone, which “picoworld plot DIR " + kind + "” does")
			}
		}
	}
	add(len(s.types) > 0 && s.folder.Has("individuals"), worldSection, "attributes", "", Request{Kind: "distribution", textsOnly: evolves})
	add(s.hasMana(), worldSection, "mana", "", Request{Kind: "mana"})
	add(s.hasMana() && s.folder.Has("flows"), worldSection, "flows", "", Request{Kind: "flows"})
	world := Request{Kind: "map"}
	if len(s.types) == 1 && evolves && s.folder.Has("individuals") { // colouring by type would say nothing
		world.Y = []string{strings.TrimSuffix(s.leading(s.traitMeans(), 1)[0], "_mean")}
	}
	add(s.folder.Has("cells") || len(s.types) > 0 && (s.folder.Has("frames") || s.folder.Has("individuals")), worldSection, "map", "", world)
	return plan
}

// planResponses chooses the figures of outcomes against parameters: one for each
// of a few parameters, or with many, one for each of a few outcomes.
func (s *Study) planResponses() (plan []exhibit) {
	if len(s.factors) == 0 || len(s.Outcomes()) == 0 {
		return nil
	}
	add := func(subject string, req Request) {
		plan = append(plan, exhibit{section: findingsSection, name: fileName([]string{req.Kind, subject}), request: req})
	}
	if s.screens() {
		add("", Request{Kind: "sensitivity"})
	}
	if s.manifest.Experiment.Design.Kind == results.Morris {
		return plan // too few of its points are independent to trace a curve
	}
	if len(s.factors) > 3 {
		for _, column := range s.leading(s.Outcomes(), 3) {
			add(column, Request{Kind: "response", Y: []string{column}})
		}
	} else {
		for i, f := range s.factors {
			req := Request{Kind: "response", X: []string{f.name}}
			if len(s.factors) == 2 && s.manifest.Experiment.Design.Kind == results.Grid && len(s.factors[1-i].levels) <= mostShades {
				req.By = s.factors[1-i].name
			}
			add(f.name, req)
		}
	}
	if len(slices.DeleteFunc(slices.Clone(s.factors), func(f *factor) bool { return len(f.levels) < 2 })) > 1 {
		for _, column := range s.leading(s.Outcomes(), 3) {
			add(column, Request{Kind: "heatmap", Y: []string{column}})
		}
	}
	return plan
}
