package analysis

import (
	"encoding/csv"
	"io"
	"slices"

	"github.com/picoworld/picoworld/alife/table"
)

// Tables names the tables that the folder holds.
func (s *Study) Tables() []string { return slices.Clone(s.manifest.Tables) }

// Runs returns the numbers of the committed runs that did not fail, in order.
func (s *Study) Runs() []int {
	places, _ := s.chooseRuns(nil)
	return each(places, func(p int) int { return s.runs[p].number })
}

// Export streams a table as CSV, spelled as by WriteCSV, for the given runs or
// all. Each row of a table other than runs is followed by its run's point,
// replicate, control, status and parameters; one of these whose name the table
// already uses gains an underscore.
func (s *Study) Export(w io.Writer, name string, runs ...int) error {
	if _, err := choose("recorded table", []string{name}, s.manifest.Tables, nil); err != nil {
		return err
	}
	var places []int
	if len(runs) > 0 {
		var err error
		if places, err = s.chooseRuns(runs); err != nil {
			return err
		}
	}
	schema, err := s.folder.Schema(name)
	if err != nil {
		return err
	}
	if schema == nil {
		return refuse("%s has no finished run to export yet", s.folder.Dir)
	}
	joined, rowOf := table.New(nil), make([]int, len(s.runs))
	if name != "runs" {
		if joined, err = s.folder.Read("runs", append([]string{"run", "point", "replicate", "control", "status"}, s.manifest.Parameters...)...); err != nil {
			return err
		}
		for i, number := range joined.Columns[0].Ints {
			rowOf[s.places[number]] = i
		}
		joined.Columns = joined.Columns[1:]
	}
	out := csv.NewWriter(w)
	record := csvHeader(newSheet(schema, each(joined.Columns, func(c table.Column) table.Field { return c.Field })))
	if err := out.Write(record); err != nil {
		return err
	}
	err = s.scan(name, each(schema, func(f table.Field) string { return f.Name }), places, func(st stretch) error {
		parameters := csvCells(nil, joined.Columns, rowOf[st.place])
		for i := st.from; i < st.to; i++ {
			record = append(csvCells(record[:0], st.Columns[:len(schema)], i), parameters...)
			if err := out.Write(record); err != nil {
				return err
			}
		}
		return nil
	})
	if out.Flush(); err != nil {
		return err
	}
	return out.Error()
}
