package docs

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func withExamples(t *testing.T) folder {
	f := newFolder(t)
	check(t, os.CopyFS(f.dir, os.DirFS("examples")))
	return f
}

var commandInComment = regexp.MustCompile(`(?m)^#   (picoworld .*)$`)

func TestTheExamplesCommandsRun(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("examples", "*.yaml"))
	check(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			f := withExamples(t)
			commands := commandInComment.FindAllStringSubmatch(read(t, path), -1)
			if len(commands) == 0 {
				t.Error("its opening comment shows no command")
			}
			for _, command := range commands {
				f.script(command[1], false)
			}
		})
	}
}

// Each finding is held to a range that is several standard errors wide.
func TestTheTutorialAndExamplesFindWhatTheySay(t *testing.T) {
	for _, finding := range []struct {
		sweep, column string
		low, high     float64
	}{
		{"meadow.yaml --set habit=0", "plant", 0, 0},
		{"meadow.yaml --set habit=0.3 --ticks 100", "plant", 600, 750},
		{"evolving.yaml --set fire=0 --set habit=0.95", "dispersal_mean", 0.1, 0.27},
		{"evolving.yaml --set fire=0.4 --set habit=0.95", "dispersal_mean", 0.53, 0.75},
		{"sugarscape.yaml", "gini", 0.42, 0.56},
		{"dilemma.yaml --set temptation=1.35 --ticks 30", "cooperators", 0.7, 1},
		{"dilemma.yaml --set temptation=1.85", "cooperators", 0.25, 0.39},
		{"dilemma.yaml --set temptation=2.15 --ticks 30", "cooperators", 0, 0.2},
		{"redqueen.yaml --set virulence=0", "turnover", 0, 0.03},
		{"redqueen.yaml --set virulence=0.8", "turnover", 0.07, 0.12},
	} {
		t.Run(finding.sweep, func(t *testing.T) {
			t.Parallel()
			f := withExamples(t)
			for _, b := range readPage(t, "tutorial.md").blocks {
				if b.language == "yaml" {
					f.write(b.word, b.text)
				}
			}
			f.run("picoworld", words("sweep --replicates 2 --no-report --out out "+finding.sweep)...)
			summary := f.run("picoworld", "stats", "out", "summary", "--csv", "--column", finding.column)
			rows, err := csv.NewReader(strings.NewReader(summary)).ReadAll()
			check(t, err)
			mean, err := strconv.ParseFloat(rows[1][slices.Index(rows[0], "mean")], 64)
			check(t, err)
			if mean < finding.low || mean > finding.high {
				t.Errorf("%s is %v, and should be from %v to %v", finding.column, mean, finding.low, finding.high)
			}
		})
	}
}
