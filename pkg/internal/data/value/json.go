package value

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// IsNumber reports whether text is exactly a JSON number.
func IsNumber(text string) bool {
	end, ok := ScanNumber(text, 0)
	return ok && end == len(text)
}

// ScanNumber reads the JSON number at text[i:] and returns where it ends or,
// if it is none, where it goes wrong.
func ScanNumber(text string, i int) (end int, ok bool) {
	if uint(i) < uint(len(text)) && text[i] == '-' {
		i++
	}
	end = skipDigits(text, i)
	if end == i {
		return i, false
	}
	if text[i] == '0' {
		end = i + 1
	}
	if uint(end) < uint(len(text)) && text[end] == '.' {
		i = end + 1
		end = skipDigits(text, i)
		if end == i {
			return i, false
		}
	}
	if uint(end) < uint(len(text)) && text[end]|0x20 == 'e' {
		return scanExponent(text, end+1)
	}
	return end, true
}

func scanExponent(text string, i int) (end int, ok bool) {
	if i < len(text) && (text[i] == '+' || text[i] == '-') {
		i++
	}
	end = skipDigits(text, i)
	return end, end > i
}

func skipDigits(text string, i int) int {
	for uint(i) < uint(len(text)) && text[i]-'0' <= 9 {
		i++
	}
	return i
}

// jsonSpecials finds the quotes, backslashes and control characters of a word. Only the first is sure to be one.
func jsonSpecials(w uint64) uint64 {
	const ones, tops = 0x01010101_01010101, 0x80808080_80808080
	const flip = ones * 2 // which puts the quote next above the control characters
	return ((w ^ flip - ones*'!') | (w ^ ones*'\\' - ones)) &^ w & tops
}

// nextJSONSpecial returns the offset of the first quote, backslash or control
// character, or len(text).
func nextJSONSpecial(text string) int {
	i := 0
	for ; i+8 <= len(text); i += 8 {
		if found := jsonSpecials(bytescan.Word(text, i)); found != 0 {
			return i + bytescan.First(found)
		}
	}
	if len(text) >= 8 && i < len(text) { // the last word, some of which has been seen
		return len(text) - 8 + bytescan.First(jsonSpecials(bytescan.Word(text, len(text)-8)))
	}
	for ; uint(i) < uint(len(text)); i++ {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			return i
		}
	}
	return len(text)
}

// appendUnescaped decodes the inside of a valid JSON string.
func (a *Arena) appendUnescaped(dst []byte, text string) []byte {
	for {
		i := strings.IndexByte(text, '\\')
		if i < 0 {
			return append(dst, text...)
		}
		dst = append(dst, text[:i]...)
		if text[i+1] != 'u' {
			dst = append(dst, escapedBytes[strings.IndexByte(escapeLetters, text[i+1])])
			text = text[i+2:]
			continue
		}
		r := hexRune(text[i+2:])
		text = text[i+6:]
		if utf16.IsSurrogate(r) {
			var low rune
			if strings.HasPrefix(text, `\u`) {
				low = hexRune(text[2:])
			}
			r = utf16.DecodeRune(r, low)
			if r == utf8.RuneError {
				a.Changes[HalfSurrogate]++
			} else {
				text = text[6:]
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
}

func hexRune(text string) rune {
	n, _ := strconv.ParseUint(text[:4], 16, 16) // the scanner has checked the digits
	return rune(n)
}
