package number

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// Spelling is room for the text of an integer or a float. Digits are stored a word
// at a time and in fixed places, and the text is whichever part of them counts.
type Spelling [32]byte

const (
	// wordLimit is the first number that has more digits than a word has bytes.
	wordLimit = 1e8
	// zeros turns the digits of a word into their characters.
	zeros = 0x30303030_30303030
)

// Int returns the text of an integer.
func (s *Spelling) Int(n int64) []byte {
	switch size := uint64(n); {
	case size < wordLimit:
		digits := digitsOf(size)
		binary.LittleEndian.PutUint64(s[:], digits|zeros)
		return s[firstDigit(digits):8]
	case size < wordLimit*wordLimit:
		upper := digitsOf(size / wordLimit)
		binary.LittleEndian.PutUint64(s[:], upper|zeros)
		binary.LittleEndian.PutUint64(s[8:], digitsOf(size%wordLimit)|zeros)
		return s[firstDigit(upper):16]
	}
	return strconv.AppendInt(s[:0], n, 10)
}

// Float returns the shortest JSON number that is a finite float of 32 or 64 bits.
func (s *Spelling) Float(f float64, width int) []byte {
	size := math.Abs(f)
	if size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(s[:0], f, 'e', -1, width)
	}
	// Most doubles were once short decimals. No two of at most 15 digits are
	// the same double, so one that gives it back is the shortest.
	const wholeOnly = 1 << 52 // a double of this size has no fraction, and its lowest bit counts one
	rounded := size*wordLimit + wholeOnly
	units := math.Float64bits(rounded) % wholeOnly
	isShort := width == 64 && size < wordLimit/10 && (rounded-wholeOnly)/wordLimit == size
	if !isShort {
		return strconv.AppendFloat(s[:0], f, 'f', -1, width)
	}
	whole := digitsOf(units / wordLimit)
	fraction := digitsOf(units % wordLimit)
	sign := math.Float64bits(f) >> 63
	start := firstDigit(whole) - int(sign)
	minus := sign * ('0' ^ '-') << (8 * start & 63) // it takes the place of a zero
	binary.LittleEndian.PutUint64(s[:], (whole|zeros)^minus)
	s[8] = '.'
	binary.LittleEndian.PutUint64(s[9:], fraction|zeros)
	places := (bits.Len64(fraction) + 7) / 8
	return s[start : 8+min(places, 1)+places]
}

// digitsOf returns the eight digits of a number below wordLimit, the first in the lowest byte.
// Each step divides all parts of the word at once: by 10,000, by 100 and by 10.
func digitsOf(n uint64) uint64 {
	fours := n/10_000 | n%10_000<<32
	hundreds := fours * 10486 >> 20 & 0x0000007f_0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (twos-10*tens)<<8
}

// firstDigit returns the place of the first digit of a word that is no leading zero.
func firstDigit(digits uint64) int { return bits.TrailingZeros64(digits|1<<56) / 8 }
