package analysis_test

import (
	"fmt"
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

func TestATextAttributeIsRefusedWithARemedyThatWorks(t *testing.T) {
	t.Parallel()
	const remedy = `capabilities: {colour_code: "1 if colour == 'red' else 0"}`
	s := open(t, simulate(t, strings.Replace(tagged, "count: 20", "count: 20\n    "+remedy, 1), nil, "individuals", "cells"))
	for _, kind := range []string{"map", "distribution"} {
		wantText(t, fmt.Sprint(second(s.Plot(analysis.Request{Kind: kind, Y: []string{"colour"}}))), "Text attributes are not recorded", remedy)
		wantNoText(t, fmt.Sprint(second(s.Plot(analysis.Request{Kind: kind, Y: []string{"hapy"}}))), "Text attributes")
		check(t, second(s.Plot(analysis.Request{Kind: kind, Y: []string{"colour_code"}})))
	}
	wantText(t, fmt.Sprint(second(s.Plot(analysis.Request{Kind: "map", Ground: "season"}))), "Text attributes are not recorded")
	check(t, second(s.Plot(analysis.Request{Kind: "map", Y: []string{"type"}})))
}
