package xpath

import (
	"math"
	"strings"
	"unicode/utf8"
)

// textPool holds the strings that queries compute. It fills one chunk after
// another and reuses none, so a string lasts as long as anything refers to it,
// and those of a long search do not pile up. One string is written at a time.
type textPool struct {
	strings.Builder
	start int // of the latest string
}

func (p *textPool) begin() {
	const chunkSize = 16 << 10
	if p.Cap() == 0 || p.Len() > chunkSize-chunkSize/16 {
		p.Reset()
		p.Grow(chunkSize)
	}
	p.start = p.Len()
}

func (p *textPool) finish() string { return p.String()[p.start:] }

func (p *textPool) join(parts []string) string {
	p.begin()
	for _, part := range parts {
		p.WriteString(part)
	}
	return p.finish()
}

// extend returns text and more as one. It does not copy text again if that is the latest string.
func (p *textPool) extend(text, more string) string {
	if text != p.finish() {
		p.begin()
		p.WriteString(text)
	}
	p.WriteString(more)
	return p.finish()
}

func (p *textPool) number(n float64) string {
	var digits [32]byte
	p.begin()
	p.Write(appendNumber(digits[:0], n))
	return p.finish()
}

func (p *textPool) normalizeSpace(text string) string {
	p.begin()
	for word := range strings.FieldsFuncSeq(text, isSpace) {
		if p.Len() > p.start {
			p.WriteByte(' ')
		}
		p.WriteString(word)
	}
	return p.finish()
}

// translate replaces each character that is in from by the one at its place in to, or by none.
func (p *textPool) translate(text, from, to string) string {
	p.begin()
	for _, r := range text {
		if at := strings.IndexRune(from, r); at < 0 {
			p.WriteRune(r)
		} else {
			p.WriteString(substring(to, characterCount(from[:at])+1, 1))
		}
	}
	return p.finish()
}

// substring returns length characters from position start, which counts from 1.
func substring(text string, start, length float64) string {
	first := round(start)
	return between(text, first, first+round(length))
}

// between returns the characters at the positions from first up to end. Either may be infinite or NaN.
func between(text string, first, end float64) string {
	if math.IsNaN(first) || math.IsNaN(end) {
		return ""
	}
	first = max(first, 1)
	text = text[offsetAfter(text, first-1):]
	return text[:offsetAfter(text, end-first)]
}

// offsetAfter returns the offset of what follows that many characters.
func offsetAfter(text string, count float64) int {
	for offset := range text {
		if count < 1 {
			return offset
		}
		count--
	}
	return len(text)
}

func characterCount(text string) float64 { return float64(utf8.RuneCountInString(text)) }

func trimSpace(text string) string {
	for text != "" && isSpace(rune(text[0])) {
		text = text[1:]
	}
	for text != "" && isSpace(rune(text[len(text)-1])) {
		text = text[:len(text)-1]
	}
	return text
}

func substringBefore(text, mark string) string {
	if before, _, found := strings.Cut(text, mark); found {
		return before
	}
	return ""
}

func substringAfter(text, mark string) string {
	_, after, _ := strings.Cut(text, mark)
	return after
}

// isLanguage reports whether the value of xml:lang is the language or a variant of it.
func isLanguage(declared, language string) bool {
	if len(declared) > len(language) && declared[len(language)] == '-' {
		declared = declared[:len(language)]
	}
	return strings.EqualFold(declared, language)
}
