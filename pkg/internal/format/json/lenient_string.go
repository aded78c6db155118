package json

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// beginsString reports whether a quote stands at i, or after Python's u or b there.
func (r *repairer) beginsString(i int) bool {
	if c := r.at(i); c == 'u' || c == 'b' {
		i++
	}
	return r.at(i) == '"' || r.at(i) == '\''
}

// quoted writes the string that begins at i.
func (r *repairer) quoted(i int) int {
	opener := r.text[i] // the prefix if there is one, and else the quote
	if opener == 'u' || opener == 'b' {
		i++
	}
	quote := r.text[i]
	r.out = append(r.out, '"')
	for i++; i < len(r.text); i++ {
		switch c := r.text[i]; {
		case c == quote:
			r.out = append(r.out, '"')
			return i + 1
		case c == '\\':
			i = r.escape(i, opener)
			if i == failed {
				return failed
			}
			i--
		case isLineEnd(c):
			return r.fail(i, "a closing quote")
		case c < ' ' || c == '"':
			r.out = value.AppendJSONEscaped(r.out, r.text[i:i+1])
		default:
			r.out = append(r.out, c)
		}
	}
	return r.fail(i, "a closing quote")
}

// escape writes the escape at i, of a string that began with opener.
func (r *repairer) escape(i int, opener byte) int {
	switch letter := r.at(i + 1); letter {
	case 'x':
		return r.bytes(i, opener)
	case 'U':
		return r.character(i)
	case '\'':
		r.out = append(r.out, letter)
	default:
		r.out = append(r.out, '\\', letter)
	}
	return i + len(`\n`)
}

// character reads an escape such as \U0001F600.
func (r *repairer) character(i int) int {
	code, end := r.hex(i+len(`\U`), len("0001F600"))
	if end == failed {
		return failed
	}
	if !utf8.ValidRune(code) {
		return r.fail(i, `a character after \U`)
	}
	r.out = value.AppendJSONEscaped(r.out, string(code))
	return end
}

// bytes reads a run of escapes such as \xC3\xA9, which must be UTF-8 unless Python means characters by them.
func (r *repairer) bytes(i int, opener byte) int {
	var codes []rune
	var decoded []byte
	for strings.HasPrefix(r.text[i:], `\x`) {
		var code rune
		code, i = r.hex(i+len(`\x`), len("C3"))
		if i == failed {
			return failed
		}
		codes = append(codes, code)
		decoded = append(decoded, byte(code))
	}
	if r.at(i) == '\\' && i+1 == len(r.text) { // the run may go on
		return r.fail(i+1, "an escape after the backslash")
	}
	if opener == 'u' || opener == '\'' && !slices.ContainsFunc(codes, isPrintedAsItIs) {
		decoded = []byte(string(codes))
	}
	if !utf8.Valid(decoded) {
		return r.fail(i, `the bytes of \x escapes to be UTF-8`)
	}
	r.out = value.AppendJSONEscaped(r.out, string(decoded))
	return i
}

// isPrintedAsItIs reports whether code is beyond ASCII and Python 3 would not escape it. Every byte that begins a
// character of several in UTF-8 is such a code, so the two meanings of \x never clash.
func isPrintedAsItIs(code rune) bool { return code >= utf8.RuneSelf && strconv.IsPrint(code) }

// hex reads a number of so many hexadecimal digits.
func (r *repairer) hex(i, digits int) (code rune, end int) {
	for end = i; end < i+digits; end++ {
		if !isHexDigit(r.at(end)) {
			return 0, r.fail(end, "a hexadecimal digit")
		}
	}
	number, _ := strconv.ParseUint(r.text[i:end], 16, 32)
	return rune(number), end
}
