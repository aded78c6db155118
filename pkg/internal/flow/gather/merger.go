package gather

import "math"

// merger reads the runs of all partitions as one, in the order of their groups' first records.
type merger struct {
	streams [partitionCount]stream
	// ranks is a tournament. Its second half has the rank of each stream's next
	// group, and each place i before that the lesser of those at 2i and 2i+1.
	ranks [2 * partitionCount]uint64
}

// exhausted is the rank of a stream that has no further group.
const exhausted = math.MaxUint64

// begin is called once the streams are sealed.
func (m *merger) begin() {
	for i := range m.streams {
		m.rank(uint64(i))
	}
}

// next moves g to the next group. It reports false if there is none, or if the file fails.
func (m *merger) next(g *Group) bool {
	first := m.ranks[1] % partitionCount
	if m.ranks[1] == exhausted || !m.streams[first].next(g) {
		return false
	}
	m.rank(first)
	return true
}

// rank enters the next group of a stream in the tournament.
func (m *merger) rank(index uint64) {
	rank := uint64(exhausted)
	if first, found := m.streams[index].peek(); found {
		rank = first*partitionCount + index
	}
	for i := partitionCount + index; i > 0; i /= 2 {
		m.ranks[i] = rank
		rank = min(rank, m.ranks[i^1])
	}
}
