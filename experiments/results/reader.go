package results

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/picoworld/picoworld/alife/table"
)

// batchRows is the most rows that Scan hands over at once.
const batchRows = 4096

var kinds = map[parquet.Kind]table.Kind{
	parquet.Int64: table.Int, parquet.Double: table.Float, parquet.ByteArray: table.Text, parquet.Boolean: table.Bool,
}

// partFile is an open part.
type partFile struct {
	*os.File
	groups []parquet.RowGroup
	schema table.Schema
}

func damaged(path string, err error) error { return fmt.Errorf("%s is damaged: %w", path, err) }

func openFile(path string) (*partFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	p := &partFile{File: file}
	if err := p.readFooter(); err != nil {
		return nil, errors.Join(damaged(path, err), file.Close())
	}
	return p, nil
}

func (p *partFile) readFooter() error {
	info, err := p.Stat()
	if err != nil {
		return err
	}
	file, err := parquet.OpenFile(p.File, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(int(min(info.Size()/8+1024, pageBytes))))
	if err != nil {
		return err
	}
	p.groups = file.RowGroups()
	for _, f := range file.Schema().Fields() {
		if !f.Leaf() || f.Repeated() {
			return fmt.Errorf("column %q is nested", f.Name())
		}
		kind, ok := kinds[f.Type().Kind()]
		if !ok {
			return fmt.Errorf("column %q has type %s", f.Name(), f.Type())
		}
		p.schema = append(p.schema, table.Field{Name: f.Name(), Kind: kind, Nullable: f.Optional()})
	}
	return nil
}

// choose returns the named fields, or all if none are named.
func choose(schema table.Schema, names []string) (table.Schema, error) {
	if len(names) == 0 {
		return schema, nil
	}
	chosen := make(table.Schema, len(names))
	for i, name := range names {
		at := schema.Index(name)
		if at < 0 {
			return nil, fmt.Errorf("there is no column %q", name)
		}
		chosen[i] = schema[at]
	}
	return chosen, nil
}

// scanFile streams columns of one part, leaving out the rows of the runs in skip.
func scanFile(path string, columns []string, skip map[int64]bool, visit func(*table.Rows) error) (err error) {
	file, err := openFile(path)
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := file.Close(); err == nil {
			err = closeErr
		}
	}()
	schema, err := choose(file.schema, columns)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(skip) > 0 {
		schema = append(slices.Clone(schema), file.schema[0])
		visit = without(skip, visit)
	}
	rows := table.New(schema)
	values := make([]parquet.Value, batchRows)
	for _, group := range file.groups {
		if err := file.scanGroup(group, rows, values, visit); err != nil {
			return err
		}
	}
	return nil
}

func (p *partFile) scanGroup(group parquet.RowGroup, rows *table.Rows, values []parquet.Value, visit func(*table.Rows) error) error {
	readers := make([]parquet.ColumnChunkValueReader, len(rows.Columns))
	for i, c := range rows.Columns {
		readers[i] = parquet.NewColumnChunkValueReader(group.ColumnChunks()[p.schema.Index(c.Name)])
		defer readers[i].Close() //nolint:errcheck // it only returns buffers to a pool
	}
	for left := int(group.NumRows()); left > 0; left -= batchRows {
		rows.Truncate(0)
		for i, reader := range readers {
			if err := fill(&rows.Columns[i], reader, values[:min(left, batchRows)]); err != nil {
				return damaged(p.Name(), err)
			}
		}
		if err := visit(rows); err != nil {
			return err
		}
	}
	return nil
}

// fill appends len(values) values to c.
func fill(c *table.Column, reader parquet.ValueReader, values []parquet.Value) error {
	for len(values) > 0 {
		n, err := reader.ReadValues(values)
		if err != nil && (n == 0 || !errors.Is(err, io.EOF)) {
			return err
		}
		decode(c, values[:n])
		values = values[n:]
	}
	return nil
}

func decode(c *table.Column, values []parquet.Value) {
	switch c.Kind {
	case table.Int:
		for i := range values {
			v := values[i].Int64()
			if c.Nullable && values[i].IsNull() {
				v = table.NullInt
			}
			c.Ints = append(c.Ints, v)
		}
	case table.Float:
		for i := range values {
			v := values[i].Double()
			if c.Nullable && values[i].IsNull() {
				v = math.NaN()
			}
			c.Floats = append(c.Floats, v)
		}
	case table.Text:
		last := "" // neighbours are often equal, and then share memory
		for i := range values {
			if b := values[i].ByteArray(); string(b) != last {
				last = string(b)
			}
			c.Texts = append(c.Texts, last)
		}
	case table.Bool:
		for i := range values {
			c.Bools = append(c.Bools, values[i].Boolean())
		}
	}
}

// without wraps visit to take rows with an extra last column of run numbers,
// and to drop that column and the rows of the runs in skip.
func without(skip map[int64]bool, visit func(*table.Rows) error) func(*table.Rows) error {
	return func(rows *table.Rows) error {
		last := len(rows.Columns) - 1
		runs, kept := rows.Columns[last].Ints, &table.Rows{Columns: rows.Columns[:last]}
		for i := range kept.Columns {
			c := &kept.Columns[i]
			c.Ints, c.Floats = drop(c.Ints, runs, skip), drop(c.Floats, runs, skip)
			c.Texts, c.Bools = drop(c.Texts, runs, skip), drop(c.Bools, runs, skip)
		}
		if kept.Len() == 0 {
			return nil
		}
		return visit(kept)
	}
}

func drop[T any](values []T, runs []int64, skip map[int64]bool) []T {
	kept := values[:0]
	for i, v := range values {
		if !skip[runs[i]] {
			kept = append(kept, v)
		}
	}
	return kept
}
