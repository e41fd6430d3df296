package memory

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

func TestRunsWaitAndTheSmallestGivesWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const unit = small
		p := newPool(func() int64 { return 10 * unit })
		a, b, c, d := &Share{pool: p}, &Share{pool: p}, &Share{pool: p}, &Share{pool: p}
		ctx, cancel := context.WithCancel(t.Context())
		hold := func(s *Share, bytes int64) chan error {
			done := make(chan error, 1)
			go func() { done <- s.Hold(ctx, bytes) }()
			return done
		}
		waiting := errors.New("it waits")
		expect := func(what string, done chan error, want error) {
			t.Helper()
			got := waiting
			if synctest.Wait(); len(done) > 0 {
				got = <-done
			}
			if !errors.Is(got, want) {
				t.Fatalf("%s: got %v, want %v", what, got, want)
			}
		}
		expect("the first run", hold(a, 4*unit), nil)
		expect("one that fits beside it", hold(b, 3*unit), nil)
		expect("and a third", hold(c, 2*unit), nil)

		giant := hold(a, 50*unit)
		expect("a giant, while others run", giant, waiting)
		newcomer := hold(d, unit)
		expect("a newcomer, while a holder waits", newcomer, waiting)
		expect("a small run", hold(&Share{pool: p}, small-1), nil)

		least := hold(c, 4*unit)
		expect("the smallest, while another runs", least, waiting)
		middle := hold(b, 9*unit)
		expect("the smallest, once all wait", least, ErrEvicted)
		expect("the next, until that is released", middle, waiting)
		c.Release()
		expect("the next, after that", middle, ErrEvicted)
		b.Release()
		expect("the giant, alone", giant, nil)
		expect("the newcomer, beside the giant", newcomer, waiting)
		a.Release()
		expect("the newcomer, after the giant", newcomer, nil)

		late := hold(a, 50*unit)
		expect("another giant", late, waiting)
		cancel()
		expect("an interrupted wait", late, context.Canceled)
	})
}
