package chart

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNumber(t *testing.T) {
	for want, v := range map[string]float64{"0": 0, "3,566": 3565.7, "-1,234,568": -1234567.8, "0.412": 0.41239, "1": 0.99999, "2.5e-7": 2.5e-7, "1e15": 1e15, "inf": math.Inf(1), "–": math.NaN()} {
		if got := Number(v, 3); got != want {
			t.Errorf("%v is spelled %q, want %q", v, got, want)
		}
	}
}

func TestEveryRangeGetsAFewDistinctTicks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		size := math.Pow(10, 30*rng.Float64()-15)
		e := newExtent(false)
		e.add(size * rng.NormFloat64())
		e.add(e.min + size*math.Pow(10, -18*rng.Float64()))
		low, high := Axis{}.limits(e)
		ticks := linearTicks(low, high, 2+6*rng.Float64())
		if len(ticks) < 2 || len(ticks) > 10 || ticks[0].Label == ticks[1].Label {
			t.Fatalf("%v to %v has ticks %v", low, high, ticks)
		}
	}
}

func TestAnyDataCanBeDrawn(t *testing.T) {
	odd := []float64{0, -1, 1, 1e-310, 1e308, math.NaN(), math.Inf(1), math.Inf(-1)}
	rng := rand.New(rand.NewPCG(2, 2))
	values := func() []float64 { return []float64{odd[rng.IntN(8)], odd[rng.IntN(8)], odd[rng.IntN(8)]} }
	for range 4 {
		f := Figure{Columns: 6, Scales: []*ColourBar{{Min: values()[0], Max: values()[0], Ramp: Viridis}}}
		for i := range 24 {
			f.Panels = append(f.Panels, Panel{X: Axis{Log: i%2 == 0}, Y: Axis{Log: i%3 == 0, Max: values()[0]}, Marks: []Mark{
				Line{X: values(), Y: values(), Width: 1}, Band{X: values(), Low: values(), High: values()}, Dots{X: values(), Y: values(), Radius: 1},
			}})
		}
		svg, err := f.SVG()
		if err != nil || bytes.Contains(svg, []byte("NaN,")) || bytes.Contains(svg, []byte(",NaN")) {
			t.Fatalf("the SVG is broken (error: %v)", err)
		}
		if _, err := f.PNG(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAPNGSpellsOutWhatItsFontLacks(t *testing.T) {
	const name = "волк λύκος 狼\x1b"
	for raster, want := range map[bool]string{true: "волк λύκος [U+72FC][U+001B]", false: "волк λύκος 狼[U+001B]"} {
		if got, _ := newLetters(raster).spell(name); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLongNamesKeepBothEnds(t *testing.T) {
	style := newLetters(true).plain(8)
	got := fit(style, "start"+strings.Repeat("_", 500)+"end", 80)
	if style.Width(got) > 80 || !strings.HasPrefix(got, "start") || !strings.HasSuffix(got, "end") {
		t.Errorf("got %q", got)
	}
}

func TestANarrowPanelCanShowEveryName(t *testing.T) {
	names := []string{"north", "south", "east", "west", "above"}
	f := Figure{Columns: 6, Panels: []Panel{{X: Axis{Names: names, Every: true}}}}
	svg, err := f.SVG()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if !bytes.Contains(svg, []byte(">"+name)) {
			t.Errorf("%s is not on the axis", name)
		}
	}
}
