// Package bytescan finds the few bytes that matter to a scanner or an escaper
// without looking at the others one by one.
package bytescan

import (
	"math/bits"
	"slices"
	"unsafe"
)

// Set is the bytes that a scanner stops at.
type Set struct {
	bytes [6]byte
	below byte
}

// NewSet returns the set of one to six bytes and of all that are less than
// below, which must not exceed 128.
func NewSet(bytes string, below byte) Set {
	set := Set{below: below}
	for i := range set.bytes {
		set.bytes[i] = bytes[i%len(bytes)]
	}
	return set
}

// Bitmap has a bit for each byte of a text, set where the byte is in a [Set].
// The bit just past the text is set too, so that every search ends.
type Bitmap []uint64

// Mark returns the bitmap of text, in b's memory if it is large enough.
func (b Bitmap) Mark(text string, set *Set) Bitmap {
	whole := len(text) / 64
	b = slices.Grow(b[:0], whole+1)[:whole+1]
	mark(b[:whole], text[:whole*64], set)

	var tail [64]byte
	rest := copy(tail[:], text[whole*64:])
	markWords(b[whole:], unsafe.String(&tail[0], len(tail)), set) // a conversion would allocate
	b[whole] = b[whole]&(1<<rest-1) | 1<<rest
	return b
}

// Next returns the offset of the first marked byte from i on, or the length of
// the text, which i must not exceed.
func (b Bitmap) Next(i int) int {
	for {
		if w := b[uint(i)/64] >> (uint(i) % 64); w != 0 {
			return i + bits.TrailingZeros64(w)
		}
		i = (i | 63) + 1 // the start of the next word
	}
}

// markWords is the portable way to fill b from 64 bytes of text for each word.
func markWords(b []uint64, text string, set *Set) {
	for i := range b {
		var marks uint64
		for at := 0; at < 64; at += 8 {
			w := Word(text, i*64+at)
			found := Below(w, set.below)
			for _, c := range set.bytes {
				found |= Equal(w, c)
			}
			// The multiplication gathers the eight top bits into one byte.
			marks |= (found >> 7 * 0x0102040810204080) >> 56 << at
		}
		b[i] = marks
	}
}
