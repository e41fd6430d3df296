package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/experiments/internal/design"
	"github.com/picoworld/picoworld/experiments/internal/store"
	"github.com/picoworld/picoworld/experiments/results"
	"github.com/picoworld/picoworld/internal/source"
)

// Shard is every Count-th run, starting with run Index-1. The zero Shard is all runs.
type Shard struct{ Index, Count int }

// ParseShard reads I/N.
func ParseShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, errI := source.ParseInt(i)
	count, errN := source.ParseInt(n)
	if s := (Shard{int(index), int(count)}); errI == nil && errN == nil && s.valid() {
		return s, nil
	}
	return Shard{}, refuse("a shard is I/N with I from 1 to N, as in 1/3")
}

func (s Shard) valid() bool { return 1 <= s.Index && s.Index <= s.Count && s.Count <= design.MaxRuns }

func (s Shard) holds(run int) bool { return s.Count == 0 || run%s.Count == s.Index-1 }

// MaxWorkers is the limit on Options.Workers and on Options.Threads.
const MaxWorkers = 4096

// Options says how to do a plan's runs. None of them changes a result.
type Options struct {
	// Workers is how many runs go at once, and Threads how many threads each
	// may use. If both are 0, cores go to runs first and spare ones to threads.
	Workers, Threads int
	Shard            Shard
	// CommitEvery is the longest that a finished run waits to be committed: by default 8 s.
	CommitEvery time.Duration
	// SaveEvery is how often an unfinished run is saved, to go on from there
	// after a kill: by default 2 minutes.
	SaveEvery time.Duration
	// Progress, if set, is called about ten times a second and at the end, never concurrently.
	Progress func(Progress)
	// Notice, if set, is given what the user should know but need not act on. Workers may call it concurrently.
	Notice func(string)
	// Profile, if set, is given the time that each statement of the model took
	// in a run, which slows the run a little. Workers may call it concurrently.
	Profile func(run int, timings []alife.Timing)
}

// Progress says how far a call of Run has come.
type Progress struct {
	Skipped  int     // runs that the folder already held
	Runs     int     // runs to do
	Done     int     // of those, failed ones included
	Fraction float64 // of the work, counting runs under way
}

func (o *Options) settle() error {
	if o.Shard == (Shard{}) {
		o.Shard = Shard{1, 1}
	}
	if !o.Shard.valid() {
		return refuse("there is no shard %d of %d: they count from 1", o.Shard.Index, o.Shard.Count)
	}
	if min(o.Workers, o.Threads) < 0 || max(o.Workers, o.Threads) > MaxWorkers {
		return refuse("workers and threads must be from 1 to %d", MaxWorkers)
	}
	o.CommitEvery, o.SaveEvery = cmp.Or(max(o.CommitEvery, 0), 8*time.Second), cmp.Or(max(o.SaveEvery, 0), 2*time.Minute)
	if o.Progress == nil {
		o.Progress = func(Progress) {}
	}
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	return nil
}

// share divides the cores between so many runs.
func (o *Options) share(runs int) (workers, threads int) {
	cores := runtime.GOMAXPROCS(0)
	workers = max(min(cmp.Or(o.Workers, cores/max(o.Threads, 1)), runs), 1)
	if o.Workers == 0 && o.Threads == 0 {
		return workers, cores / workers
	}
	return workers, max(o.Threads, 1)
}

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
