package analysis

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/picoworld/picoworld/alife/table"
)

// Tables names the tables that the folder holds.
func (s *Study) Tables() []string { return slices.Clone(s.manifest.Tables) }

// CSVOptions narrows or changes a table on its way to CSV.
type CSVOptions struct {
	Runs []int // by default, all
	// Root gives each run's phylogeny a synthetic root with id 0, from which its
	// founders descend. Every other id rises by one.
	Root bool
}

// CSV returns a table as a file, spelled as by WriteCSV and streamed when
// written. Each row of a table other than runs is followed by its run's point,
// replicate, control, status and parameters; one of these whose name the table
// already uses gains an underscore.
func (s *Study) CSV(name string, o CSVOptions) (File, error) {
	if _, err := choose("recorded table", []string{name}, s.manifest.Tables, nil); err != nil {
		return File{}, err
	}
	places, err := s.chooseRuns(o.Runs)
	if err != nil {
		return File{}, err
	}
	if len(o.Runs) == 0 {
		places = nil // failed runs too
	}
	schema, err := s.folder.Schema(name)
	if err != nil {
		return File{}, err
	}
	if schema == nil {
		return File{}, refuse("%s has no finished run to export yet", s.folder.Dir)
	}
	rooted := o.Root && name == "phylogeny"
	return File{
		Name:  fileName(append([]string{name, when(rooted, "rooted")}, runWords(o.Runs)...)) + ".csv",
		Write: func(w io.Writer) error { return s.writeTable(w, name, schema, places, rooted) },
	}, nil
}

func (s *Study) writeTable(w io.Writer, name string, schema table.Schema, places []int, rooted bool) (err error) {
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
	write := func(st stretch) error {
		parameters := csvCells(nil, joined.Columns, rowOf[st.place])
		for i := st.from; i < st.to; i++ {
			record = append(csvCells(record[:0], st.Columns[:len(schema)], i), parameters...)
			if err := out.Write(record); err != nil {
				return err
			}
		}
		return nil
	}
	current := -1
	err = s.scan(name, each(schema, func(f table.Field) string { return f.Name }), places, func(st stretch) error {
		if rooted && st.place != current {
			current = st.place
			if err := write(stretch{s.syntheticRoot(schema, st.place), st.place, 0, 1}); err != nil {
				return err
			}
		}
		if rooted {
			makeRoomForRoot(st)
		}
		return write(st)
	})
	if out.Flush(); err != nil {
		return err
	}
	return out.Error()
}

// syntheticRoot is a row of phylogeny that is born and dies at tick 0, and is no entity.
func (s *Study) syntheticRoot(schema table.Schema, place int) *table.Rows {
	root := table.New(schema)
	for _, f := range schema {
		switch {
		case f.Name == "run":
			root.Int(int64(s.runs[place].number))
		case f.Name == "id" || f.Name == "ancestor_id":
			root.Int(0)
		case f.Kind == table.Int:
			root.Int(table.NullInt)
		case f.Kind == table.Float:
			root.Float(0)
		case f.Kind == table.Text:
			root.Text(when(f.Name == "ancestor_list", "[none]"))
		default:
			root.Bool(false)
		}
	}
	return root
}

// makeRoomForRoot raises ids by one, and gives founders the parent 0.
func makeRoomForRoot(st stretch) {
	ids, lists, ancestors := st.Column("id").Ints, st.Column("ancestor_list").Texts, st.Column("ancestor_id")
	for i := st.from; i < st.to; i++ {
		parents := each(strings.Split(strings.Trim(lists[i], "[]"), ","), func(text string) int64 {
			if id, err := strconv.ParseInt(text, 10, 64); err == nil {
				return id + 1
			}
			return 0 // none
		})
		ids[i]++
		lists[i] = "[" + strings.Join(each(parents, func(id int64) string { return strconv.FormatInt(id, 10) }), ",") + "]"
		if ancestors != nil {
			ancestors.Ints[i] = parents[0]
		}
	}
}

// NewickOptions narrows or changes phylogenies on their way to Newick.
type NewickOptions struct {
	Runs     []int // by default, all that did not fail
	Forest   bool  // a tree for each founder, where by default a synthetic root joins them
	Collapse bool  // leave out the dead at which no lineages part
}

// Newick returns a file for each run's phylogeny, as phylo.Tree.WriteNewick spells it.
func (s *Study) Newick(o NewickOptions) ([]File, error) {
	if err := need(s.folder, "phylogeny"); err != nil {
		return nil, err
	}
	places, err := s.chooseRuns(o.Runs)
	return each(places, func(place int) File {
		run := s.runs[place].number
		name := fileName(append([]string{"phylogeny", when(o.Forest, "forest"), when(o.Collapse, "collapsed")}, runWords([]int{run})...))
		return File{name + ".nwk", func(w io.Writer) error {
			tree, err := s.Tree(run)
			if err != nil {
				return err
			}
			if o.Collapse {
				tree = tree.Collapse()
			}
			return tree.WriteNewick(w, !o.Forest)
		}}
	}), err
}
