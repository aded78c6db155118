package xlsx

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/xml"
)

// A workbook spells a character that XML cannot hold as _xHHHH_, in UTF-16.
const escapeLength = len("_xHHHH_")

// escapeAt returns the unit that text begins with an escape of.
func escapeAt(text string) (unit rune, ok bool) {
	if len(text) < escapeLength || text[:2] != "_x" || text[escapeLength-1] != '_' {
		return 0, false
	}
	code, err := strconv.ParseUint(text[2:escapeLength-1], 16, 16)
	return rune(code), err == nil
}

// unescape returns text with its escapes undone. That of half a character stays.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var plain []byte
	for text != "" {
		r, ok := escapeAt(text)
		length := escapeLength
		if ok && utf16.IsSurrogate(r) {
			low, _ := escapeAt(text[length:])
			r = utf16.DecodeRune(r, low)
			ok = r != utf8.RuneError
			length += escapeLength
		}
		if !ok {
			r, length = utf8.DecodeRuneInString(text)
		}
		plain = utf8.AppendRune(plain, r)
		text = text[length:]
	}
	return value.View(plain)
}

// escape is the reverse of unescape.
func escape(text string) string {
	if !strings.Contains(text, "_x") && !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var escaped []byte
	for i, r := range text {
		if needsEscape(r) || mayBeginEscape(text[i:]) {
			escaped = fmt.Appendf(escaped, "_x%04X_", r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return value.View(escaped)
}

// mayBeginEscape does not ask for the last underscore, which could be the first of the next escape.
func mayBeginEscape(text string) bool {
	if len(text) < escapeLength || text[0] != '_' {
		return false
	}
	_, ok := escapeAt(text[:escapeLength-1] + "_")
	return ok
}

func needsEscape(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

// richText returns the text of the string that the walker has just entered, without its phonetic runs.
func richText(w *xml.Walker) string {
	var text string
	var joined []byte
	for depth := w.Depth(); w.Child(depth); {
		isText := w.Name() == "t" || w.Name() == "r" && w.Find(depth+1, "t")
		if !isText {
			continue
		}
		joined = append(joined, text...)
		text = unescape(w.Text())
	}
	if joined == nil {
		return text
	}
	return value.View(append(joined, text...))
}

// cutPlain returns the text between two pieces of markup that rest begins with, and
// the length of all three. That is 0 if they are not there, or the text has to be decoded.
func cutPlain(rest, opener, closer string) (text string, length int) {
	inner, ok := strings.CutPrefix(rest, opener)
	if !ok {
		return "", 0
	}
	end := xml.PlainLength(inner)
	if !strings.HasPrefix(inner[end:], closer) {
		return "", 0
	}
	return inner[:end], len(opener) + end + len(closer)
}
