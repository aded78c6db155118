package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// quoted reads a string. A backslash that begins no escape stays, so that
// regular expressions need no doubling.
func (p *parser) quoted(start int) (string, int) {
	var text []byte
	for i := start + 1; i < len(p.text); {
		if p.text[i] == p.text[start] {
			return string(text), i + 1
		}
		if r, length := escape(p.text[i:]); length > 0 {
			text = utf8.AppendRune(text, r)
			i += length
		} else {
			text = append(text, p.text[i])
			i++
		}
	}
	p.failAt(start, "this quote is not closed")
	return "", len(p.text)
}

// escape returns the character and the length of the escape that text begins with, if any.
func escape(text string) (rune, int) {
	const written, meant = `\'"nrt`, "\\'\"\n\r\t"
	if len(text) < 2 || text[0] != '\\' {
		return 0, 0
	}
	if n := strings.IndexByte(written, text[1]); n >= 0 {
		return rune(meant[n]), 2
	}
	return unicodeEscape(text)
}

// unicodeEscape reads \uXXXX, or two that make a surrogate pair.
func unicodeEscape(text string) (rune, int) {
	const length = len(`\u0000`)
	if len(text) < length || !strings.HasPrefix(text, `\u`) {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[2:length], 16, 16)
	if err != nil {
		return 0, 0
	}
	if r := rune(code); utf16.IsSurrogate(r) && r < 0xDC00 {
		if low, more := unicodeEscape(text[length:min(len(text), 2*length)]); more > 0 {
			return utf16.DecodeRune(r, low), 2 * length
		}
	}
	return rune(code), length
}

// backticked reads a field's name, in which a backtick is doubled.
func (p *parser) backticked(start int) (string, int) {
	for i := start + 1; i < len(p.text); i++ {
		if strings.HasPrefix(p.text[i:], "``") {
			i++
		} else if p.text[i] == '`' {
			return strings.ReplaceAll(p.text[start+1:i], "``", "`"), i + 1
		}
	}
	p.failAt(start, "this backtick is not closed")
	return "", len(p.text)
}
