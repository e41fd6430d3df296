// Package store writes a results folder so that a kill at any moment tears
// nothing: it owns the locks, the staging of parts and the saved state of
// unfinished runs, all of which live in the folder's .work.
package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/picoworld/picoworld/internal/part"
)

// Work is the sub-folder that holds everything but results.
const Work = ".work"

// lockRetry is the wait between tries of a lock that another process holds.
const lockRetry = 20 * time.Millisecond

func newLock(dir, name string) *flock.Flock {
	// NFS grants an exclusive lock only on a file that is open for writing.
	return flock.New(filepath.Join(dir, Work, name+".lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

// Locked calls do while no other process changes the folder, which it creates if need be.
func Locked(ctx context.Context, dir string, do func() error) error {
	if err := os.MkdirAll(filepath.Join(dir, Work), 0o777); err != nil {
		return err
	}
	lock := newLock(dir, "folder")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return fmt.Errorf("locking %s: %w", dir, err)
	}
	return errors.Join(do(), lock.Unlock())
}

// WriteFile replaces path with what write produces, by way of the file
// staged, so that path is always whole, even after a loss of power.
func WriteFile(path, staged string, write func(io.Writer) error) error {
	file, err := os.Create(staged)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	if err = write(out); err == nil {
		err = out.Flush()
	}
	if err = finish(file, err); err == nil {
		err = os.Rename(staged, path)
	}
	if err != nil {
		_ = os.Remove(staged) // the next claim clears it otherwise
	}
	return err
}

// finish closes a file, first syncing it unless writing it gave err. It returns the first error.
func finish(file *os.File, err error) error {
	if err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

// Claim is the sole right to do the runs of one shard of a folder.
type Claim struct {
	dir, staging string
	lock         *flock.Flock
	staged       int // parts so far, for their staging names
}

// Acquire claims shard index of count. While another process holds a shard
// that shares runs with it, Acquire waits, and says so once through waiting.
// It then clears what killed processes left behind.
func Acquire(ctx context.Context, dir string, tables []string, index, count int, waiting func()) (*Claim, error) {
	name := fmt.Sprintf(shardName, index, count)
	c := &Claim{dir: dir, staging: filepath.Join(dir, Work, name), lock: newLock(dir, name)}
	for tries := 0; ; tries++ {
		err := Locked(ctx, dir, func() error {
			if free, err := rivalsGone(dir, index, count); !free {
				return err
			}
			if got, err := c.lock.TryLock(); !got {
				return err
			}
			return errors.Join(os.MkdirAll(c.staging, 0o777), dropUncommitted(dir, tables))
		})
		if err != nil {
			return nil, errors.Join(err, c.lock.Unlock())
		} else if c.lock.Locked() {
			return c, nil
		} else if tries == 0 {
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(10 * lockRetry):
		}
	}
}

const shardName = "shard-%d-of-%d"

// rivalsGone reports whether no live process holds a shard that overlaps this
// one, and removes what dead ones staged. Run r is in shard r%count + 1, so two
// shards overlap if their indexes agree modulo the counts' greatest common divisor.
func rivalsGone(dir string, index, count int) (bool, error) {
	entries, err := os.ReadDir(filepath.Join(dir, Work))
	if err != nil {
		return false, err
	}
	for _, e := range entries {
		var i, n int
		name, isLock := strings.CutSuffix(e.Name(), ".lock")
		if _, err := fmt.Sscanf(name, shardName, &i, &n); err != nil || !isLock || (i-index)%gcd(n, count) != 0 {
			continue
		}
		lock := newLock(dir, name)
		if got, err := lock.TryLock(); !got {
			return false, err
		}
		if err := errors.Join(os.RemoveAll(filepath.Join(dir, Work, name)), lock.Unlock()); err != nil {
			return false, err
		}
	}
	return true, nil
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Mismatches compares a table's parts with the committed ones. It returns the
// paths of those that were never committed, and an error if a committed one is gone.
func Mismatches(dir, table string, committed []string) (uncommitted []string, err error) {
	parts, err := part.List(dir, table)
	if err != nil {
		return nil, err
	}
	for _, name := range parts {
		if _, ok := slices.BinarySearch(committed, name); !ok {
			uncommitted = append(uncommitted, filepath.Join(dir, table, name))
		}
	}
	for _, name := range committed {
		if _, ok := slices.BinarySearch(parts, name); !ok {
			return uncommitted, fmt.Errorf("%s is missing: restore it, or delete %s and resume to redo its runs",
				filepath.Join(dir, table, name), filepath.Join(dir, "runs", name))
		}
	}
	return uncommitted, nil
}

// dropUncommitted removes the parts of commits that were cut short. It leaves files that are not ours.
func dropUncommitted(dir string, tables []string) error {
	committed, err := part.List(dir, "runs")
	if err != nil {
		return err
	}
	for _, table := range tables {
		if err := os.MkdirAll(filepath.Join(dir, table), 0o777); err != nil {
			return err
		}
		paths, err := Mismatches(dir, table, committed)
		if err != nil {
			return err
		}
		for _, path := range paths {
			var run int
			if _, err := fmt.Sscanf(filepath.Base(path), "part-%d", &run); err != nil || filepath.Base(path) != partName(run) {
				continue
			}
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// Unfinished returns the runs that have a Spool on disk.
func (c *Claim) Unfinished() (map[int]bool, error) {
	entries, err := os.ReadDir(filepath.Join(c.dir, Work, spools))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	runs := map[int]bool{}
	for _, e := range entries {
		if run, err := strconv.Atoi(e.Name()); err == nil {
			runs[run] = true
		}
	}
	return runs, nil
}

// DropUnfinished removes every Spool of a folder.
func DropUnfinished(dir string) error { return os.RemoveAll(filepath.Join(dir, Work, spools)) }

// Checkpoints is the sub-folder of the checkpoints that an experiment asks for.
const Checkpoints = "checkpoints"

// SaveCheckpoint writes the checkpoint of a run at a tick.
func (c *Claim) SaveCheckpoint(run, tick int, save func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Join(c.dir, Checkpoints), 0o777); err != nil {
		return err
	}
	name := fmt.Sprintf("run-%d-tick-%d.checkpoint", run, tick)
	return WriteFile(filepath.Join(c.dir, Checkpoints, name), filepath.Join(c.staging, name+".tmp"), save)
}

// Release gives the shard up. Lock files stay: deleting one would let two processes hold it.
func (c *Claim) Release() error {
	return errors.Join(os.RemoveAll(c.staging), c.lock.Unlock())
}
