package gather

import (
	"cmp"
	"container/heap"
	"math/bits"
)

// partitions is how many ways a store divides what does not fit.
const partitions = 64

// spill is the groups of a store that are in its file. It goes through three
// stages: parts are written, each in turn is gathered into a run, and the runs are merged.
type spill struct {
	file  *file
	parts []*stream // that have not been gathered
	inner *Store    // gathers parts[0]
	run   *stream   // takes what inner gives
	runs  runs
	ready bool // to merge

	memory Memory // of what has been merged
}

// spillAll moves the table into the file.
func (s *Store) spillAll() error {
	if s.spill == nil {
		f, err := newFile()
		if err != nil {
			return err
		}
		s.spill = &spill{file: f}
		for range partitions {
			s.spill.parts = append(s.spill.parts, &stream{file: f})
		}
	}
	for _, g := range s.groups {
		s.spill.parts[partitionOf(g.Key, s.level)].write(g)
	}
	s.clear()
	return s.spill.file.err
}

// partitionOf divides keys in another way at each level, but alike in every run, so that messages keep their order.
func partitionOf(key string, level int) int {
	hash := uint64(level) + 1
	for i := range len(key) {
		hash = bits.RotateLeft64((hash^uint64(key[i]))*0x9E3779B97F4A7C15, 29)
	}
	return int(hash * 0x9E3779B97F4A7C15 >> 32 % partitions)
}

func (s *Store) nextSpilt() (*Group, error) {
	sp := s.spill
	if len(s.groups) > 0 {
		if err := s.spillAll(); err != nil {
			return nil, err
		}
	}
	for len(sp.parts) > 0 {
		if tooLarge, err := s.gatherPart(); tooLarge != nil || err != nil {
			return tooLarge, err
		}
	}
	if !sp.ready {
		heap.Init(&sp.runs)
		sp.ready = true
	}
	return sp.merge(s.Size)
}

// gatherPart makes a run of the first part. It pauses for each group that is past the limit.
func (s *Store) gatherPart() (tooLarge *Group, err error) {
	sp := s.spill
	if sp.inner == nil {
		sp.inner = &Store{table: table{Limits: s.Limits}, level: s.level + 1}
		sp.run = &stream{file: sp.file}
	}
	for part := sp.parts[0]; part.next(); {
		tooLarge, err = sp.inner.add(part.record, part.first)
		if tooLarge != nil || err != nil {
			return tooLarge, err
		}
	}
	for {
		g, err := sp.inner.Next()
		switch {
		case err != nil || g != nil && g.Size > s.Size:
			return g, err
		case g == nil:
			return nil, sp.endPart()
		}
		sp.run.write(g)
	}
}

func (sp *spill) endPart() error {
	if sp.run.next() {
		sp.runs = append(sp.runs, sp.run)
	}
	err := sp.inner.Close()
	sp.inner = nil
	sp.parts[0] = nil
	sp.parts = sp.parts[1:]
	return cmp.Or(sp.file.err, err)
}

// merge returns the group that has the earliest first record.
func (sp *spill) merge(limit int) (*Group, error) {
	if len(sp.runs) == 0 {
		return nil, sp.file.err
	}
	run := sp.runs[0]
	g := sp.memory.NewGroup(run.record)
	g.first = run.first
	sp.memory.Add(g, run.record, limit)
	if run.next() {
		heap.Fix(&sp.runs, 0)
	} else {
		heap.Pop(&sp.runs)
	}
	return g, sp.file.err
}

func (sp *spill) close() error {
	var err error
	if sp.inner != nil {
		err = sp.inner.Close()
	}
	return cmp.Or(sp.file.Close(), err)
}

// runs is a heap of streams, by the group that each is at.
type runs []*stream

func (r runs) Len() int           { return len(r) }
func (r runs) Less(i, j int) bool { return r[i].first < r[j].first }
func (r runs) Swap(i, j int)      { r[i], r[j] = r[j], r[i] }
func (r *runs) Push(x any)        { *r = append(*r, x.(*stream)) }

func (r *runs) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}
