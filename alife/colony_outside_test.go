//go:build outside

package alife_test

import (
	"os/exec"
	"regexp"
	"strconv"
	"testing"

	"github.com/picoworld/picoworld/internal/statcheck"
)

func TestOutsideColonyAgreesWithSLiM(t *testing.T) {
	const side, runs = 40, 30
	sizes := make([]float64, runs)
	for i := range sizes {
		out, err := exec.CommandContext(t.Context(), "slim", "-s", strconv.Itoa(i+1), "-d", "SIDE="+strconv.Itoa(side), "../testdata/bench/colony.slim").CombinedOutput()
		found := regexp.MustCompile(`population=(\d+)`).FindSubmatch(out)
		if err != nil || found == nil {
			t.Fatalf("slim gave no population: %v\n%s", err, out)
		}
		sizes[i] = must(strconv.ParseFloat(string(found[1]), 64))(t)
	}
	slim := statcheck.Summarize(sizes)
	agreement := statcheck.SameMean(colonySizes(t, map[string]float64{"side": side}, runs), slim)
	t.Log(agreement)
	agreement.Require(t, "the population")
	statcheck.SameMean(colonySizes(t, map[string]float64{"side": side, "crowding": 0.0236 * 1.05}, runs), slim).Refute(t, "5% more crowding")
}
