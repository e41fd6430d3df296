package experiments

import (
	"context"
	"errors"
	"testing"

	"github.com/picoworld/picoworld/internal/memory"
)

// fillMemory leaves no room for another large run, until the function that it returns is called.
func fillMemory(t *testing.T) (release func()) {
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	var shares []*memory.Share
	for bytes := int64(1 << 60); bytes > 0; bytes /= 2 {
		if s := memory.NewShare(); s.Hold(impatient, bytes) == nil {
			shares = append(shares, s)
		}
	}
	release = func() {
		for _, s := range shares {
			must(t, s.Hold(impatient, 0))
		}
	}
	t.Cleanup(release)
	return release
}

func TestWorkersWaitForMemoryWithinATick(t *testing.T) {
	for name, text := range map[string]string{
		"ground":   "world: {width: 1000, height: 1000}",
		"entities": "types: {a: {count: 1000}}\nrules: [{for: a, do: 'for i in range(400): bud()'}]",
		"messages": "types: {a: {count: 1000}}\nrules: [{for: a, event: hi, do: pass}, {for: a, do: 'for i in range(100): send(self, hi)'}]",
		"sets":     "types: {a: {count: 1400, attributes: {n: 0}}}\nworld: {width: 1, height: 1}\nrules: [{for: a, do: 'for o in around(a, 0): n += 1'}]",
		"links":    "types: {a: {count: 520}}\nrules: [{for: a, do: 'for o in every(a): link(o, knows)'}]",
	} {
		t.Run(name, func(t *testing.T) {
			e, dir := load(t, "ticks: 1\n"+text), t.TempDir()
			e.Replicates = 3
			want, release := run(t, e, Options{Workers: 1}), fillMemory(t)
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			if _, err := plan(t, e).Run(ctx, dir, Options{Workers: 3, Notice: func(string) { interrupt() }}); !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v, want the runs to wait until interrupted", err)
			}
			runIn(t, dir, e, Options{Workers: 3, Notice: func(string) { release() }})
			sameTables(t, want, dir)
		})
	}
}
