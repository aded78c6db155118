package kv

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// unescape decodes the inside of quotes. A backslash that begins no escape shows that whoever wrote the text escapes
// only quotes, so that all of "C:\data\new" stays.
func (p *parser) unescape(text string, quote byte) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	buf, halves, ok := appendUnescaped(p.arena.Buffer(), text)
	decoded := p.arena.Keep(buf)
	if !ok || !utf8.ValidString(decoded) {
		return strings.ReplaceAll(text, `\`+string(quote), string(quote))
	}
	p.arena.Changes[value.HalfSurrogate] += halves
	return decoded
}

// appendUnescaped decodes the escapes of Go and of JSON, and counts the halves of surrogate pairs that it replaces.
func appendUnescaped(dst []byte, text string) (_ []byte, halves int64, ok bool) {
	for i := strings.IndexByte(text, '\\'); i >= 0; i = strings.IndexByte(text, '\\') {
		dst = append(dst, text[:i]...)
		text = text[i:]
		if r, length := surrogateAt(text); length > 0 {
			if r == utf8.RuneError {
				halves++
			}
			dst = utf8.AppendRune(dst, r)
			text = text[length:]
			continue
		}
		if len(text) > 1 && isQuote(text[1]) {
			dst = append(dst, text[1])
			text = text[2:]
			continue
		}
		r, isCharacter, rest, err := strconv.UnquoteChar(text, 0)
		switch {
		case err != nil:
			return dst, 0, false
		case isCharacter:
			dst = utf8.AppendRune(dst, r)
		default:
			dst = append(dst, byte(r))
		}
		text = rest
	}
	return append(dst, text...), halves, true
}

// surrogateAt returns the character of the surrogate pair that text begins with, or U+FFFD for half of one, and the
// length of the escapes. That is 0 if there is neither.
func surrogateAt(text string) (rune, int) {
	high := unitAt(text)
	if !utf16.IsSurrogate(high) {
		return 0, 0
	}
	r := utf16.DecodeRune(high, unitAt(text[unitLength:]))
	if r == utf8.RuneError {
		return r, unitLength
	}
	return r, 2 * unitLength
}

const unitLength = len(`\u0000`)

// unitAt returns the UTF-16 unit of the escape that text begins with, or 0.
func unitAt(text string) rune {
	if len(text) < unitLength || !strings.HasPrefix(text, `\u`) {
		return 0
	}
	unit, _ := strconv.ParseUint(text[2:unitLength], 16, 16)
	return rune(unit)
}
