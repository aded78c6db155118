package cef

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// How many parts a header has.
const (
	partsOfCEF  = severity - prefix
	partsOfLEEF = id - prefix
)

var errNoHeader = errors.New("the line has neither CEF: nor LEEF: with a version")

// header is the parts of a line, as they are written:
//
//	prefix CEF:version|vendor|product|productVersion|id|name|severity|extension
//	prefix LEEF:version|vendor|product|productVersion|id|delimiter|extension
type header struct {
	prefix     string
	isLEEF     bool
	parts      [partsOfCEF]string
	hasEscapes bool   // some part may have
	delimiter  string // only LEEF 2 has one, and need not
	extension  string
}

func (h *header) parse(line string) error {
	text, found := h.parsePrefix(line)
	if !found {
		return errNoHeader
	}
	parts := h.parts[:]
	if h.isLEEF {
		parts = parts[:partsOfLEEF]
	}
	rest := text
	for i := range parts {
		end := linewise.IndexUnescaped(rest, '|')
		// Some devices leave out the last bar if no extension follows.
		isLast := i == len(parts)-1 && rest != "" && !strings.Contains(rest, "=")
		switch {
		case end >= 0:
			parts[i], rest = rest[:end], rest[end+1:]
		case isLast:
			parts[i], rest = rest, ""
		default:
			return fmt.Errorf("the header has %d of its %d parts, each of which ends in |", i, len(parts))
		}
	}
	h.hasEscapes = strings.IndexByte(text[:len(text)-len(rest)], '\\') >= 0
	h.extension = rest
	if h.isLEEF && !strings.HasPrefix(parts[0], "1") {
		h.parseDelimiter()
	}
	return nil
}

// parsePrefix returns the line from the version on.
func (h *header) parsePrefix(line string) (rest string, found bool) {
	const ending = "EF:"
	for end := 0; ; {
		ahead := strings.Index(line[end:], ending)
		if ahead < 0 {
			return "", false
		}
		end += ahead + len(ending)
		before, isCEF := strings.CutSuffix(line[:end], "CEF:")
		before, h.isLEEF = strings.CutSuffix(before, "LEEF:")
		rest = strings.TrimPrefix(line[end:], " ")
		if (isCEF || h.isLEEF) && beginsWithVersion(rest) {
			before = strings.TrimSuffix(before, linewise.ByteOrderMark)
			h.prefix = strings.TrimSpace(before)
			return rest, true
		}
	}
}

func beginsWithVersion(text string) bool {
	end := linewise.CountDigits(text)
	if end > 0 && bytescan.At(text, end) == '.' {
		end += 1 + linewise.CountDigits(text[end+1:])
	}
	return end > 0 && bytescan.At(text, end) == '|'
}

// parseDelimiter takes the sixth part of LEEF 2 off the extension, if it is there: nothing, a character, or its code.
func (h *header) parseDelimiter() {
	if rest, isBar := strings.CutPrefix(h.extension, "||"); isBar {
		h.delimiter, h.extension = "|", rest
		return
	}
	part, rest, found := strings.Cut(h.extension, "|")
	if !found || strings.Contains(part, "=") {
		return
	}
	if utf8.RuneCountInString(part) <= 1 {
		h.delimiter, h.extension = part, rest
	} else if delimiter := decodeDelimiter(part); delimiter != "" {
		h.delimiter, h.extension = delimiter, rest
	}
}

// decodeDelimiter returns the character that a code such as x5E or 0x09 stands for, or "".
func decodeDelimiter(code string) string {
	if code == `\t` {
		return "\t"
	}
	digits, isHex := strings.CutPrefix(strings.TrimLeft(code, `0\`), "x")
	number, err := strconv.ParseUint(digits, 16, 16)
	switch {
	case !isHex || err != nil:
		return ""
	case number < utf8.RuneSelf:
		return string([]byte{byte(number)}) // which, unlike a rune, takes no memory
	}
	return string(rune(number))
}
