package cli

import (
	"math"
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
		first := pace{percent: firstPercent, limit: debug.SetMemoryLimit(-1)}
		debug.SetGCPercent(first.percent)
		paceAfterCollection(first, first.limit)
	}
}

// pace is how far the heap may grow past what is in use, and how many bytes the process should stay within.
type pace struct {
	percent int
	limit   int64
}

// paceAfterCollection sets the pace after each collection, with no higher limit than most.
func paceAfterCollection(current pace, most int64) {
	runtime.AddCleanup(new([32]byte), func(int) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		live := sample[0].Value.Uint64()
		next := pace{percentFor(live), min(limitFor(live), most)}
		if next != current {
			debug.SetGCPercent(next.percent)
			debug.SetMemoryLimit(next.limit)
		}
		paceAfterCollection(next, most)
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

// limitFor keeps a job whose buffers fit within 256 MiB, with the program's code. Without a limit, the
// runtime is slow to give back what a reader of many columns has freed when a writer takes large buffers.
func limitFor(live uint64) int64 {
	if 32<<20 < live && live < 160<<20 {
		return 216 << 20
	}
	return math.MaxInt64
}
