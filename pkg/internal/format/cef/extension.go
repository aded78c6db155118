package cef

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

var errNoKey = errors.New("what follows the header does not begin with a key and =")

// blank is the delimiter of CEF. It may stand in a value too, which only a key ends.
const blank = " "

func (p *parser) parseExtension(h *header) error {
	delimiter := blank
	escapes := linewise.Escapes{Mark: '\\', Codes: `=\|nr`, Meanings: "=\\|\n\r", Essential: "="}
	if h.isLEEF {
		delimiter = h.delimiterOfLEEF()
		escapes = escapesOfLEEF(delimiter)
	}
	text := strings.TrimLeft(strings.TrimLeft(h.extension, " \t"), delimiter)
	text = trimEnd(text, delimiter)
	p.row[ext] = value.NewNull()
	if text == "" {
		return nil
	}
	sign := strings.IndexByte(text, '=')
	if sign < 0 || keyStart(text[:sign], delimiter) != 0 {
		return errNoKey
	}
	mark := p.arena.Mark()
	for sign >= 0 {
		key := text[:sign]
		var written string
		written, text, sign = cutValue(text[sign+1:], delimiter)
		if p.only == nil || p.only.Child(key) != nil {
			p.arena.Push(key, value.NewString(escapes.Undo(p.arena, written)))
		}
	}
	p.row[ext] = linewise.Object(p.arena, mark)
	return nil
}

// escapesOfLEEF leaves alone the backslashes of paths and accounts, since LEEF itself has no escapes.
func escapesOfLEEF(delimiter string) linewise.Escapes {
	codes := "="
	switch delimiter {
	case "|":
		codes = "=|"
	case "^":
		codes = "=^"
	}
	return linewise.Escapes{Mark: '\\', Codes: codes, Meanings: codes, Essential: codes}
}

// delimiterOfLEEF returns the one that is stated, or a tab as is the rule, or else what stands before a second key.
func (h *header) delimiterOfLEEF() string {
	if h.delimiter != "" {
		return h.delimiter
	}
	_, afterKey, _ := strings.Cut(h.extension, "=")
	if strings.IndexByte(afterKey, '\t') >= 0 {
		return "\t"
	}
	for _, delimiter := range [...]string{"|", "^", blank} {
		if _, _, sign := cutValue(afterKey, delimiter); sign >= 0 {
			return delimiter
		}
	}
	return "\t"
}

// trimEnd takes off the blanks or the delimiter after the last value.
func trimEnd(text, delimiter string) string {
	if delimiter == blank {
		return strings.TrimRight(text, " \t")
	}
	if rest, ends := strings.CutSuffix(text, delimiter); ends && !isEscaped(rest, delimiter) {
		return rest
	}
	return text
}

// cutValue returns the value that text begins with, the text from the next key on, and
// the offset in that of the key's sign. The offset is -1 after the last value.
func cutValue(text, delimiter string) (written, rest string, sign int) {
	for from := 0; ; from = sign + 1 {
		ahead := strings.IndexByte(text[from:], '=')
		if ahead < 0 {
			return text, "", -1
		}
		sign = from + ahead
		if start := keyStart(text[from:sign], delimiter); start > 0 {
			start += from
			return text[:start-len(delimiter)], text[start:], sign - start
		}
	}
}

// keyStart returns the offset of the key that text ends in, which a delimiter or nothing stands before, or else -1.
func keyStart(text, delimiter string) int {
	start := len(text)
	if delimiter == blank {
		for start > 0 && isKeyChar(text[start-1]) {
			start--
		}
		if start == len(text) || start > 0 && text[start-1] > ' ' {
			return -1
		}
		return start
	}
	at := strings.LastIndex(text, delimiter)
	if at >= 0 {
		start = at + len(delimiter)
	} else {
		start = 0
	}
	isKey := start < len(text) && !strings.HasSuffix(text, `\`)
	if !isKey || at >= 0 && isEscaped(text[:at], delimiter) {
		return -1
	}
	return start
}

// isEscaped reports whether a delimiter of LEEF that follows text is a part of a value.
func isEscaped(text, delimiter string) bool {
	return bytescan.At(text, len(text)-1) == '\\' && (delimiter == "|" || delimiter == "^")
}

// isKeyChar takes more than the letters and digits that CEF allows, for keys such as ad.user-name[0].
func isKeyChar(c byte) bool {
	if linewise.IsLetter(c) || linewise.IsDigit(c) {
		return true
	}
	switch c {
	case '_', '.', '-', '[', ']':
		return true
	}
	return c >= 0x80
}
