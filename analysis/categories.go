package analysis

import (
	"math"
	"slices"

	"github.com/picoworld/picoworld/analysis/internal/chart"
)

// valueSet finds out whether a column holds categories, as a boolean or a tag does.
type valueSet struct {
	seen       []float64 // rising, and no more than it takes to know
	fractional bool
}

func (set *valueSet) add(values ...float64) {
	for _, v := range values {
		if !finite(v) {
			continue
		}
		set.fractional = set.fractional || v != math.Floor(v)
		if at, found := slices.BinarySearch(set.seen, v); !found && len(set.seen) <= mostLines {
			set.seen = slices.Insert(set.seen, at, v)
		}
	}
}

// categories returns the values if there are at most two, or a few whole numbers. Otherwise it is nil.
func (set *valueSet) categories() []float64 {
	if len(set.seen) > mostLines || set.fractional && len(set.seen) > 2 {
		return nil
	}
	return set.seen
}

func categoryName(v float64) string { return chart.Number(v, 6) }

// categoryKeys adds a key for each value to a legend, and returns the values' colours.
func categoryKeys(legend *chart.Legend, prefix string, values []float64, shape chart.Shape, colour func(i int) chart.Colour) func(float64) chart.Colour {
	for i, v := range values {
		legend.Keys = append(legend.Keys, chart.Key{Label: prefix + categoryName(v), Colour: colour(i), Shape: shape})
	}
	return func(v float64) chart.Colour {
		if i := slices.Index(values, v); i >= 0 {
			return colour(i)
		}
		return chart.Pale
	}
}
