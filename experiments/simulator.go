package experiments

import (
	"cmp"
	"context"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/experiments/results"
	"github.com/picoworld/picoworld/internal/panics"
)

// simulator does runs one after another, reusing its world and its rows.
type simulator struct {
	plan      *Plan
	tenant    *tenant
	tables    []string
	intervals []int
	rows      []*table.Rows // of tables, since the last clear
	cells     int           // values in rows

	world   *alife.World
	variant *variant // whose program made world
}

func (p *Plan) newSimulator(ctx context.Context) *simulator {
	s := &simulator{plan: p, tables: p.manifest.Tables[1:]}
	for _, name := range s.tables {
		s.intervals = append(s.intervals, p.interval(name))
	}
	s.tenant = newTenant(ctx, p.weight(), s.empty)
	s.empty()
	return s
}

func (s *simulator) empty() {
	s.world, s.variant, s.rows = nil, nil, nil
	for _, schema := range s.plan.schemas[1:] {
		s.rows = append(s.rows, table.New(schema[1:]))
	}
}

func (s *simulator) clear() {
	for _, rows := range s.rows {
		rows.Truncate(0)
	}
	s.cells = 0
}

// play does a run, from the start or from a world that it saved earlier. After
// recording each tick it calls after, which may take and clear the rows unless
// the tick is the last. An error from after abandons the run and is returned,
// as is a refusal of memory; a fault or panic in the model is an outcome. Call it
// within the tenant's stay.
func (s *simulator) play(j job, saved *alife.Checkpoint, after func(tick int, last bool) error) (o outcome, abandoned error) {
	o = outcome{job: j, ticks: s.plan.firstTick()}
	s.clear()
	err := panics.AsError(func() error {
		err := cmp.Or(s.begin(j, saved), s.tenant.holdExtra(0))
		for first := saved == nil; err == nil; first = false {
			if o.ticks = s.world.Tick(); !first {
				o.ticks++
				if err = s.world.Step(); err != nil {
					break
				}
			}
			if o.status, err = s.observe(o.ticks, first); err != nil {
				break
			}
			if abandoned = after(o.ticks, o.status != ""); abandoned != nil {
				break
			}
			if o.status != "" {
				s.conclude(&o)
				break
			}
		}
		return err
	})
	if s.tenant.refused != nil {
		return o, s.tenant.refused
	} else if err != nil {
		o.status, o.failure = results.Failed, err.Error()
		s.variant = nil // the world may be in any state
		for _, rows := range s.rows {
			dropPartialRow(rows)
		}
	}
	return o, abandoned
}

func dropPartialRow(rows *table.Rows) { rows.Truncate(rows.Columns[len(rows.Columns)-1].Len()) }

func (s *simulator) begin(j job, saved *alife.Checkpoint) error {
	program, err := j.program()
	if err != nil {
		return err
	}
	if saved == nil && s.plan.e.start == nil && s.variant == j.variant && !s.plan.e.profile { // a world's profile covers all its runs
		return s.world.Reset(j.seed())
	}
	s.world, s.variant = nil, j.variant // the old world may be freed while the new one is made
	s.world, err = j.world(s.tenant.house(program), saved)
	return err
}

// observe records what is due at this tick, and returns the run's status if it ends here.
func (s *simulator) observe(tick int, first bool) (status string, err error) {
	if tick >= s.plan.e.Ticks {
		status = results.Finished
	}
	if stopped, err := s.world.Stopped(); err != nil {
		return "", err
	} else if stopped {
		status = results.Stopped
	}
	for i, every := range s.intervals {
		if status != "" || every > 0 && (first || every == 1 || tick%every == 0) {
			rows := s.rows[i]
			before := rows.Len()
			if err := s.world.Record(s.tables[i], rows); err != nil {
				return "", err
			}
			s.cells += (rows.Len() - before) * len(rows.Columns)
		}
	}
	return status, nil
}

func (s *simulator) conclude(o *outcome) {
	o.digest = s.world.Digest()
	series := s.rows[0] // always the first table
	last := series.Len() - 1
	o.finalInts = make([]int64, 0, len(series.Columns))
	for i := range series.Columns[1:] {
		if c := &series.Columns[i+1]; c.Kind == table.Int {
			o.finalInts = append(o.finalInts, c.Ints[last])
		} else {
			o.finalFloats = append(o.finalFloats, c.Floats[last])
		}
	}
}

// stream does a run without touching the disk, and hands each table's rows to take as they come.
func (s *simulator) stream(ctx context.Context, j job, take func(index int, rows *table.Rows) error) (outcome, error) {
	hand := func() error {
		for i, rows := range s.rows {
			if err := take(i, rows); err != nil {
				return err
			}
		}
		s.clear()
		return nil
	}
	o, err := s.play(j, nil, func(_ int, last bool) error {
		if last {
			return nil
		} else if ctx.Err() != nil || s.cells < spillCells {
			return ctx.Err()
		}
		return hand()
	})
	if handErr := hand(); err == nil {
		err = handErr
	}
	return o, err
}
