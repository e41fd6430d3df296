package analysis

import (
	"math"
	"slices"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/analysis/stats"
)

// snapshot is the entities, or the cells, of one run at one tick.
type snapshot struct {
	tick    int64
	types   []string // of entities
	columns map[string][]float64
	texts   map[string][]string // the columns of text, which encode adds to columns
}

// lastSnapshots reads some columns of each run's last snapshot in a table, if one is named.
func (s *Study) lastSnapshots(name string, columns []string, places []int) (map[int]*snapshot, error) {
	last := map[int]*snapshot{}
	for _, p := range places {
		last[p] = &snapshot{tick: s.runs[p].lastTick, columns: map[string][]float64{}, texts: map[string][]string{}}
	}
	if name == "" {
		return last, nil
	}
	columns = distinct(append([]string{"x", "y"}, columns...))
	read := append(slices.Clone(columns), "tick")
	if name != "cells" {
		read = append(read, "type")
	}
	return last, s.scan(name, read, places, func(st stretch) error {
		snap, ticks := last[st.place], st.Columns[len(columns)].Ints[:st.to]
		from, _ := slices.BinarySearch(ticks[st.from:], ticks[st.to-1])
		if from += st.from; ticks[from] != snap.tick {
			snap.tick, snap.types = ticks[from], nil
			clear(snap.columns)
			clear(snap.texts)
		}
		for k, column := range columns {
			if st.Columns[k].Kind == table.Text {
				snap.texts[column] = append(snap.texts[column], st.Columns[k].Texts[from:st.to]...)
				continue
			}
			values := snap.columns[column]
			for i := from; i < st.to; i++ {
				values = append(values, numberAt(&st.Columns[k], i))
			}
			snap.columns[column] = values
		}
		if name != "cells" {
			snap.types = append(snap.types, st.Column("type").Texts[from:st.to]...)
		}
		return nil
	})
}

// of returns the entities of some types.
func (snap *snapshot) of(types []string) *snapshot {
	rows := only(indexes(len(snap.types)), func(i int) bool { return slices.Contains(types, snap.types[i]) })
	kept := &snapshot{snap.tick, each(rows, func(i int) string { return snap.types[i] }), map[string][]float64{}, map[string][]string{}}
	for name, values := range snap.texts {
		kept.texts[name] = each(rows, func(i int) string { return values[i] })
	}
	for name, values := range snap.columns {
		kept.columns[name] = each(rows, func(i int) float64 { return values[i] })
	}
	return kept
}

// textsIn returns the values of a column over several snapshots, or nil if it holds no text.
func textsIn(snapshots map[int]*snapshot, column string) (set textSet) {
	for _, snap := range snapshots {
		set.add(snap.texts[column]...)
	}
	return set
}

// encode gives a column of text the codes of its values, which it returns. It leaves numbers alone.
func encode(snapshots map[int]*snapshot, column string) (textSet, error) {
	set := textsIn(snapshots, column)
	for _, snap := range snapshots {
		if texts, ok := snap.texts[column]; ok {
			snap.columns[column] = each(texts, set.code)
		}
	}
	return set, set.refuseCrowd(column)
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// spread describes a column over several snapshots.
func spread(snapshots map[int]*snapshot, column string) (m stats.Moments) {
	for _, snap := range snapshots {
		for _, v := range snap.columns[column] {
			if finite(v) {
				m.Add(v)
			}
		}
	}
	return m
}
