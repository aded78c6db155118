package value

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// FromJSON returns the value that text spells. The text must be valid JSON.
func FromJSON(text string) Value {
	v, _ := nextJSON(text, skipSpace(text, 0), Spaced|Untidy)
	return v
}

// CutJSON returns the first of the valid JSON values in text, and the text from the next one on.
func CutJSON(text string) (first Value, rest string) {
	first, end := nextJSON(text, skipSpace(text, 0), Spaced|Untidy)
	return first, text[skipSpace(text, end):]
}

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

func skipSpace(text string, i int) int {
	for uint(i) < uint(len(text)) && text[i] <= ' ' {
		i++
	}
	return i
}

// split returns the members of a list or object that is JSON text.
func (a *Arena) split(v Value) Value {
	text, inherited := v.text, v.flags&(Spaced|Untidy)
	mark := a.Mark()
	if len(text) > 64*slabSize {
		a.reserve(countMembers(text))
	}
	for i := skipSpace(text, 1); i < len(text)-1; {
		var key string
		if v.kind == Object {
			end, flags := stringEnd(text, i+1)
			key = text[i+1 : end]
			if flags&Escaped != 0 {
				key = a.Text(Value{kind: String, text: key, flags: flags})
			}
			i = skipSpace(text, skipSpace(text, end+1)+1)
		}
		var member Value
		member, i = nextJSON(text, i, inherited)
		a.Push(key, member)
		i = skipSpace(text, skipSpace(text, i)+1)
	}
	switch {
	case v.kind == List:
		return a.List(mark)
	case v.flags&Untidy != 0:
		return a.UniqueObject(mark)
	}
	return a.Object(mark)
}

// countMembers returns how many members the valid list or object in text has.
func countMembers(text string) int {
	count := 0
	for i := skipSpace(text, 1); i < len(text)-1; i = skipSpace(text, i+1) {
		_, i = nextJSON(text, i, 0)
		i = skipSpace(text, i)
		if text[i] != ':' {
			count++
		}
	}
	return count
}

// nextJSON returns the valid JSON value at text[i:] and where it ends.
func nextJSON(text string, i int, layout Flags) (Value, int) {
	switch text[i] {
	case '"':
		end, flags := stringEnd(text, i+1)
		return Value{kind: String, text: text[i+1 : end], flags: flags}, end + 1
	case '{':
		end := compositeEnd(text, i)
		return Value{kind: Object, text: text[i:end], flags: layout}, end
	case '[':
		end := compositeEnd(text, i)
		return Value{kind: List, text: text[i:end], flags: layout}, end
	case 't':
		return NewBool(true), i + len("true")
	case 'f':
		return NewBool(false), i + len("false")
	case 'n':
		return NewNull(), i + len("null")
	}
	end, _ := ScanNumber(text, i)
	return NewNumber(text[i:end]), end
}

// stringEnd returns the offset of the quote that closes the string whose text starts at i.
func stringEnd(text string, i int) (int, Flags) {
	flags := JSONSafe
	for {
		i = nextJSONSpecial(text, i)
		if text[i] == '"' {
			return i, flags
		}
		flags |= Escaped
		i += 2
	}
}

func compositeEnd(text string, i int) int {
	for depth := 0; ; i++ {
		switch text[i] {
		case '"':
			i, _ = stringEnd(text, i+1)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
}

// nextJSONSpecial returns the offset of the first quote, backslash or control
// character from i on, or len(text).
func nextJSONSpecial(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		w := bytescan.Word(text, i)
		found := bytescan.Below(w, ' ') | bytescan.Equal(w, '"') | bytescan.Equal(w, '\\')
		if found != 0 {
			return i + bytescan.First(found)
		}
	}
	if len(text) >= 8 && i < len(text) { // the last word, without the bytes that have been seen
		w := bytescan.Word(text, len(text)-8)
		found := bytescan.Below(w, ' ') | bytescan.Equal(w, '"') | bytescan.Equal(w, '\\')
		found >>= 8 * uint(i+8-len(text))
		return min(i+bytescan.First(found), len(text))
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
