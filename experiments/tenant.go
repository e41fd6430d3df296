package experiments

import (
	"cmp"
	"context"
	"errors"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/internal/memory"
)

// copies is how many times its own size a world takes while it is saved or
// read back, or its entities are recorded.
const copies = 3

// tenant holds the memory of one run at a time, out of what all runs share.
type tenant struct {
	*memory.Share
	ctx    context.Context
	weight int64  // bytes held for each of the world's
	vacate func() // drops every reference to the world and its rows

	world, extra, least int64 // bytes
	refused             error // why the run cannot go on: it is evicted, or ctx ended while it waited
}

func newTenant(ctx context.Context, weight int64, vacate func()) *tenant {
	return &tenant{Share: memory.NewShare(), ctx: ctx, weight: weight, vacate: vacate}
}

// stay does a run, and does it again whenever it is evicted, once there is room
// for what it had come to need. A large world is not kept for the next run.
func (t *tenant) stay(run func() error) error {
	for t.least = 0; ; {
		err := t.holdExtra(0)
		if err == nil {
			err = run()
		}
		err, t.least = cmp.Or(t.refused, err), t.need()
		if t.Large() || t.refused != nil {
			t.vacate()
			t.world, t.refused = 0, nil
			t.Release()
		}
		if !errors.Is(err, memory.ErrEvicted) {
			return err
		}
	}
}

func (t *tenant) need() int64 { return max(t.weight*t.world+t.extra, t.least) }

// holdExtra waits until it may hold so many bytes besides the world's, in place of any earlier extra.
func (t *tenant) holdExtra(bytes int64) error {
	if t.refused == nil {
		t.extra = bytes
		t.refused = t.Hold(t.ctx, t.need())
	}
	return t.refused
}

// house returns the program with worlds that wait for their memory, and panic if it is refused.
func (t *tenant) house(program *alife.Program) *alife.Program {
	return program.Metered(func(bytes int64) {
		t.world = bytes
		if err := t.holdExtra(t.extra); err != nil {
			panic(err)
		}
	})
}

// copying calls do once there is memory for copies of the world.
func (t *tenant) copying(do func() error) error {
	if err := t.holdExtra((copies - t.weight) * t.world); err != nil {
		return err
	}
	return cmp.Or(do(), t.holdExtra(0))
}
