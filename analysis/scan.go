package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/experiments/results"
	"github.com/picoworld/picoworld/internal/part"
)

// need refuses a folder that lacks an optional table.
func need(f *results.Folder, name string) error {
	if f.Has(name) {
		return nil
	}
	return refuse("%s has no %s table: run again with --record %s, or record one run with `picoworld replay`", f.Dir, name, name)
}

// stretch is some of one run's rows: from to to-1 of a batch.
type stretch struct {
	*table.Rows
	place, from, to int
}

// scan streams columns of a table for the runs at the given places, or for all
// if places is nil. The run column follows those asked for.
func (s *Study) scan(name string, columns []string, places []int, visit func(stretch) error) error {
	if err := need(s.folder, name); err != nil {
		return err
	}
	folder := s.folder
	if places != nil {
		folder = folder.Only(each(places, func(p int) int { return s.runs[p].number })...)
	}
	return folder.Scan(name, append(slices.Clone(columns), "run"), func(rows *table.Rows) error {
		numbers := rows.Columns[len(columns)].Ints
		for from, to := range part.Stretches(numbers) {
			place, ok := s.places[numbers[from]]
			if !ok {
				return fmt.Errorf("%s holds rows of run %d, which runs lacks: check the folder with `picoworld verify`", name, numbers[from])
			}
			if err := visit(stretch{rows, place, from, to}); err != nil {
				return err
			}
		}
		return s.ctx.Err()
	})
}

// numberAt returns a cell of an Int or Float column, with NaN for null.
func numberAt(c *table.Column, i int) float64 {
	switch {
	case c.Kind == table.Float:
		return c.Floats[i]
	case c.Ints[i] == table.NullInt:
		return math.NaN()
	}
	return float64(c.Ints[i])
}
