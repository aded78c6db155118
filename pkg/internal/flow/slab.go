package flow

// Slab is the spare capacity of a buffer from [NewLarge], for many smaller ones. Each of those keeps all of it alive.
type Slab []byte

// Cut returns an empty buffer, which is of the slab if that still has room.
func (s *Slab) Cut(capacity int) []byte {
	if capacity > cap(*s) {
		return make([]byte, 0, capacity)
	}
	buffer := (*s)[:0:capacity]
	*s = (*s)[capacity:capacity]
	return buffer
}
