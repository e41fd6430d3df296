// Package pages owns the allocation of long columns, and the count of a world's memory.
package pages

import (
	"reflect"
	"runtime/debug"
	"sync/atomic"
)

// Make is make, for a slice that may be very long and may replace a shorter one.
func Make[T any](n int) []T {
	const (
		large = 1 << 20
		vast  = 32 << 20
	)
	bytes := uintptr(n) * reflect.TypeFor[T]().Size()
	if bytes >= vast {
		// The collector would let what earlier columns left behind grow to the size of the world itself.
		debug.FreeOSMemory()
	}
	s := make([]T, n)
	if bytes >= large {
		adviseHuge(reflect.ValueOf(s).Pointer(), bytes)
	}
	return s
}

// Sized returns s with length n, in its own memory if that is large enough.
// If not, the contents are unspecified, and there is room to grow, which takes
// no physical memory until it is used.
func Sized[T any](s []T, n int) []T {
	if n > cap(s) {
		outgrew(int64(cap(s)) * int64(reflect.TypeFor[T]().Size()))
		return Make[T](n + n/2)[:n]
	}
	return s[:n]
}

var outgrown atomic.Int64 // bytes, since memory was last given back

// outgrew gives memory back once many columns, each too short for Make to do so, have been left behind.
func outgrew(bytes int64) {
	if outgrown.Add(bytes) >= 256<<20 {
		outgrown.Store(0)
		debug.FreeOSMemory()
	}
}
