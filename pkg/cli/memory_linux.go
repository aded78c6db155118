package cli

import (
	"math"
	"runtime/debug"
	"syscall"
)

// limitHeap makes the garbage collector keep the process inside a limit on its address space, as ulimit -v sets.
// Left alone, it lets the heap grow to twice what is in use, and the process dies at the limit.
func limitHeap() {
	const reserved = 2560 << 20 // by the runtime, and lost between large allocations
	var space syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_AS, &space)
	if err != nil || space.Cur > math.MaxInt64 {
		return
	}
	heap := max(int64(space.Cur)-reserved, int64(space.Cur)/4)
	debug.SetMemoryLimit(min(heap, debug.SetMemoryLimit(-1)))
}
