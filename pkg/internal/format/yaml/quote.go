package yaml

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// appendText appends text on one line, in quotes unless both YAML 1.1 and 1.2 take it for just that text.
func appendText(dst []byte, text string) []byte {
	if canBePlain(text) {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case isPrintable(r):
			dst = utf8.AppendRune(dst, r)
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\r':
			dst = append(dst, `\r`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		default:
			dst = fmt.Appendf(dst, `\u%04X`, r)
		}
	}
	return append(dst, '"')
}

func canBePlain(text string) bool {
	// These are YAML's indicators, and what its numbers, times and special keys begin with.
	const notFirst = "-?:,[]{}#&*!|>'\"%@` " + "0123456789+.~<="
	if text == "" || strings.IndexByte(notFirst, text[0]) >= 0 || isKeyword(text) {
		return false
	}
	previous := rune(0)
	for _, r := range text {
		beginsValue := previous == ':' && r == ' '
		beginsComment := previous == ' ' && r == '#'
		if beginsValue || beginsComment || !isPrintable(r) {
			return false
		}
		previous = r
	}
	return previous != ':' && previous != ' '
}

func isKeyword(text string) bool {
	if len(text) > len("false") {
		return false
	}
	for _, word := range [...]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"} {
		if len(word) == len(text) && strings.EqualFold(word, text) {
			return true
		}
	}
	return false
}

// isPrintable reports whether a character can stand for itself within a line, in any version of YAML.
func isPrintable(r rune) bool {
	switch r {
	case '\u2028', '\u2029', '\ufeff', '\ufffe', '\uffff':
		return false
	}
	return !unicode.IsControl(r)
}

// fitsBlock reports whether text has several lines, which a literal block would keep as they are.
func fitsBlock(text string) bool {
	if !strings.Contains(strings.TrimSuffix(text, "\n"), "\n") {
		return false
	}
	beginsBlank := text[0] == ' ' || text[0] == '\n' // which passes for indentation
	endsBlank := strings.HasSuffix(text, "\n\n") || strings.HasSuffix(text, " ") || strings.Contains(text, " \n")
	needsEscape := func(r rune) bool { return r != '\n' && !isPrintable(r) }
	return !beginsBlank && !endsBlank && !strings.ContainsFunc(text, needsEscape)
}

// isNumberInOldYAML reports whether YAML 1.1 takes a JSON number for one. Its exponent needs a point and a sign.
func isNumberInOldYAML(digits string) bool {
	for i := range len(digits) {
		if digits[i] == 'e' || digits[i] == 'E' {
			isSigned := digits[i+1] == '+' || digits[i+1] == '-'
			return isSigned && strings.Contains(digits, ".")
		}
	}
	return true
}
