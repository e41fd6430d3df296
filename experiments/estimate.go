package experiments

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/experiments/internal/store"
	"github.com/picoworld/picoworld/experiments/results"
	"github.com/picoworld/picoworld/internal/part"
)

// Estimate is what Run would do.
type Estimate struct {
	Runs, Skipped int // to do, and already in the folder
	Workers       int
	Time          time.Duration
	Bytes         int64
}

// An estimate tries so many runs, spread over the plan, for at most so long each.
const (
	trials    = 8
	trialTime = 250 * time.Millisecond
)

// preview returns the plan as dir would number it, and what dir holds. It writes nothing, and dir may be "".
func (p *Plan) preview(ctx context.Context, dir string) (*Plan, *results.Folder, error) {
	merged, grows, folder := p, true, new(results.Folder)
	if dir != "" {
		var err error
		if merged, grows, err = p.within(dir); err != nil {
			return nil, nil, err
		}
		if opened, err := results.Open(dir); err == nil {
			folder = opened
		} else if !errors.Is(err, results.ErrNotResults) {
			return nil, nil, err
		}
	}
	if grows {
		return merged, folder, p.Check(ctx)
	}
	return merged, folder, nil
}

// Estimate checks what Run would check, then times the start of a few runs and
// scales up, so a population that grows later takes longer. It writes nothing.
// For a new folder, dir may be "".
func (p *Plan) Estimate(ctx context.Context, dir string, o Options) (*Estimate, error) {
	if err := o.settle(); err != nil {
		return nil, err
	}
	p, folder, err := p.preview(ctx, dir)
	if err != nil {
		return nil, err
	}
	wanted, todo := p.pending(folder, o.Shard)
	workers, threads := o.share(todo.Runs)
	e := &Estimate{Runs: todo.Runs, Skipped: todo.Skipped, Workers: workers}
	if todo.Runs == 0 {
		return e, nil
	}
	try := func(count int) (float64, float64, error) {
		return p.try(ctx, p.jobs(spread(wanted, todo.Runs, min(count, todo.Runs)), threads))
	}
	seconds, bytes, err := try(trials)
	if more := int(min(trialTime.Seconds()/seconds, 1000)); err == nil && more > trials {
		// Among a few short runs, making buffers and the files' footers count for too much.
		seconds, bytes, err = try(more)
	}
	if err != nil {
		return nil, err
	}
	rounds := (todo.Runs + workers - 1) / workers
	e.Time = time.Duration(min(seconds*float64(rounds)*float64(time.Second), 1<<62))
	e.Bytes = int64(min(bytes*float64(todo.Runs), 1<<62))
	return e, nil
}

// spread thins a test that passes total runs, asked in order, to one that passes count of them, evenly spaced.
func spread(wanted func(int) bool, total, count int) func(int) bool {
	seen, taken := 0, 0
	return func(run int) bool {
		if taken == count || !wanted(run) {
			return false
		}
		if seen++; seen <= (2*taken+1)*total/(2*count) {
			return false
		}
		taken++
		return true
	}
}

// counter counts the bytes written to it.
type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}

// outcomeBytes is about what a value in runs takes.
const outcomeBytes = 4

// try returns the mean seconds and bytes that whole runs would take.
func (p *Plan) try(ctx context.Context, jobs iter.Seq[job]) (seconds, bytes float64, err error) {
	var written, saved counter
	var writers []*part.Writer
	for _, schema := range p.schemas[1:] {
		writers = append(writers, part.NewWriter(&written, schema))
	}
	s, l := p.newSimulator(ctx), new(labeller)
	var runs, tried, whole float64 // the last two count ticks
	attempt := func(j job) error {
		trial, cancel := context.WithTimeout(ctx, trialTime)
		began := time.Now()
		o, err := s.stream(trial, j, func(i int, rows *table.Rows) error { return writers[i].Write(l.label(j.run, rows)) })
		cancel()
		done := float64(o.ticks - p.firstTick() + 1)
		due := done
		if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
			due, err = float64(p.e.Ticks-p.firstTick()+1), nil
		}
		runs, tried, whole, seconds = runs+1, tried+done, whole+due, seconds+time.Since(began).Seconds()*due/done
		if err == nil && o.status != results.Failed && slices.Contains(p.e.Record, store.Checkpoints) {
			err = s.world.Save(&saved)
		}
		return err
	}
	for j := range jobs {
		if err := s.tenant.stay(func() error { return attempt(j) }); err != nil {
			return 0, 0, err
		}
	}
	for _, w := range writers {
		err = errors.Join(err, w.Close())
	}
	checkpoints := 1.0
	if p.e.CheckpointEvery > 0 {
		checkpoints += whole / runs / float64(p.e.CheckpointEvery)
	}
	bytes = float64(written)*whole/tried + float64(saved)*checkpoints
	return seconds / runs, bytes/runs + float64(outcomeBytes*len(p.schemas[0])), err
}
