package analysis

import (
	"math"
	"slices"
)

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func each[From, To any](items []From, convert func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

func only[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// spaced returns at most n of the items, evenly spaced from the first to the last.
func spaced[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	return each(indexes(n), func(i int) T { return items[i*(len(items)-1)/max(1, n-1)] })
}

func nans(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
