package results

import "slices"

// Only returns a view of the folder whose Scan and Read skip the parts that
// cannot hold any of the given runs. The parts that remain may hold others too.
func (f *Folder) Only(runs []int) *Folder {
	sorted := slices.Sorted(slices.Values(runs))
	view := *f
	view.parts = slices.DeleteFunc(slices.Clone(f.parts), func(p part) bool {
		at, _ := slices.BinarySearch(sorted, p.lowest)
		return at == len(sorted) || sorted[at] > p.highest
	})
	return &view
}
