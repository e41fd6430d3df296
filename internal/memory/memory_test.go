package memory

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

func TestOnlyTheLargestRunMayPassHalfTheMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const unit = small
		p := &pool{limit: func() int64 { return 10 * unit }}
		a, b, c := &Share{pool: p}, &Share{pool: p}, &Share{pool: p}
		ctx, cancel := context.WithCancel(t.Context())
		hold := func(s *Share, bytes int64) chan error {
			done := make(chan error, 1)
			go func() { done <- s.Hold(ctx, bytes) }()
			return done
		}
		granted := func(done chan error) bool {
			synctest.Wait()
			return len(done) == 1 && <-done == nil
		}
		if !granted(hold(a, 4*unit)) || !granted(hold(b, 4*unit)) || !granted(hold(c, unit)) {
			t.Fatal("runs that fit had to wait")
		}
		second := hold(b, 6*unit)
		if !granted(second) || !granted(hold(b, 100*unit)) {
			t.Fatal("the largest run had to wait")
		}
		first := hold(a, 50*unit)
		if granted(first) || !granted(hold(&Share{pool: p}, small-1)) {
			t.Fatal("a second giant must wait, and a small run must not")
		}
		if b.Release(); !granted(first) {
			t.Fatal("the giant's memory did not pass to the next")
		}
		third := hold(c, 50*unit)
		synctest.Wait()
		if cancel(); !errors.Is(<-third, context.Canceled) || c.bytes != unit {
			t.Fatalf("an interrupted wait left %d bytes", c.bytes)
		}
	})
}
