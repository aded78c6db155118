package xlsx

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// plainCells reads the cells that text begins with as long as they are spelt as
// most programs do, and returns their length. It only saves parseCell the work.
func (p *parser) plainCells(text string) int {
	done := 0
	for {
		var s spelling
		tag := s.plainTag(text[done:])
		if tag == 0 {
			return done
		}
		content := s.plainContent(text[done+tag:])
		if content == 0 {
			return done
		}
		p.add(&s)
		done += tag + content
	}
}

// plainTag reads a start tag up to its end, and returns 0 if it is not a usual one.
func (s *spelling) plainTag(text string) int {
	rest, ok := strings.CutPrefix(text, `<c r="`)
	if !ok {
		return 0
	}
	var length int
	s.column, length = leadingColumn(rest)
	_, digits := leadingNumber(rest[length:])
	if length == 0 {
		return 0
	}
	rest = rest[length+digits:]
	if style, ok := strings.CutPrefix(rest, `" s="`); ok {
		s.style, digits = leadingNumber(style)
		rest = style[digits:]
	}
	if kind, ok := strings.CutPrefix(rest, `" t="`); ok {
		length = 0
		for (bytescan.At(kind, length)|0x20)-'a' < 26 {
			length++
		}
		s.kind, rest = kind[:length], kind[length:]
	}
	if bytescan.At(rest, 0) != '"' {
		return 0
	}
	return len(text) - len(rest) + 1
}

// plainContent reads the rest of the cell, and returns 0 if that is more than a value.
func (s *spelling) plainContent(text string) (length int) {
	switch {
	case strings.HasPrefix(text, "/>"):
		return len("/>")
	case s.kind == "inlineStr":
		s.text, length = cutPlain(text, "><is><t>", "</t></is></c>")
		s.text = unescape(s.text)
		s.hasText = true
	default:
		text, length = cutPlain(text, "><v>", "</v></c>")
		s.takeValue(text)
	}
	return length
}
