package xml

import "unicode/utf8"

// Bit masks of the ASCII characters from 0 to 63 and from 64 to 127 that XML 1.0 allows in names.
const (
	lowNameStart uint64 = 1 << ':'
	lowName             = lowNameStart | 1<<'-' | 1<<'.' | (1<<10-1)<<'0'
	highName     uint64 = (1<<26-1)<<('A'-64) | (1<<26-1)<<('a'-64) | 1<<('_'-64)
)

func isASCIIName(c byte) bool { return (lowName>>c|highName>>(c-64))&1 != 0 }

func isNameStart(r rune) bool {
	if r < utf8.RuneSelf {
		return (lowNameStart>>byte(r)|highName>>(byte(r)-64))&1 != 0
	}
	for _, letters := range [...]struct{ first, last rune }{
		{0xC0, 0xD6}, {0xD8, 0xF6}, {0xF8, 0x2FF}, {0x370, 0x37D}, {0x37F, 0x1FFF}, {0x200C, 0x200D},
		{0x2070, 0x218F}, {0x2C00, 0x2FEF}, {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF},
	} {
		if r <= letters.last {
			return r >= letters.first
		}
	}
	return false
}

func isNameChar(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIIName(byte(r))
	}
	return isNameStart(r) || r == 0xB7 || r >= 0x300 && r <= 0x36F || r == 0x203F || r == 0x2040
}

// isChar reports whether XML 1.0 can hold r at all.
func isChar(r rune) bool {
	if r < ' ' {
		return r == '\t' || r == '\n' || r == '\r'
	}
	return utf8.ValidRune(r) && r != 0xFFFE && r != 0xFFFF
}

// nameEnd returns where the name at text[i:] ends, which is i if there is none.
// Bytes that are not UTF-8 pass, to be reported as a fault of the encoding.
func nameEnd(text string, i int) int {
	start := i
	for uint(i) < uint(len(text)) {
		if c := text[i]; c < utf8.RuneSelf {
			if !isASCIIName(c) || i == start && !isNameStart(rune(c)) {
				break
			}
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if !isNameChar(r) || i == start && !isNameStart(r) {
			break
		}
		i += size
	}
	return i
}
