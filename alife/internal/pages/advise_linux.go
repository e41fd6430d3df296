package pages

import (
	"os"
	"syscall"
)

// adviseHuge asks for huge pages, which many systems give only on request.
// Reading a column at random then misses the processor's page cache far less.
func adviseHuge(start, bytes uintptr) {
	skip := -start & uintptr(os.Getpagesize()-1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start+skip, bytes-skip, syscall.MADV_HUGEPAGE) // it is only advice
}
