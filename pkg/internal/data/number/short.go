package number

import (
	"encoding/binary"

	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// longestShort is the length of the longest number that [ShortIn] takes.
const longestShort = 16

// ShortIn reports whether text is a usual JSON number that the block has: one with no exponent, of up to
// 16 bytes, and with its point in the first eight. It returns the offset of that, or else the length.
// It looks at a word at a time, which takes half as long as a byte at a time.
func ShortIn(block *bytescan.Block, text string) (point int, ok bool) {
	length := len(text)
	if uint(length-1) >= longestShort || !block.Has(text) {
		return 0, false
	}
	bytes := bytescan.Words(text)
	inText := &firstBytes[length-1]
	others := nonDigits(binary.LittleEndian.Uint64(bytes[:])) & inText[0]
	if nonDigits(binary.LittleEndian.Uint64(bytes[8:]))&inText[1] != 0 {
		return 0, false
	}
	sign := 0
	if bytes[0] == '-' {
		sign = 1
	}
	others &^= uint64(sign) << 7
	point = length
	if others != 0 {
		point = bytescan.First(others)
		if others&(others-1) != 0 || bytes[point&7] != '.' || point == length-1 {
			return 0, false
		}
	}
	return point, point > sign && (bytes[sign] != '0' || point == sign+1)
}

const topBits = 0x80808080_80808080

// firstBytes has, for each length from one on, the top bits of so many bytes of two words.
var firstBytes = func() (masks [longestShort][2]uint64) {
	for i := range masks {
		masks[i][0] = topBits & bytescan.LowBytes(min(i+1, 8))
		masks[i][1] = topBits & bytescan.LowBytes(max(i+1-8, 0))
	}
	return masks
}()

// nonDigits sets the top bit of each byte that is no digit. After one that is not ASCII it may set that of any.
func nonDigits(word uint64) uint64 {
	word ^= zeros
	return word + 0x76767676_76767676 | word
}

// IsUsualDouble reports whether a number that [ShortIn] has taken is just what [AppendFloat] makes of it for 64 bits.
func IsUsualDouble(text string, point int) bool {
	const longest = 15
	if point >= len(text) || len(text) > longest {
		return false
	}
	fraction := text[point+1:]
	isPadded := len(fraction) > 1 && fraction[len(fraction)-1] == '0'
	mayNeedExponent := len(fraction) > 3 && fraction[:3] == "000"
	return !isPadded && !mayNeedExponent
}

// UnscaledIn is [Unscaled] for a text that may be part of a block. A number of up to eight digits then takes no
// branch on its length, which is hard to predict.
func UnscaledIn(block *bytescan.Block, text string) (units int64, places int, ok bool) {
	const (
		mostDigits = 8
		digitBits  = 0x10101010_10101010 // which no other byte of a JSON number has
	)
	if len(text) > len("-.")+mostDigits || !block.Has(text) {
		return Unscaled(text)
	}
	bytes := bytescan.Words(text)
	sign := 0
	if bytes[0] == '-' {
		sign = 1
	}
	count := len(text) - sign
	word := binary.LittleEndian.Uint64(bytes[sign:])
	others := ^word & digitBits
	if point := bytescan.First(others); point < count {
		if bytes[(sign+point)&15] != '.' {
			return Unscaled(text)
		}
		count--
		places = count - point
		fromPoint := others>>4 | -(others >> 4)
		word = word&^fromPoint | binary.LittleEndian.Uint64(bytes[sign+1:])&fromPoint
	}
	unused := uint(mostDigits-count) * 8 & 63
	if hasExponent := (^word&digitBits)<<unused != 0; hasExponent || count > mostDigits {
		return Unscaled(text)
	}
	return int64(valueOfDigits(word<<unused)) * int64(1-2*sign), places, true
}

// valueOfDigits returns the number that a word of digits spells. It joins neighbours, then pairs, then fours.
func valueOfDigits(word uint64) uint64 {
	word = word & 0x0f0f0f0f_0f0f0f0f * (10<<8 + 1) >> 8
	word = word & 0x00ff00ff_00ff00ff * (100<<16 + 1) >> 16
	return word & 0x0000ffff_0000ffff * (10000<<32 + 1) >> 32
}
