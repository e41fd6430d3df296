package analysis

import (
	"math"
	"slices"
	"strings"

	"github.com/picoworld/picoworld/experiments/results"
)

// tally counts runs by how they ended. A run may be both stopped and extinct.
type tally struct{ runs, failed, stopped, extinct int }

func (s *Study) tally(places []int) (t tally) {
	for _, p := range places {
		r := &s.runs[p]
		t.runs++
		switch r.status {
		case results.Failed:
			t.failed++
		case results.Stopped:
			t.stopped++
		}
		if r.extinct {
			t.extinct++
		}
	}
	return t
}

// Caveats says which runs are missing, left out or unusual; it is empty if none is.
func (s *Study) Caveats() string {
	t := s.tally(indexes(len(s.runs)))
	var notes []string
	note := func(n int, what string) {
		if n > 0 {
			notes = append(notes, plural(n, "run")+" "+what)
		}
	}
	note(s.manifest.Runs-t.runs, "not yet done")
	note(t.failed, "failed (left out)")
	note(t.stopped, "stopped early (included)")
	note(t.extinct, "died out (included)")
	return sentences(when(notes != nil, "Of "+number(float64(s.manifest.Runs))+" planned: "+strings.Join(notes, ", ")+"."), s.lostTypes(t.extinct),
		when(t.stopped > 0 && t.runs > 1, "A stopped run's outcomes come from earlier ticks."),
		when(s.manifest.Experiment.TwinsOnly, "Every run is a neutral twin: genes have no bearing on fitness."))
}

// lostTypes names the types that died out in more runs than the given number, in which all did.
func (s *Study) lostTypes(extinct int) string {
	const most = 4
	var lost []string
	for _, name := range s.types {
		if n := len(only(s.extinct[name], died)); n > extinct {
			lost = append(lost, name+when(len(s.runs) > 1, " in "+plural(n, "run")))
		}
	}
	if len(lost) > most {
		lost = append(lost[:most-1], plural(len(lost)-most+1, "other type"))
	}
	return when(lost != nil, "Gone by the end: "+list(lost)+when(len(s.runs) > 1, " (included)")+".")
}

// fewRuns warns if any bootstrap interval rests on few runs, given how many each mean has. A mean of one has no interval.
func fewRuns(sizes []int64) string {
	few := only(sizes, func(n int64) bool { return 1 < n && n < 10 })
	if len(few) == 0 {
		return ""
	}
	return "With as few as " + plural(int(slices.Min(few)), "run") + ", such intervals are too narrow."
}

// sampleSizes returns how many runs have a value, for each of columns in each arm of each group.
func (s *Study) sampleSizes(groups []group, columns []string) (sizes []int64) {
	for _, g := range groups {
		for _, control := range s.arms() {
			for _, column := range columns {
				sizes = append(sizes, int64(len(slices.DeleteFunc(s.outcomesAt(column, s.members(g.places, control)), math.IsNaN))))
			}
		}
	}
	return sizes
}

// pooledTraits warns if any of columns is a mean over several types.
func (s *Study) pooledTraits(columns []string) string {
	for _, module := range s.traitNames() {
		if !slices.Contains(columns, module+"_mean") && !slices.Contains(columns, finalPrefix+module+"_mean") {
			continue
		}
		bearers := only(s.bearers(), func(name string) bool { return slices.Contains(s.program().Genome(name).Modules(), module) })
		if len(bearers) > 1 {
			return "A trait's mean pools " + list(bearers) + ", so it also moves with their numbers."
		}
	}
	return ""
}
