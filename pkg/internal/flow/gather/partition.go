package gather

import "strings"

// partition is the records of some keys, in order.
type partition struct {
	count int
	stream
	keys keySample
}

// add takes the bytes of a record.
func (p *partition) add(number uint64, record string) {
	p.count++
	if p.begin(number, len(record)) {
		p.store()
	}
	p.buffer = append(p.buffer, record...)
}

// weight returns about how much memory it takes to gather a partition that is sealed.
func (p *partition) weight() int {
	const perRecord = 128 // in a table, if each begins a group
	weight := p.count * perRecord
	for _, at := range p.extents {
		weight += at.size
	}
	return weight
}

// keySample tells whether all keys that it has been given are the same.
type keySample struct {
	count   int
	first   string
	isMixed bool
}

func (s *keySample) add(key string) {
	if s.count == 0 {
		s.first = strings.Clone(key)
	}
	s.count++
	s.isMixed = s.isMixed || key != s.first
}

// hasOneKey is only known of the partitions of an inner store, since few records get there.
func (p *partition) hasOneKey() bool { return p.keys.count > 0 && !p.keys.isMixed }
