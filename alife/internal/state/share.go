package state

import "sync"

// Sharing says how a world's work may be split between threads.
type Sharing struct {
	Threads int
	Grain   int // the fewest rows that are worth waking a thread for
	busy    bool
}

// Parts returns how many threads should share work on n rows. It is 1 inside shared work.
func (s *Sharing) Parts(n int) int {
	if s.Threads < 2 || s.busy || n < 2*s.Grain {
		return 1
	}
	return min(s.Threads, n/s.Grain)
}

// Busy reports whether shared work is under way.
func (s *Sharing) Busy() bool { return s.busy }

// Share calls work for each part at once, part 0 on this goroutine. If any
// panic, so does Share, as the first of them did.
func (s *Sharing) Share(parts int, work func(part int)) {
	panics := make([]func(), parts)
	guarded := func(part int) {
		defer func() {
			if p := recover(); p != nil {
				panics[part] = func() { panic(p) }
			}
		}()
		work(part)
	}
	var group sync.WaitGroup
	s.busy = true
	for part := 1; part < parts; part++ {
		group.Go(func() { guarded(part) })
	}
	guarded(0)
	group.Wait()
	s.busy = false
	for _, again := range panics {
		if again != nil {
			again()
		}
	}
}

// PartOf returns one of some nearly equal parts of s.
func PartOf[T Scalar](s []T, part, parts int) []T {
	return s[len(s)*part/parts : len(s)*(part+1)/parts]
}
