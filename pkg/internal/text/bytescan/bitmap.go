// Package bytescan finds the few bytes that matter to a scanner or an escaper
// without looking at the others one by one.
package bytescan

import (
	"encoding/binary"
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

// Bitmap has a bit for each byte of a text, the first in the lowest place. The
// bits past the text are all set, so that every search ends.
//
// Its memory goes on for a word beyond its length, so a word can be read at any of its bytes.
type Bitmap []byte

// chunk is how many bytes of text the vector routines take at a time, which is a word of a bitmap.
const chunk = 64

// Reach is for how many bytes [Bitmap.From] is sure to have the marks, and InReach masks those.
const (
	Reach   = 56
	InReach = 1<<Reach - 1
)

// Mark returns the bitmap of the bytes of text that are in set, in b's memory if it is large enough.
func (b Bitmap) Mark(text string, set *Set) Bitmap {
	var padded [chunk]byte
	whole, last := inChunks(text, &padded)
	b = b.sizedFor(text)
	mark(b, whole, set)
	mark(b[len(whole)/8:], last, set)
	b.endAt(len(text))
	return b
}

// inChunks splits text into its whole chunks and one more, which has the rest and lies in padded.
func inChunks(text string, padded *[chunk]byte) (whole, last string) {
	whole = text[:len(text)/chunk*chunk]
	copy(padded[:], text[len(whole):])
	return whole, unsafe.String(&padded[0], chunk) // a conversion would allocate
}

func (b Bitmap) sizedFor(text string) Bitmap {
	size := (len(text)/chunk + 1) * 8
	return slices.Grow(b[:0], size+8)[:size]
}

// endAt sets the bits from the end of the text on.
func (b Bitmap) endAt(length int) {
	const all = ^uint64(0)
	end := b[len(b)-8 : len(b)+8]
	binary.LittleEndian.PutUint64(end, binary.LittleEndian.Uint64(end)|all<<(length%chunk))
	binary.LittleEndian.PutUint64(end[8:], all)
}

// From returns the marks of at least [Reach] bytes from i on, and zeros above
// them. i must not exceed the length of the text.
func (b Bitmap) From(i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Pointer(&b[i>>3]))[:]) >> (i & 7)
}

// Next returns the offset of the first marked byte from i on, or the length of
// the text, which i must not exceed.
func (b Bitmap) Next(i int) int {
	for ; ; i += Reach {
		if w := b.From(i); w != 0 {
			return i + bits.TrailingZeros64(w)
		}
	}
}

// markWords is the portable way to fill b from whole chunks of text.
func markWords(b Bitmap, text string, set *Set) {
	for i := range len(text) / 8 {
		w := Word(text, 8*i)
		found := Below(w, set.below)
		for _, c := range set.bytes {
			found |= Equal(w, c)
		}
		b[i] = gather(found)
	}
}

// gather returns the top bits of the bytes of a word that has no others.
func gather(found uint64) byte { return byte(found >> 7 * 0x0102040810204080 >> 56) }
