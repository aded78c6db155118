package bytescan

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// At returns text[i], or past the end 0, which neither JSON nor XML allows.
func At(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// Word returns the eight bytes at text[i:], the first in the lowest place.
func Word(text string, i int) uint64 {
	return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text), len(text))[i : i+8])
}

// Below returns a word with the top bit set in each byte of w that is less than
// limit, which must not exceed 128.
func Below(w uint64, limit byte) uint64 {
	return ^(((w | highs) - ones*uint64(limit)) | w) & highs
}

// Equal returns a word with the top bit set in each byte of w that is c.
func Equal(w uint64, c byte) uint64 { return Below(w^(ones*uint64(c)), 1) }

// First returns the place of the first byte found by [Below] or [Equal].
func First(found uint64) int { return bits.TrailingZeros64(found) >> 3 }

// LowBytes returns the mask of the first count bytes of a word, from none to eight.
func LowBytes(count int) uint64 {
	half := uint(count) * 4 & 63 // in two steps, since a shift by 64 takes a branch
	return 1<<half<<half - 1
}
