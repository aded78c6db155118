package gather

import (
	"hash/maphash"
	"sync"
)

// Store gathers records wherever they stand. It is for one goroutine at a time.
//
// Records are only divided among partitions as they come, by the hash of their
// key. After the last, each partition is small enough to be gathered in the
// processor's cache, beside the others, into a run of groups. The runs are merged.
type Store struct {
	Limits
	space   *space
	workers int

	seed       maphash.Seed
	partitions []partition // nil once they have been gathered
	runs       *merger
	added      uint64
	given      int64
	hasSpilled bool
}

const (
	partitionCount = 256
	mostWorkers    = 4
)

// NewStore returns an empty store, which takes a temporary file for what is past the memory.
func NewStore(limits Limits, memory, workers int) *Store {
	workers = min(workers, mostWorkers)
	// The partitions that are being gathered take half as much again.
	return newStore(limits, &space{memory: memory, heaviest: memory / 2 / max(workers, 2)}, workers)
}

func newStore(limits Limits, in *space, workers int) *Store {
	s := &Store{Limits: limits, space: in, workers: workers, seed: maphash.MakeSeed()}
	s.partitions = make([]partition, partitionCount)
	for i := range s.partitions {
		s.partitions[i].space = in
	}
	return s
}

// Add copies records, as [BeginRecord] begins them.
func (s *Store) Add(records string) error {
	if share := len(records) / partitionCount; share > cacheLine {
		for i := range s.partitions {
			s.partitions[i].expect(share)
		}
	}
	for at := 0; at < len(records); {
		key, end := keyAndEnd(records, at)
		s.added++
		s.partitionOf(key).add(s.added, records[at:end])
		at = end
	}
	if !s.hasSpilled && s.space.hasFile() {
		s.hasSpilled = true
		for i := range s.partitions {
			s.partitions[i].storeAgain()
		}
	}
	return s.space.failure()
}

func (s *Store) partitionOf(key string) *partition {
	return &s.partitions[maphash.String(s.seed, key)%partitionCount]
}

// Next moves g to the next group, and reports whether there is one. No record can be added after it.
func (s *Store) Next(g *Group) (bool, error) {
	if s.partitions != nil {
		s.gatherPartitions()
	}
	if !s.runs.next(g) || s.space.failure() != nil {
		return false, s.space.failure()
	}
	s.given += g.Count
	return true, nil
}

func (s *Store) gatherPartitions() {
	s.runs = new(merger)
	todo := make(chan int, partitionCount)
	for i := range partitionCount {
		todo <- i
	}
	close(todo)
	var workers sync.WaitGroup
	for range s.workers {
		workers.Go(func() {
			t := table{Limits: s.Limits, seed: maphash.MakeSeed()}
			for i := range todo {
				run := stream{space: s.space} // apart from those of other workers, while it is written
				t.gather(&s.partitions[i], &run)
				run.seal()
				s.runs.streams[i] = run
			}
		})
	}
	workers.Wait()

	s.partitions = nil
	s.runs.begin()
}

// Held returns the number of records that have not been given out.
func (s *Store) Held() int64 { return int64(s.added) - s.given }

// Close frees the temporary file.
func (s *Store) Close() error { return s.space.close() }
