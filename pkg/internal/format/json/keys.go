package json

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// keySet is the keys of one object that is being copied: a Bloom filter in
// front of the hashes in Parser.keys[start:].
type keySet struct {
	filter [4]uint64
	start  int
}

func hashKey(key string) uint64 {
	hash := uint64(len(key))
	if len(key) >= 8 {
		hash += bytescan.Word(key, 0)*31 + bytescan.Word(key, len(key)-8)
	} else {
		for i := range len(key) {
			hash = hash<<8 | uint64(key[i])
		}
	}
	return hash * 0x9e3779b97f4a7c15
}

func (p *Parser) noteMembers(seen *keySet, members []member) {
	for i := 0; p.copying && i < len(members); i++ {
		p.layout |= members[i].layout
		p.noteKey(seen, members[i].hash)
	}
}

// noteKey marks the text as untidy if a key may have come before in its object.
// A false alarm only costs time, since untidy text is rebuilt with exact comparisons.
func (p *Parser) noteKey(seen *keySet, hash uint64) {
	word := &seen.filter[hash>>62]
	bit := uint64(1) << (hash >> 56 & 63)
	if *word&bit != 0 {
		const mostSearched = 512
		if earlier := p.keys[seen.start:]; len(earlier) > mostSearched || slices.Contains(earlier, hash) {
			p.layout |= value.Untidy
			return
		}
	}
	*word |= bit
	p.keys = append(p.keys, hash)
}
