package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/internal/part"
)

// Part is a staged file for each table, to be committed together.
type Part struct {
	claim   *Claim
	tables  []string
	files   []*os.File
	writers []*part.Writer
	lowest  int
	spooled []*Spool
}

// partName names a part after its lowest run. No run is committed twice, so
// names never collide, even between folders that hold different shards.
func partName(lowest int) string { return fmt.Sprintf("part-%08d.parquet", lowest) }

// NewPart stages a part of the given tables, of which the first is runs.
func (c *Claim) NewPart(tables []string, schemas []table.Schema) (*Part, error) {
	c.staged++
	p := &Part{claim: c, tables: tables, lowest: math.MaxInt}
	for i, name := range tables {
		file, err := os.Create(filepath.Join(c.staging, fmt.Sprintf("%s-%d.tmp", name, c.staged)))
		if err != nil {
			p.Discard()
			return nil, err
		}
		p.files, p.writers = append(p.files, file), append(p.writers, part.NewWriter(file, schemas[i]))
	}
	return p, nil
}

// Write appends rows to the table of that index.
func (p *Part) Write(index int, rows *table.Rows) error { return p.writers[index].Write(rows) }

// Holds notes that the part holds a run, whose spool is to go once it is committed.
func (p *Part) Holds(run int, spool *Spool) {
	p.lowest = min(p.lowest, run)
	if spool.onDisk {
		p.spooled = append(p.spooled, spool)
	}
}

// Discard abandons the part. Its files go when the claim is released.
func (p *Part) Discard() {
	for _, file := range p.files {
		_ = file.Close() // nothing in it is wanted
	}
}

// Commit moves the files into their tables, runs last.
func (p *Part) Commit() error {
	var err error
	for i, file := range p.files {
		if err == nil {
			err = p.writers[i].Close()
		}
		err = finish(file, err)
	}
	if err != nil {
		return err
	}
	if err := Locked(context.Background(), p.claim.dir, p.rename); err != nil {
		return err
	}
	for _, spool := range p.spooled {
		err = errors.Join(err, spool.Remove())
	}
	return err
}

func (p *Part) rename() error {
	path := func(table string) string { return filepath.Join(p.claim.dir, table, partName(p.lowest)) }
	for i, name := range slices.Backward(p.tables) {
		if err := os.Rename(p.files[i].Name(), path(name)); err != nil {
			for _, moved := range p.tables[i+1:] {
				err = errors.Join(err, os.Remove(path(moved)))
			}
			return err
		}
		syncFolder(filepath.Dir(path(name)))
	}
	return nil
}

// syncFolder makes a rename durable before the next, where the system can: Windows and some network file systems cannot.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = finish(folder, nil)
	}
}
