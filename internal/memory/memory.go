// Package memory shares the process's memory between runs that grow large.
//
// A run says how much it is about to hold, and waits if that is too much. The
// largest run never waits, so nothing deadlocks, and the others together leave
// it room to reach the limits of a run. Waiting changes no result.
package memory

import (
	"context"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

const (
	// small runs are not counted, so that they take no lock.
	small = 16 << 20
	// vast runs are collected as they end. The next would otherwise outrun the collector.
	vast = 256 << 20
	// runaway is room for the worst that docs/limits.md lists, and its garbage.
	runaway = 10 << 30
)

// pool is the memory that some runs share.
type pool struct {
	limit func() int64

	mu    sync.Mutex
	held  map[*Share]int64
	freed chan struct{} // closed when a share shrinks, if anyone waits
}

var process = pool{limit: sync.OnceValue(func() int64 {
	// After an error, the limit is the one that the runtime already had.
	limit, _ := memlimit.Set(memlimit.WithProvider(memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)))
	return limit
})}

// resize gives a share a new size, or else returns what to wait for before trying again.
func (p *pool) resize(s *Share, bytes int64) (retry <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	total, largest, limit := bytes, bytes, p.limit()
	for other, held := range p.held {
		if other != s {
			total, largest = total+held, max(largest, held)
		}
	}
	if total-largest > max(limit/2, limit-runaway) {
		if p.freed == nil {
			p.freed = make(chan struct{})
		}
		return p.freed
	}
	if bytes < p.held[s] && p.freed != nil {
		close(p.freed)
		p.freed = nil
	}
	if p.held == nil {
		p.held = map[*Share]int64{}
	}
	if p.held[s] = bytes; bytes == 0 {
		delete(p.held, s)
	}
	return nil
}

// Share is what one run holds of the process's memory. It is not safe for concurrent use.
type Share struct {
	// Waiting, if set, is called whenever the run has to wait.
	Waiting func()

	pool  *pool
	bytes int64
}

// NewShare returns an empty share.
func NewShare() *Share { return &Share{pool: &process} }

// Hold waits until the run may hold so many bytes in all. If ctx ends first,
// it returns ctx's error and the share is unchanged. Shrinking never waits.
func (s *Share) Hold(ctx context.Context, bytes int64) error {
	if bytes < small {
		bytes = 0
	}
	for bytes != s.bytes {
		retry := s.pool.resize(s, bytes)
		if retry == nil {
			s.bytes = bytes
			break
		}
		if s.Waiting != nil && ctx.Err() == nil {
			s.Waiting()
		}
		select {
		case <-retry:
		case <-ctx.Done():
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// Large reports whether the share is counted. Its run must then let go of its memory when it ends.
func (s *Share) Large() bool { return s.bytes > 0 }

// Release empties the share, once nothing refers to the run's memory.
func (s *Share) Release() {
	if s.bytes >= vast {
		debug.FreeOSMemory()
	}
	if s.Large() {
		s.pool.resize(s, 0)
		s.bytes = 0
	}
}
