package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// FitMemory sets the garbage collector of the process to suit evmap, unless GOGC is set.
// On Linux it also keeps the process inside a limit on its address space, as ulimit -v sets.
func FitMemory() {
	limitHeap()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(firstPercent)
		paceAfterCollection(firstPercent)
	}
}

// paceAfterCollection sets, after each collection, how far the heap may grow past what is in use.
func paceAfterCollection(current int) {
	runtime.AddCleanup(new([32]byte), func(int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		percent := percentFor(live[0].Value.Uint64())
		if percent != current {
			debug.SetGCPercent(percent)
		}
		paceAfterCollection(percent)
	}, 0)
}

// firstPercent lets the buffers of a large input be made without a collection, which would find nothing.
const firstPercent = 400

func percentFor(live uint64) int {
	switch {
	case live < 6<<20: // so that a job that makes much garbage is not collected all the time
		return 200
	case 32<<20 < live && live < 256<<20: // mostly the buffers of groups and typed formats, which are quick to collect
		return 50
	}
	return 100
}
