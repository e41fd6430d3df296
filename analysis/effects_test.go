package analysis_test

import (
	"html"
	"slices"
	"strings"
	"testing"

	"github.com/picoworld/picoworld/experiments/results"
)

func TestAStrongParameterDoesNotHideAWeakOne(t *testing.T) {
	for name, c := range map[string]struct {
		slopes [2]float64 // of cost, at each size
		where  string
	}{
		"everywhere":        {[2]float64{10, 10}, ""},
		"at one size":       {[2]float64{0, 10}, "size = 1"},
		"in two directions": {[2]float64{-12, 10}, "size = 0"},
	} {
		f := crossed()
		f.value = func(r fixtureRun, _ int) float64 { return 1000*r.x[1] + c.slopes[int(r.x[1])]*r.x[0] + r.noise }
		s := f.open(t)
		rows := must(s.Effects("grass"))(t)
		if q, share, where := rows.Column("q").Floats[0], rows.Column("share").Floats[0], rows.Column("where").Texts[0]; q > 0.01 || share < 0.05 || where != c.where {
			t.Errorf("%s: q is %v and the share %v where %q, want a clear effect where %q", name, q, share, where, c.where)
		}
		var out strings.Builder
		check(t, s.WriteFindings(&out))
		wantText(t, out.String(), "As cost rises, grass ", c.where)
	}
}

func TestAGridWithoutReplicatesIsStratifiedToo(t *testing.T) {
	f := crossed()
	f.points, f.replicates = nil, 1
	for i := range 24 {
		f.points = append(f.points, []float64{float64(i / 8), float64(i % 8)})
	}
	f.value = func(r fixtureRun, _ int) float64 { return 1000*r.x[1] + r.x[0] }
	if q := must(f.open(t).Effects("grass"))(t).Column("q").Floats; !(slices.Max(q) < 0.01) {
		t.Errorf("q is %v, but both parameters matter", q)
	}
}

func TestHeadCountsDoNotCrowdATraitOutOfTheHeadline(t *testing.T) {
	f := crossed()
	f.module, f.trait = "span", func(r fixtureRun) float64 { return r.x[0] + r.x[1] + r.noise/2 }
	f.heads = func(r fixtureRun, _ int) int { return int(100 + 40*r.x[0] + 60*r.x[1]) }
	var out strings.Builder
	check(t, f.open(t).WriteFindings(&out))
	wantText(t, out.String(), "As cost rises, span_mean rises", "As size rises, span_mean rises: it is highest at size = 1 (")
}

func TestASmallDifferenceIsNotRoundedAway(t *testing.T) {
	t.Parallel()
	f := crossed()
	f.heads = func(fixtureRun, int) int { return 100 }
	f.value = func(r fixtureRun, _ int) float64 { return 144 + r.x[0]/8 }
	page, _ := report(t, f.write(t))
	wantText(t, html.UnescapeString(page), "Against cost = 0, size = 0", ">+0.125<", "cost = 2 (144.2)", ">144.2<")
}

// listed is some points of cost and size, in which the measure answers to size alone.
func listed(points ...[]float64) fixture {
	f := crossed()
	f.design.Kind, f.points = results.Listed, points
	f.heads = func(fixtureRun, int) int { return 100 }
	f.value = func(r fixtureRun, _ int) float64 { return 100*r.x[1] + r.noise }
	return f
}

func TestParametersThatMoveTogetherShareTheCredit(t *testing.T) {
	t.Parallel()
	for name, f := range map[string]fixture{
		"in step":        listed([]float64{0, 1}, []float64{1, 2}, []float64{2, 3}),
		"nearly in step": listed([]float64{0, 1}, []float64{1, 3}, []float64{2, 2}, []float64{3, 4}),
	} {
		dir := f.write(t)
		if with := must(open(t, dir).Effects("grass"))(t).Column("confounded_with").Texts; !slices.Equal(with, []string{"size", "cost"}) {
			t.Errorf("%s: the parameters are confounded with %q", name, with)
		}
		page, _ := report(t, dir)
		wantText(t, page, "grass changes with cost and size, whose", "lowest at cost = 0, size = 1 (", "change cost along with size")
		wantNoText(t, page, "As cost rises", "As size rises")
		if rows := strings.Count(page, `"left">cost and size<`); rows != 1 {
			t.Errorf("%s: the parameters share %d rows, want 1", name, rows)
		}
	}
}

func TestListedPointsAreComparedWhereTheyDifferInOneParameter(t *testing.T) {
	s := listed([]float64{0, 1}, []float64{1, 1}, []float64{1, 2}, []float64{2, 2}).open(t)
	rows := must(s.Effects("grass"))(t)
	if q, span := rows.Column("q").Floats, rows.Column("highest").Floats[0]-rows.Column("lowest").Floats[0]; q[0] <= 0.05 || q[1] > 0.05 || span > 5 {
		t.Errorf("q is %v and cost moves the mean by %v, but size alone matters", q, span)
	}
	var out strings.Builder
	check(t, s.WriteFindings(&out))
	wantText(t, out.String(), "As size rises, grass rises where cost = 1:")
}

func TestReplicatesDoNotConfoundAListedSample(t *testing.T) {
	f := sampled(results.Latin, 5, 200)
	f.design.Kind, f.replicates = results.Listed, 5
	if with := must(f.open(t).Effects("grass"))(t).Column("confounded_with").Texts; len(with) != 5 || strings.Join(with, "") != "" {
		t.Errorf("unrelated parameters are confounded with %q", with)
	}
}

func TestAListedSampleOfUnrelatedValuesIsNotConfounded(t *testing.T) {
	f := sampled(results.Latin, 2, 100)
	f.design.Kind = results.Listed
	var out strings.Builder
	check(t, f.open(t).WriteFindings(&out))
	wantText(t, out.String(), "x0", "rises")
	wantNoText(t, out.String(), "x0 and x1")
}
