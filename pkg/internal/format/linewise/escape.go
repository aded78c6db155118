package linewise

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Escapes is how a format spells the characters that it cannot have as they are.
type Escapes struct {
	// Mark begins every escape.
	Mark byte
	// Codes are the characters that may follow it, and Meanings what each stands for.
	Codes, Meanings string
	// Hex, if set, is what stands before the two hexadecimal digits of a byte, with the Mark.
	Hex string
	// Essential are the codes that stand for themselves and that no writer can do without. If a text has a Mark
	// that begins no escape, as C:\data\new has, its writer is taken to know no others.
	Essential string
}

// Undo returns what text stands for, or text itself if that would not be UTF-8.
func (e *Escapes) Undo(arena *value.Arena, text string) string {
	if strings.IndexByte(text, e.Mark) < 0 {
		return text
	}
	out, allKnown := e.append(arena.Buffer(), text)
	if !allKnown {
		essential := Escapes{Mark: e.Mark, Codes: e.Essential, Meanings: e.Essential}
		out, _ = essential.append(out[:0], text)
	}
	if undone := arena.Keep(out); utf8.ValidString(undone) {
		return undone
	}
	return text
}

// append appends text with its escapes undone, and reports whether every Mark began one.
func (e *Escapes) append(dst []byte, text string) (_ []byte, allKnown bool) {
	allKnown = true
	for {
		at := strings.IndexByte(text, e.Mark)
		if at < 0 {
			return append(dst, text...), allKnown
		}
		meaning, length := e.first(text[at:])
		dst = append(dst, text[:at]...)
		dst = append(dst, meaning)
		allKnown = allKnown && length > 1
		text = text[at+length:]
	}
}

// first reads the escape that text begins with. A Mark that begins none stands for itself.
func (e *Escapes) first(text string) (meaning byte, length int) {
	if len(text) < 2 {
		return e.Mark, 1
	}
	if code := strings.IndexByte(e.Codes, text[1]); code >= 0 {
		return e.Meanings[code], 2
	}
	length = len(e.Hex) + 2
	if e.Hex == "" || len(text) < length || !strings.HasPrefix(text, e.Hex) {
		return e.Mark, 1
	}
	code, err := strconv.ParseUint(text[len(e.Hex):length], 16, 8)
	if err != nil {
		return e.Mark, 1
	}
	return byte(code), length
}

// IndexUnescaped returns the offset of the first c in text that no backslash escapes, or -1.
func IndexUnescaped(text string, c byte) int {
	for from := 0; ; {
		ahead := strings.IndexByte(text[from:], c)
		if ahead < 0 {
			return -1
		}
		at := from + ahead
		plain := at
		for plain > from && text[plain-1] == '\\' {
			plain--
		}
		if (at-plain)%2 == 0 {
			return at
		}
		from = at + 1
	}
}
