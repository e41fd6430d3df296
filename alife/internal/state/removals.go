package state

import "slices"

// removals takes entries out of lists, keeping the order of the rest. A long
// list keeps them until sweep, so that many removals from it cost one pass.
type removals[T comparable] map[*[]T]map[T]bool

// shortList is the longest list that is searched for each removal.
const shortList = 64

func (r removals[T]) has(list *[]T, v T) bool { return slices.Contains(*list, v) && !r[list][v] }

func (r removals[T]) remove(list *[]T, v T) {
	if len(*list) <= shortList {
		remove(list, v)
		return
	}
	if r[list] == nil {
		r[list] = map[T]bool{}
	}
	r[list][v] = true
}

func (r removals[T]) sweep() {
	for list, gone := range r {
		*list = slices.DeleteFunc(*list, func(v T) bool { return gone[v] })
	}
}

func remove[T comparable](list *[]T, v T) {
	if i := slices.Index(*list, v); i >= 0 {
		*list = slices.Delete(*list, i, i+1)
	}
}
