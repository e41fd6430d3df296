package results

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/picoworld/picoworld/alife/table"
)

// Folder is a results folder as it stood when opened. It holds no file open,
// and is safe for concurrent use.
type Folder struct {
	Dir      string
	Manifest *Manifest

	parts []part
	done  []uint64 // a bit for each committed run
	count int
}

type part struct {
	name    string
	repeats map[int64]bool // runs that an earlier part holds too
	// lowest and highest bound its run numbers.
	lowest, highest int
}

// Open reads a folder's manifest and finds its committed runs.
func Open(dir string) (*Folder, error) {
	// The parts are listed first: a manifest read afterwards plans all their runs.
	names, listErr := Parts(dir, "runs")
	manifest, err := ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	if listErr != nil {
		return nil, listErr
	}
	f := &Folder{Dir: dir, Manifest: manifest}
	for _, name := range names {
		p := part{name: name, repeats: map[int64]bool{}, lowest: manifest.Runs}
		err := scanFile(filepath.Join(dir, "runs", name), []string{"run"}, nil, func(rows *table.Rows) error {
			for _, run := range rows.Columns[0].Ints {
				if run < 0 || run >= int64(manifest.Runs) {
					return fmt.Errorf("%s holds run %d, which the manifest does not plan: is it from another experiment?", filepath.Join(dir, "runs", name), run)
				}
				f.mark(run, p)
				p.lowest, p.highest = min(p.lowest, int(run)), max(p.highest, int(run))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		f.parts = append(f.parts, p)
	}
	return f, nil
}

func (f *Folder) mark(run int64, p part) {
	if f.Committed(int(run)) {
		p.repeats[run] = true
		return
	}
	if short := int(run/64) + 1 - len(f.done); short > 0 {
		f.done = append(f.done, make([]uint64, short)...)
	}
	f.done[run/64] |= 1 << (run % 64)
	f.count++
}

// Parts lists the file names in a table's folder, committed or not, in order.
func Parts(dir, name string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(dir, name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".parquet") && !strings.HasPrefix(e.Name(), ".") {
			names = append(names, e.Name())
		}
	}
	return names, nil
}

// Len returns the number of committed runs, failed ones included.
func (f *Folder) Len() int { return f.count }

// Committed reports whether the folder holds the run.
func (f *Folder) Committed(run int) bool {
	return run >= 0 && run/64 < len(f.done) && f.done[run/64]&(1<<(run%64)) != 0
}

// Repeats returns the number of surplus copies of runs, which arise only when
// parts are copied in by hand. Scan and Read skip them.
func (f *Folder) Repeats() int {
	n := 0
	for _, p := range f.parts {
		n += len(p.repeats)
	}
	return n
}

// Has reports whether the experiment records the named table.
func (f *Folder) Has(name string) bool { return slices.Contains(f.Manifest.Tables, name) }

func (f *Folder) require(name string) error {
	if !f.Has(name) {
		return fmt.Errorf("%s has no table %q: it has %s", f.Dir, name, strings.Join(f.Manifest.Tables, ", "))
	}
	return nil
}

// Schema returns a table's fields, or none if no run is committed yet.
func (f *Folder) Schema(name string) (table.Schema, error) {
	if err := f.require(name); err != nil || len(f.parts) == 0 {
		return nil, err
	}
	file, err := openFile(filepath.Join(f.Dir, name, f.parts[0].name))
	if err != nil {
		return nil, err
	}
	return file.schema, file.Close()
}

// Scan streams the chosen columns of a table (all, if none are named) to
// visit, in batches that are valid only during the call. Columns come in the
// order asked for. Each run's rows come once, together and in the order
// recorded, though they may span batches; runs come in no fixed order. An
// error from visit ends the scan and is returned.
func (f *Folder) Scan(name string, columns []string, visit func(*table.Rows) error) error {
	if err := f.require(name); err != nil {
		return err
	}
	for _, p := range f.parts {
		if err := scanFile(filepath.Join(f.Dir, name, p.name), columns, p.repeats, visit); err != nil {
			return err
		}
	}
	return nil
}

// Read returns the chosen columns of a whole table (all, if none are named),
// in Scan's order. With no run committed it returns rows without columns.
func (f *Folder) Read(name string, columns ...string) (*table.Rows, error) {
	schema, err := f.Schema(name)
	if err != nil || schema == nil {
		return table.New(nil), err
	}
	if schema, err = choose(schema, columns); err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(f.Dir, name), err)
	}
	all := table.New(schema)
	return all, f.Scan(name, columns, func(rows *table.Rows) error {
		Append(all, rows)
		return nil
	})
}

// Append adds the rows of src to dst, which has the same schema.
func Append(dst, src *table.Rows) {
	for i := range dst.Columns {
		d, s := &dst.Columns[i], &src.Columns[i]
		switch d.Kind {
		case table.Int:
			d.Ints = append(d.Ints, s.Ints...)
		case table.Float:
			d.Floats = append(d.Floats, s.Floats...)
		case table.Text:
			d.Texts = append(d.Texts, s.Texts...)
		case table.Bool:
			d.Bools = append(d.Bools, s.Bools...)
		}
	}
}
