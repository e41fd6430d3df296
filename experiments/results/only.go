package results

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/internal/part"
)

// Only returns a view of the folder whose Scan and Read give only these runs.
// The first such scan of a part notes where each run's rows lie, and later ones read no others.
func (f *Folder) Only(runs ...int) *Folder {
	view := *f
	view.only = append([]int{}, slices.Compact(slices.Sorted(slices.Values(runs)))...)
	return &view
}

// spans returns the rows to scan in a table's part.
func (f *Folder) spans(name string, c *commit) (spans []part.Span, err error) {
	from, _ := slices.BinarySearch(f.only, c.lowest)
	to, _ := slices.BinarySearch(f.only, c.highest+1)
	if f.only == nil && len(c.repeats) == 0 {
		return part.Whole, nil
	} else if f.only != nil && from >= to {
		return nil, nil
	}
	byRun, err := c.locate(f.Dir, name)
	take := func(run int64) {
		if s, ok := byRun[run]; ok && !c.repeats[run] {
			spans = append(spans, s)
		}
	}
	if f.only == nil {
		for run := range byRun {
			take(run)
		}
	} else {
		for _, run := range f.only[from:to] {
			take(int64(run))
		}
	}
	return joined(spans), err
}

// joined sorts spans, and makes one of those that touch.
func joined(spans []part.Span) (all []part.Span) {
	slices.SortFunc(spans, func(a, b part.Span) int { return cmp.Compare(a.From, b.From) })
	for _, s := range spans {
		if n := len(all); n > 0 && all[n-1].To == s.From {
			all[n-1].To = s.To
		} else {
			all = append(all, s)
		}
	}
	return all
}

// locate returns where each run's rows lie in a table's part.
func (c *commit) locate(dir, name string) (map[int64]part.Span, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if byRun, ok := c.spans[name]; ok {
		return byRun, nil
	}
	byRun, row := map[int64]part.Span{}, int64(0)
	err := part.Scan(filepath.Join(dir, name, c.name), []string{"run"}, part.Whole, func(rows *table.Rows) error {
		for from, to := range part.Stretches(rows.Columns[0].Ints) {
			run := rows.Columns[0].Ints[from]
			s, ok := byRun[run]
			if !ok {
				s.From = row
			}
			row += int64(to - from)
			byRun[run] = part.Span{From: s.From, To: row}
		}
		return nil
	})
	if err == nil {
		c.spans[name] = byRun
	}
	return byRun, err
}
