package gather

import (
	"container/heap"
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
	runs       runs
	added      uint64
	given      int64
}

const (
	partitionCount = 128
	// A worker holds a partition of up to an eighth of the memory, so together they take half as much again.
	partitionShare = 8
	mostWorkers    = 4
)

// NewStore returns an empty store, which takes a temporary file for what is past the memory.
func NewStore(limits Limits, memory, workers int) *Store {
	return newStore(limits, &space{memory: memory}, min(workers, mostWorkers))
}

func newStore(limits Limits, in *space, workers int) *Store {
	s := &Store{Limits: limits, space: in, workers: workers, seed: maphash.MakeSeed()}
	s.partitions = make([]partition, partitionCount)
	for i := range s.partitions {
		s.partitions[i].space = in
	}
	return s
}

// Add copies records, as [Group.AppendFront] begins them.
func (s *Store) Add(records string) error {
	var record Group
	for records != "" {
		rest := record.read(records)
		s.added++
		s.partitionOf(record.Key).add(s.added, record.Key, records[:len(records)-len(rest)])
		records = rest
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
	if len(s.runs) == 0 || !s.runs[0].next(g) || s.space.failure() != nil {
		return false, s.space.failure()
	}
	if s.runs[0].peek() {
		heap.Fix(&s.runs, 0)
	} else {
		heap.Pop(&s.runs)
	}
	s.given += g.Count
	return true, nil
}

func (s *Store) gatherPartitions() {
	gathered := make([]stream, partitionCount)
	todo := make(chan int, partitionCount)
	for i := range partitionCount {
		todo <- i
	}
	close(todo)
	var workers sync.WaitGroup
	for range s.workers {
		workers.Go(func() {
			t := table{Limits: s.Limits}
			for i := range todo {
				gathered[i].space = s.space
				t.gather(&s.partitions[i], &gathered[i])
			}
		})
	}
	workers.Wait()

	s.partitions = nil
	for i := range gathered {
		gathered[i].seal()
		if gathered[i].peek() {
			s.runs = append(s.runs, &gathered[i])
		}
	}
	heap.Init(&s.runs)
}

// Held returns the number of records that have not been given out.
func (s *Store) Held() int64 { return int64(s.added) - s.given }

// Close frees the temporary file.
func (s *Store) Close() error { return s.space.close() }

// runs is a heap of streams, by the group that comes next in each.
type runs []*stream

func (r runs) Len() int           { return len(r) }
func (r runs) Less(i, j int) bool { return r[i].coming < r[j].coming }
func (r runs) Swap(i, j int)      { r[i], r[j] = r[j], r[i] }
func (r *runs) Push(x any)        { *r = append(*r, x.(*stream)) }

func (r *runs) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}
