package gather

// A processor cannot foresee hundreds of streams, and would wait for each line of memory in turn.
// Touching many lines in a tight loop makes it wait for all of them at once.

const cacheLine = 64

// fetch brings text into the cache. The caller has to keep the result, or the compiler drops the loads.
func fetch(text string) (sum byte) {
	for i := 0; i < len(text); i += cacheLine {
		sum += text[i]
	}
	return sum
}

// fetchAhead fetches the next few groups of a stream that is being read.
func (s *stream) fetchAhead() {
	const margin, stretch = 256, 2048
	if s.cold == 0 || len(s.unread)-s.cold > margin {
		return
	}
	ahead := s.unread[max(len(s.unread)-s.cold, 0):]
	s.cold = max(len(ahead)-stretch, 0)
	s.fetched = fetch(ahead[:len(ahead)-s.cold])
}

// expect does the same for about that many bytes that are to be written.
func (s *stream) expect(length int) {
	spare := s.buffer[len(s.buffer):cap(s.buffer)]
	for i := 0; i < min(length+2*cacheLine, len(spare)); i += cacheLine {
		spare[i] = 0
	}
}
