//go:build outside

package analysis_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/picoworld/picoworld/analysis/stats"
	"github.com/picoworld/picoworld/experiments/results"
)

// python returns the first python3 on PATH that has the module.
func python(t *testing.T, module string) string {
	t.Helper()
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if path := filepath.Join(dir, "python3"); exec.Command(path, "-c", "import "+module).Run() == nil {
			return path
		}
	}
	t.Fatalf("no python3 on PATH has %s", module)
	return ""
}

// output runs a program, and fails the test if it fails.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

// sum is a statistic's data and what we made of them: text, since JSON has no NaN.
type sum struct {
	X, Y []float64
	Got  []string
}

func TestOutsideStatisticsMatchSciPyAndSALib(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(11, 12))
	sums, count := map[string][]sum{}, 0
	add := func(name string, x, y []float64, got ...float64) {
		s := sum{X: x, Y: y}
		for _, v := range got {
			s.Got = append(s.Got, strconv.FormatFloat(v, 'g', -1, 64))
		}
		sums[name], count = append(sums[name], s), count+1
	}
	// sample is skewed, and if it is to have ties, whole.
	sample := func(n int, tied bool) (x []float64) {
		for range n {
			if x = append(x, 3*rng.ExpFloat64()); tied {
				x[len(x)-1] = math.Round(x[len(x)-1])
			}
		}
		return x
	}
	for _, n := range []int{12, 75, 1200} {
		x := sample(n, false)
		s := stats.Summarize(x)
		add("Summaries", x, nil, s.Mean, s.Median, s.SD, s.Low, s.High)
	}
	for _, tied := range []bool{false, true} {
		for _, n := range []int{4, 8, 9, 14, 50, 51, 400} { // on both sides of each change of method
			x, y := sample(n, tied), sample(n, tied)
			for _, other := range [][]float64{y, sample(300, tied)} {
				c := stats.MannWhitney(x, other)
				add("Unpaired", x, other, c.Statistic, c.P, c.RankBiserial, c.HedgesG)
			}
			c := stats.Wilcoxon(x, y)
			add("Paired", x, y, c.Statistic, c.P, c.RankBiserial, c.HedgesG)
			all := sample(4*n, tied)
			share, p := stats.KruskalWallis(slices.Collect(slices.Chunk(all, n)))
			add("Kruskal", all, nil, share, p)
			_, p = stats.Strata(slices.Collect(slices.Chunk(slices.Collect(slices.Chunk(all, 1)), 4))).Test()
			add("Friedman", all, nil, p)
			cells := slices.Collect(slices.Chunk(all, n))
			cells[0] = cells[0][1:]
			add("Interaction", all, nil, stats.Strata{cells[:2], cells[2:]}.Interaction())
			differential, intensity := stats.Selection(x, y)
			add("Selection", x, y, differential, intensity)
		}
	}
	var p, counts, happened, curve []float64
	var whole []int
	var events []bool
	for range 60 {
		p, whole, events = append(p, math.Pow(rng.Float64(), 3)), append(whole, rng.IntN(9)), append(events, rng.IntN(3) > 0)
		counts, happened = append(counts, float64(whole[len(whole)-1])), append(happened, map[bool]float64{true: 1}[events[len(events)-1]])
	}
	add("Corrected", p, nil, stats.FalseDiscovery(p)...)
	add("Shannon", counts, nil, stats.Shannon(whole))
	times := sample(60, true)
	for _, step := range stats.KaplanMeier(times, events) {
		curve = append(curve, step.Time, step.Survival, step.Low, step.High)
	}
	add("Survival", times, happened, curve...)

	// The indices come by way of a results folder, so that its layout is checked too.
	for name, columns := range map[string][]string{"Sobol": {"first", "total", "first_margin", "total_margin"}, "Morris": {"mu", "mu_star", "sigma", "mu_star_margin"}} {
		f := sampled(map[string]results.DesignKind{"Sobol": results.Saltelli, "Morris": results.Morris}[name], 4, 256)
		f.value = func(r fixtureRun, _ int) float64 { return 50 + math.Sin(5*r.x[0]) + 3*r.x[1]*r.x[2] + r.noise/10 }
		s := f.open(t)
		rows := must(s.Sensitivity("grass"))(t)
		var got []float64
		for i := range rows.Len() {
			for _, column := range columns {
				got = append(got, rows.Column(column).Floats[i])
			}
		}
		add(name, slices.Concat(f.points...), must(s.RunOutcomes("grass"))(t).Column("grass").Floats, got...)
	}

	cmd := exec.Command(python(t, "SALib"), "testdata/check_statistics.py")
	cmd.Stdin = bytes.NewReader(must(json.Marshal(sums))(t))
	wantText(t, output(t, cmd), fmt.Sprintf("checked %d\n", count))
}
