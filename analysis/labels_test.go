package analysis_test

import (
	"strings"
	"testing"

	"github.com/picoworld/picoworld/analysis"
)

// drawnText returns the text in a figure.
func drawnText(t *testing.T, f *analysis.Figure) string {
	t.Helper()
	return svgText(t, string(must(f.SVG())(t)))
}

func wantNoText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%.3000s", part, text)
		}
	}
}

// crossed is a grid of three costs by two sizes.
func crossed() fixture {
	f := sweep()
	f.factors, f.points = []string{"cost", "size"}, [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 0}, {2, 1}}
	return f
}

func TestCaptionsTellFinalValuesFromLateMeans(t *testing.T) {
	s := crossed().open(t)
	for _, kind := range []string{"response", "heatmap"} {
		caption := must(s.Plot(analysis.Request{Kind: kind, Y: []string{"final_grass"}}))(t).Caption
		wantText(t, caption, "value at its last tick")
		wantNoText(t, caption, "quarter")
	}
	both := must(s.Plot(analysis.Request{Kind: "response", Y: []string{"grass", "final_sheep"}}))(t)
	wantText(t, both.Caption, "mean over the last quarter of its ticks, or for final_sheep its last value")
	wantText(t, drawnText(t, both), "final head count")
}

func TestAnAxisNamesItsMeasure(t *testing.T) {
	text := drawnText(t, must(sweep().open(t).Plot(analysis.Request{Kind: "series", Y: []string{"grass"}}))(t))
	if strings.Count(text, "grass") != 2 || strings.Contains(text, "value") {
		t.Errorf("want grass as the title and on the axis, in:\n%s", text)
	}
}
