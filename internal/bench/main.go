// Command bench times the picoworld binary, as users run it, against its
// baselines, and prints the table of the manual's performance page. Run it from
// the root of the repository, on an otherwise idle machine:
//
//	go run ./internal/bench [-rounds N] [NAME...]
//
// Each figure is the median over rounds that time both sides in turn. NAME
// keeps the comparisons whose names contain it.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 3, "paired timings of each comparison")
	flag.Parse()
	folder, err := os.MkdirTemp("", "picoworld-bench")
	if err != nil {
		log.Fatal(err)
	}
	err = report(&rig{folder}, max(*rounds, 1), flag.Args())
	if removal := os.RemoveAll(folder); err != nil || removal != nil {
		log.Fatal(err, removal)
	}
}

func report(r *rig, rounds int, names []string) error {
	build := exec.Command("go", "build", "-o", r.folder+string(filepath.Separator), "./cmd/picoworld", "./internal/bench/yardstick")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	fmt.Print("| Work | Measure | Ours | Baseline | Figure | Aim |\n|---|---|---|---|---|---|\n")
	for _, c := range comparisons() {
		if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(c.name, name) }) {
			continue
		}
		var ours, theirs, figures []float64
		for range rounds {
			a, b, err := c.pair(r)
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			ours, theirs, figures = append(ours, a), append(theirs, b), append(figures, c.figure(a, b))
		}
		baseline := rounded(median(theirs)) + " " + c.unit
		if median(theirs) == 0 {
			baseline = ""
		}
		fmt.Printf("| %s | %s | %s %s | %s | %s | %s |\n", c.name, c.measure, rounded(median(ours)), c.unit, baseline, rounded(median(figures)), c.aim)
	}
	return nil
}

// rounded gives three significant digits, or a whole number if that has more.
func rounded(v float64) string {
	if v >= 100 {
		return fmt.Sprintf("%.0f", v)
	}
	return fmt.Sprintf("%.3g", v)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}
