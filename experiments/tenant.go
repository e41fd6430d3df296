package experiments

import (
	"cmp"
	"context"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/internal/memory"
)

// copies is how many times its own size a world takes while it is saved or
// read back, or its entities are recorded.
const copies = 3

// tenant holds the memory of one world at a time, out of what all runs share.
type tenant struct {
	*memory.Share
	ctx     context.Context
	weight  int64 // bytes held for each of the world's
	bytes   int64 // the world's
	extra   int64
	evicted error // ctx ended while the world waited, partway through a tick
}

func newTenant(ctx context.Context, weight int64) *tenant {
	return &tenant{Share: memory.NewShare(), ctx: ctx, weight: weight}
}

// house returns the program with worlds that wait for their memory. One that is evicted panics.
func (t *tenant) house(program *alife.Program) *alife.Program {
	return program.Metered(func(bytes int64) {
		t.bytes = bytes
		if t.evicted = t.holdExtra(t.extra); t.evicted != nil {
			panic(t.evicted)
		}
	})
}

// holdExtra waits until it may hold so many bytes besides the world's, in place of any earlier extra.
func (t *tenant) holdExtra(bytes int64) error {
	t.extra = bytes
	return t.Hold(t.ctx, t.weight*t.bytes+t.extra)
}

// copying calls do once there is memory for copies of the world.
func (t *tenant) copying(do func() error) error {
	if err := t.holdExtra((copies - t.weight) * t.bytes); err != nil {
		return err
	}
	return cmp.Or(do(), t.holdExtra(0))
}
