package experiments

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/picoworld/picoworld/experiments/internal/store"
	"github.com/picoworld/picoworld/experiments/results"
)

// Run does the runs that dir lacks, making or extending the folder as needed,
// and returns the status of its shard. Failed runs are rows, not errors. If ctx
// ends, Run commits what has finished, saves long runs and returns ctx's error.
func (p *Plan) Run(ctx context.Context, dir string, o Options) (*Status, error) {
	if err := o.settle(); err != nil {
		return nil, err
	}
	p, err := p.prepare(ctx, dir)
	if err == nil && o.Profile != nil {
		e := p.e
		e.profile = true
		p, err = e.plan(p.manifest.Earlier)
	}
	if err != nil {
		return nil, err
	}
	claim, err := store.Acquire(ctx, dir, p.manifest.Tables, o.Shard.Index, o.Shard.Count, func() {
		o.Notice(fmt.Sprintf("another process is doing these runs in %s: waiting for it", dir))
	})
	if err != nil {
		return nil, err
	}
	s := &sweep{plan: p, Options: o, claim: claim, sink: sink{plan: p, claim: claim}}
	if err := errors.Join(s.run(ctx, dir), claim.Release()); err != nil {
		return nil, err
	}
	return inspect(dir, o.Shard)
}

// sweep is one call of Run.
type sweep struct {
	Options
	plan       *Plan
	claim      *store.Claim
	unfinished map[int]bool
	sink       sink
	progress   Progress
	workers    []*worker

	next func() (job, bool)
	turn sync.Mutex // guards next
	done atomic.Int64
	// pulse rises ten times a second. Workers look at the clock only when it
	// has, since a tick of a small world takes a few microseconds.
	pulse atomic.Int64
}

// pending returns a test for the runs of a shard that a folder lacks, and counts them.
func (p *Plan) pending(folder *results.Folder, shard Shard) (wanted func(run int) bool, progress Progress) {
	for run := shard.Index - 1; run < p.Runs(); run += shard.Count {
		if folder.Committed(run) {
			progress.Skipped++
		} else {
			progress.Runs++
		}
	}
	return func(run int) bool { return shard.holds(run) && !folder.Committed(run) }, progress
}

func (s *sweep) run(ctx context.Context, dir string) error {
	folder, err := results.Open(dir)
	if err != nil {
		return err
	}
	if s.unfinished, err = s.claim.Unfinished(); err != nil {
		return err
	}
	for run := range s.unfinished {
		if s.Shard.holds(run) && folder.Committed(run) {
			if err := s.claim.Spool(run).Remove(); err != nil {
				return err
			}
		}
	}
	var wanted func(int) bool
	if wanted, s.progress = s.plan.pending(folder, s.Shard); s.progress.Runs == 0 {
		s.report()
		return nil
	}
	workers, threads := s.share(s.progress.Runs)
	var stop func()
	s.next, stop = iter.Pull(s.plan.jobs(wanted, threads))
	defer stop()
	return s.runPool(ctx, workers)
}

func (s *sweep) runPool(ctx context.Context, workers int) error {
	group, working := errgroup.WithContext(ctx)
	defer context.AfterFunc(working, func() { s.pulse.Add(1) })()
	waiting := sync.OnceFunc(func() { s.Notice("these runs are too large for memory to hold them all at once, so they take turns") })
	for range workers {
		w := &worker{sweep: s, simulator: s.plan.newSimulator(working)}
		s.workers, w.simulator.tenant.Waiting = append(s.workers, w), waiting
	}
	s.report()
	var busy sync.WaitGroup
	for _, w := range s.workers {
		busy.Add(1)
		group.Go(func() error {
			defer busy.Done()
			return w.work(working)
		})
	}
	idle := make(chan struct{})
	group.Go(func() error { return s.commitUntil(idle) })
	group.Go(func() error { s.beatUntil(idle); return nil })
	busy.Wait()
	close(idle)
	err := group.Wait()
	if commitErr := s.sink.commit(); commitErr != nil && (err == nil || errors.Is(err, ctx.Err())) {
		err = commitErr
	}
	s.report()
	return err
}

// commitUntil commits at intervals that double from an eighth of CommitEvery, so that first results come early.
func (s *sweep) commitUntil(idle <-chan struct{}) error {
	for wait := s.CommitEvery/8 + 1; ; wait = min(2*wait, s.CommitEvery) {
		select {
		case <-idle:
			return nil
		case <-time.After(wait):
			if err := s.sink.commit(); err != nil {
				return err
			}
			// A sweep allocates so little that the buffers of many parts would
			// pile up before a collection came by itself.
			runtime.GC()
		}
	}
}

func (s *sweep) beatUntil(idle <-chan struct{}) {
	ticker := time.NewTicker(min(100*time.Millisecond, s.SaveEvery))
	defer ticker.Stop()
	for {
		select {
		case <-idle:
			return
		case <-ticker.C:
			s.pulse.Add(1)
			s.report()
		}
	}
}

func (s *sweep) report() {
	p, first := s.progress, s.plan.firstTick()
	p.Done, p.Fraction = int(s.done.Load()), 1
	if p.Runs > 0 {
		work := float64(p.Done)
		for _, w := range s.workers {
			work += float64(max(int(w.tick.Load())-first, 0)) / float64(s.plan.e.Ticks-first+1)
		}
		p.Fraction = min(work/float64(p.Runs), 1)
	}
	s.Progress(p)
}

func (s *sweep) take() (job, bool) {
	s.turn.Lock()
	defer s.turn.Unlock()
	return s.next()
}
