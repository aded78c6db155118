// Package gather collects records by their keys, in a fixed amount of memory,
// and gives the groups back in the order of their first records.
//
// What does not fit is divided among partitions of a temporary file by the hash
// of its key. Each partition is then gathered in the same way and written as a
// sorted run, and the runs are merged.
package gather

import "iter"

// Group is the records that have one key. Once it has been given out, it does not change.
type Group struct {
	Key string
	// Head is what was given with the first record.
	Head string
	// Size is that of all records. If it is past the limit, the group has only
	// those that have not been given out before.
	Size int

	first      uint64 // the number of its first record
	start, end *piece
}

// piece is one or more records.
type piece struct {
	data string
	next *piece
}

// Records yields the records in order, one or more at a time.
func (g *Group) Records() iter.Seq[string] {
	return func(yield func(string) bool) {
		for p := g.start; p != nil && yield(p.data); {
			p = p.next
		}
	}
}

// Record is what is added to a group.
type Record struct {
	Key, Head, Data string
	Size            int // what it counts towards the limit
}

// Limits bound a Store.
type Limits struct {
	Memory int // past which groups go to a temporary file
	Size   int // past which a group is not kept
}

// Store gathers records. It is for one goroutine at a time.
type Store struct {
	table
	count uint64

	spill *spill // nil until the memory has been full
	level int    // how often its records have been divided before
	given int    // how many of the table's groups Next has given out
}

// NewStore returns an empty store.
func NewStore(limits Limits) *Store { return &Store{table: table{Limits: limits}} }

// Add copies a record into its group. If the group is past the limit, it is returned, to be given up.
func (s *Store) Add(r Record) (tooLarge *Group, err error) {
	s.count++
	return s.add(r, s.count)
}

func (s *Store) add(r Record, number uint64) (tooLarge *Group, err error) {
	tooLarge = s.insert(r, number)
	if s.memory.used > s.Memory && s.hasSeveral() {
		err = s.spillAll()
	}
	return tooLarge, err
}

// Next returns the next group after the last Add, or nil after the last group.
// Groups past the limit can come at any time.
func (s *Store) Next() (*Group, error) {
	if s.spill == nil {
		return s.nextInMemory(), nil
	}
	return s.nextSpilt()
}

func (s *Store) nextInMemory() *Group {
	for s.given < len(s.groups) {
		g := s.groups[s.given]
		s.given++
		if g.Size <= s.Size {
			return g
		}
	}
	return nil
}

// Close frees the temporary file.
func (s *Store) Close() error {
	if s.spill == nil {
		return nil
	}
	return s.spill.close()
}
