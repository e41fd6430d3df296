package analysis

import (
	"slices"

	"github.com/picoworld/picoworld/analysis/stats"
	"github.com/picoworld/picoworld/experiments/results"
)

// confounders returns the factors that listed points change along with f: those
// whose own values, taken as an outcome, would pass for an effect of f.
func (s *Study) confounders(f *factor) []*factor {
	if s.manifest.Experiment.Design.Kind != results.Listed {
		return nil
	}
	levels := each(s.levelsFor(f).groups, func(g group) []int { return s.members(g.places, false) })
	pairs := float64(len(s.factors) * (len(s.factors) - 1))
	follows := func(value func(place int) float64) bool {
		share, p := stats.Strata{each(levels, func(places []int) []float64 { return each(places, value) })}.Test()
		// A slight share lends no effect worth naming. A few runs reach no small p, however closely they follow.
		return p <= falseAlarms/pairs && share > 0.05 || share > 0.5
	}
	return only(s.factors, func(other *factor) bool {
		// An outcome may answer to one value alone, which ranks would miss if it is a middle one.
		singledOut := func(level float64) bool {
			return follows(func(p int) float64 {
				if other.values[p] == level {
					return 1
				}
				return 0
			})
		}
		return other != f && (follows(func(p int) float64 { return other.values[p] }) ||
			len(other.levels) <= mostShades && slices.ContainsFunc(other.levels, singledOut))
	})
}

// confoundingNote warns of curves against factors that listed points do not vary alone.
func (s *Study) confoundingNote(factors []*factor) string {
	var tied []string
	for _, f := range factors {
		if others := s.confounders(f); len(others) > 0 {
			tied = append(tied, f.name+" along with "+list(namesOf(others)))
		}
	}
	return when(tied != nil, "The listed points change "+list(tied)+", so a curve is not the effect of one parameter alone.")
}

// causes names the factors that an effect may be due to, in the order of the alphabet.
func (e effect) causes() string {
	return list(slices.Sorted(slices.Values(append(namesOf(e.confounders), e.factor.name))))
}

// unrepeated keeps one of the effects that the same factors have together on one outcome.
func unrepeated(effects []effect) []effect {
	seen := map[[2]string]bool{}
	return only(effects, func(e effect) bool {
		key := [2]string{e.causes(), e.column}
		repeated := seen[key]
		seen[key] = true
		return !repeated
	})
}
