package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/picoworld/picoworld/analysis"
	"github.com/picoworld/picoworld/experiments"
)

const tagged = `
ticks: 2
world: {width: 4, height: 4}
ground:
  attributes: {soil: floor(x), season: "'dry'"}
types:
  ant:
    count: 20
    attributes:
      happy: index < 5
      pace: 0.25 if index < 10 else 0.75
      tag: 11 * (1 + index % 3)
      rank: index
      colour: pick(['red', 'blue'])
rules:
  - for: ant
    do: rank += 1
`

func TestFewValuesAreBarsAndNotALine(t *testing.T) {
	t.Parallel()
	s := open(t, simulate(t, tagged, func(e *experiments.Experiment) { e.Replicates = 3 }, "individuals"))
	for column, bars := range map[string]bool{"happy": true, "pace": true, "tag": true, "rank": false} {
		f := must(s.Plot(analysis.Request{Kind: "distribution", Y: []string{column}}))(t)
		if strings.Contains(f.Caption, "Bars are") != bars || strings.Contains(f.Caption, "Each line") == bars {
			t.Errorf("%s is captioned %q", column, f.Caption)
		}
		wantNoText(t, drawnText(t, f), "0.5")
	}
}

func TestFewValuesHaveAKeyAndNotAColourBar(t *testing.T) {
	t.Parallel()
	s := open(t, simulate(t, tagged, nil, "individuals", "cells"))
	// The cells are one image, and a colour bar is another.
	for column, images := range map[string]int{"happy": 1, "tag": 1, "rank": 2} {
		f := must(s.Plot(analysis.Request{Kind: "map", Y: []string{column}}))(t)
		if got := strings.Count(string(must(f.SVG())(t)), "<image "); got != images {
			t.Errorf("the map of %s has %d images, want %d", column, got, images)
		}
		wantText(t, drawnText(t, f), column, "ground soil = 3")
	}
}

const castes = `
ticks: 1
world: {width: 2, height: 1, layers: 3}
ground:
  attributes:
    soil: "'clay' if x < 1 and z > 0.9 else '@sand'"
types:
  ant:
    count: 20
    attributes:
      role: "'<script>' if index < 5 else '=1+1' if index < 15 else ''"
      home: "'nest'"
      name: "pick(['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k', 'l', 'm', 'n', 'o', 'p', 'q'])"
  stone: {count: 1}
`

func TestAMapDrawsTextAsCategories(t *testing.T) {
	t.Parallel()
	s := open(t, simulate(t, castes, nil, "individuals", "cells"))
	f := must(s.Plot(analysis.Request{Kind: "map", Y: []string{"role"}, Ground: "soil"}))(t)
	wantText(t, drawnText(t, f), "<script>", "=1+1", "(none)", "ground soil = clay", "ground soil = @sand")
	wantText(t, written(t, f.Files()[2]), ",<script>,\n", ",'=1+1,\n", ",ground,0,0,,clay\n", ",ground,1,0,,'@sand\n")
	wantText(t, f.Caption, "commonest of its layers")
	for _, y := range [][]string{nil, {"type"}, {"soil"}} {
		wantText(t, drawnText(t, must(s.Plot(analysis.Request{Kind: "map", Y: y}))(t)), "stone", "ground soil = clay")
	}
	stones := must(s.Plot(analysis.Request{Kind: "map", Y: []string{"role"}, Types: []string{"stone"}}))(t)
	wantNoText(t, drawnText(t, stones), "=1+1")
}

func TestADistributionOfTextHasNamedBars(t *testing.T) {
	t.Parallel()
	s := open(t, simulate(t, castes, nil, "individuals"))
	f := must(s.Plot(analysis.Request{Kind: "distribution", Y: []string{"role"}}))(t)
	wantFloats(t, f.Data, "percent", 0, 25, 25, 50)
	wantText(t, drawnText(t, f), "(none)", "<script>", "=1+1")
	wantText(t, written(t, f.Files()[2]), ",ant,role,,,50,'=1+1\n")
}

func TestTooManyTextsAreRefused(t *testing.T) {
	t.Parallel()
	s := open(t, simulate(t, castes, nil, "individuals"))
	for _, kind := range []string{"map", "distribution"} {
		wantText(t, fmt.Sprint(second(s.Plot(analysis.Request{Kind: kind, Y: []string{"name"}}))), "name has more than 8 different texts")
		wantText(t, fmt.Sprint(second(s.Plot(analysis.Request{Kind: kind, Y: []string{"rol"}}))), "did you mean role?")
	}
}

func TestTheReportDrawsTextAttributesThatDiffer(t *testing.T) {
	t.Parallel()
	evolving := strings.Replace(castes, "count: 20", "count: 20\n    genome: g", 1) + "genomes: {g: {alphabet: '01', word: 2, modules: {span: {}}}}"
	for _, model := range []string{castes, evolving} {
		dir := simulate(t, model, nil, "individuals", "traits")
		report(t, dir)
		var drawn []string
		for _, row := range parseCSV(t, read(t, dir, analysis.PlotsDir, "attributes.csv"))[1:] {
			drawn = append(drawn, row[4])
		}
		if !slices.Equal(drawn, []string{"role", "role", "role"}) {
			t.Errorf("the bars are of %v, want three of role", drawn)
		}
	}
}
