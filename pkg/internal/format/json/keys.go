package json

import (
	"math/bits"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// keyPrint is a key's length with its first and its last eight bytes, which overlap or are padded with zeros.
type keyPrint struct {
	head, tail uint64
	length     int
}

// longestExact is the length up to which keys with the same print are the same.
const longestExact = 16

// printAt returns the print of the key that follows the quote which w begins with.
func printAt(w *bytescan.Window, length int) keyPrint {
	inHead := min(length, 8)
	mask := bytescan.LowBytes(inHead)
	return keyPrint{w.Word(1) & mask, w.Word(1+length-inHead) & mask, length}
}

// printOf is printAt for a key anywhere.
func printOf(key string) keyPrint {
	if len(key) >= 8 {
		return keyPrint{bytescan.Word(key, 0), bytescan.Word(key, len(key)-8), len(key)}
	}
	var word uint64
	for i := range len(key) {
		word |= uint64(key[i]) << (8 * i)
	}
	return keyPrint{word, word, len(key)}
}

// goldenRatio, as a multiplier, spreads the bits of a word over its high end.
const goldenRatio = 0x9e3779b97f4a7c15

// hash is best in its high bits.
func (k keyPrint) hash() uint64 {
	return (k.head + bits.RotateLeft64(k.tail, 23) + uint64(k.length)) * goldenRatio
}

// mostKeys is how many keys of one object are compared.
const mostKeys = 513

// noteKey adds to the keys of an object that is being copied, which begin at p.keys[first].
func (p *Parser) noteKey(first int, key keyPrint) {
	if len(p.keys)-first <= mostKeys {
		p.keys = append(p.keys, key.hash())
	}
}

// checkKeys forgets the keys from first on, and marks the text as untidy if two of them may be the same.
// A false alarm only costs time, since untidy text is rebuilt with exact comparisons.
func (p *Parser) checkKeys(first int) {
	if hashes := p.keys[first:]; len(hashes) > mostKeys || hasRepeat(hashes) {
		p.layout |= value.Untidy
	}
	p.keys = p.keys[:first]
}

func hasRepeat(hashes []uint64) bool {
	var filter [16]uint64 // Bloom's
	for i, hash := range hashes {
		word := &filter[hash>>60]
		bit := uint64(1) << (hash >> 54 & 63)
		if *word&bit != 0 && slices.Contains(hashes[:i], hash) {
			return true
		}
		*word |= bit
	}
	return false
}
