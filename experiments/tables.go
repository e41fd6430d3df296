package experiments

import (
	"math"
	"slices"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/experiments/internal/store"
	"github.com/picoworld/picoworld/experiments/results"
)

// The most ticks at which a run records histograms, and by default snapshots.
const (
	histograms = 200
	snapshots  = 11
)

// stride returns the least of 1, 2, 5, 10, 20… times unit whose multiples, with
// the last tick, make at most limit ticks.
func stride(ticks, unit, limit int) int {
	for ; ; unit *= 10 {
		for _, m := range []int{1, 2, 5} {
			if s := m * unit; (ticks+s-1)/s+1 <= limit {
				return s
			}
		}
	}
}

// interval returns the ticks between a table's rows, or 0 if it has rows only at the end.
func (p *Plan) interval(name string) int {
	switch name {
	case "traits", "diversity":
		return stride(p.e.Ticks, p.e.Every, histograms)
	case "individuals", "frames", "cells":
		return p.e.SampleEvery
	case "events": // they carry their own ticks, and would otherwise pile up in the world
		return 1
	case "phylogeny":
		return 0
	}
	return p.e.Every
}

// weight returns how many times the memory of its world a run takes.
func (p *Plan) weight() int64 {
	for _, name := range []string{"individuals", "frames", "cells", "events", "phylogeny", store.Checkpoints} {
		if slices.Contains(p.e.Record, name) {
			return copies
		}
	}
	return 1
}

// recorded lists the tables that worlds fill: all but runs.
func (p *Plan) recorded() []string {
	return slices.DeleteFunc(slices.Clone(p.e.Record), func(name string) bool { return name == store.Checkpoints })
}

var runField = table.Field{Name: "run", Kind: table.Int}

// finalPrefix marks the columns of runs that hold the last row of series.
const finalPrefix = "final_"

// describeTables works out the schemas, and what the manifest says of them.
func (p *Plan) describeTables(program *alife.Program) error {
	m := &p.manifest
	m.Types, m.Measures, m.Tables = program.Types(), program.Measures(), append([]string{"runs"}, p.recorded()...)
	for _, t := range program.Traits() {
		m.Traits = append(m.Traits, results.Trait(t))
	}
	p.genes = slices.ContainsFunc(m.Types, func(name string) bool { return program.Genome(name) != nil })
	if !p.genes && (p.e.Neutral || p.e.TwinsOnly) {
		return refuse("the model has no genes, so a neutral control would repeat each run: remove control")
	}
	runs := table.Schema{runField, {Name: "point"}, {Name: "replicate"}, {Name: "control", Kind: table.Bool}, {Name: "seed"}}
	kinds := [...]table.Kind{alife.Number: table.Float, alife.Bool: table.Bool, alife.Text: table.Text}
	for _, q := range p.params {
		m.Parameters = append(m.Parameters, q.Name)
		runs = append(runs, table.Field{Name: q.Name, Kind: kinds[q.Default.Kind]})
	}
	runs = append(runs, table.Field{Name: "status", Kind: table.Text}, table.Field{Name: "error", Kind: table.Text, Nullable: true},
		table.Field{Name: "ticks"}, table.Field{Name: "digest", Kind: table.Text, Nullable: true})
	for _, f := range program.Schema("series")[1:] { // after tick
		runs = append(runs, table.Field{Name: finalPrefix + f.Name, Kind: f.Kind, Nullable: true})
	}
	p.schemas = []table.Schema{runs}
	for _, name := range m.Tables[1:] {
		p.schemas = append(p.schemas, append(table.Schema{runField}, program.Schema(name)...))
	}
	for i, schema := range p.schemas {
		for j, f := range schema {
			if schema.Index(f.Name) < j {
				return refuse("the name %s in the model clashes with a column of the %s table: rename it", f.Name, m.Tables[i])
			}
		}
	}
	return nil
}

// fits refuses a point's program if its series has other columns than the first point's.
func (p *Plan) fits(program *alife.Program) error {
	if p.schemas == nil || slices.Equal(program.Schema("series"), p.schemas[1][1:]) {
		return nil
	}
	return refuse("this point's series has other columns than the first point's, as when a module's size varies: sweep each size into a folder of its own")
}

// outcome is how a run ended.
type outcome struct {
	job
	status, failure, digest string
	ticks                   int
	// The last row of series after its tick: its whole numbers, and its other numbers.
	finalInts   []int64
	finalFloats []float64
}

// appendPlanned starts a row of runs with what the plan decides: the columns before status.
func (j job) appendPlanned(runs *table.Rows) {
	runs.Int(int64(j.run)).Int(int64(j.point)).Int(int64(j.replicate)).Bool(j.control).Int(int64(j.seed()))
	for _, q := range j.plan.params {
		switch v := j.values[q.Name]; v.Kind {
		case alife.Number:
			runs.Float(v.Number)
		case alife.Bool:
			runs.Bool(v.Bool)
		case alife.Text:
			runs.Text(v.Text)
		}
	}
}

// appendTo adds the outcome as a row of runs.
func (o *outcome) appendTo(runs *table.Rows) {
	o.appendPlanned(runs)
	runs.Text(o.status).Text(o.failure).Int(int64(o.ticks)).Text(o.digest)
	ints, floats := o.finalInts, o.finalFloats
	for _, f := range o.plan.schemas[0][o.plan.schemas[0].Index("digest")+1:] {
		switch failed := o.status == results.Failed; {
		case failed && f.Kind == table.Int:
			runs.Int(table.NullInt)
		case failed:
			runs.Float(math.NaN())
		case f.Kind == table.Int:
			runs.Int(ints[0])
			ints = ints[1:]
		default:
			runs.Float(floats[0])
			floats = floats[1:]
		}
	}
}

// labeller puts the run column before the columns that a world recorded.
type labeller struct {
	rows table.Rows
	runs []int64
}

// label returns a view that is valid until the next call.
func (l *labeller) label(run int, rows *table.Rows) *table.Rows {
	l.runs = slices.Grow(l.runs[:0], rows.Len())[:rows.Len()]
	for i := range l.runs {
		l.runs[i] = int64(run)
	}
	l.rows.Columns = append(append(l.rows.Columns[:0], table.Column{Field: runField, Ints: l.runs}), rows.Columns...)
	return &l.rows
}
