package json

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// wordEnd returns where the true, false or null at an offset ends, or 0 if there is none.
func wordEnd(w *bytescan.Window, at int) int {
	const (
		wordTrue  = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
		wordNull  = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24
		wordFalse = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
	)
	word := w.Word(at)
	switch {
	case uint32(word) == wordNull, uint32(word) == wordTrue:
		return at + len("true")
	case word<<24 == wordFalse<<24:
		return at + len("false")
	}
	return 0
}

// wordValue returns the value of the valid word that begins with c.
func wordValue(c byte) value.Value {
	if c == 'n' {
		return value.NewNull()
	}
	return value.NewBool(c == 't')
}

// numberOrWord reads any of those, a byte at a time, and knows what is wrong with a bad one.
func (p *Parser) numberOrWord(i int) int {
	switch bytescan.At(p.text, i) {
	case 't':
		return p.word(i, "true")
	case 'f':
		return p.word(i, "false")
	case 'n':
		return p.word(i, "null")
	}
	end, ok := value.ScanNumber(p.text, i)
	switch {
	case ok:
		return end
	case end == i:
		return p.fail(i, "a value")
	}
	return p.fail(end, "a digit")
}

func (p *Parser) word(i int, word string) int {
	if strings.HasPrefix(p.text[i:], word) {
		return i + len(word)
	}
	for n := 0; bytescan.At(p.text, i) == word[n]; n++ {
		i++
	}
	return p.fail(i, word+" or text in quotes")
}

// stringFrom reads the rest of a string, up to and with its closing quote.
func (p *Parser) stringFrom(i int) int {
	for text := p.text; ; {
		i = p.index.Stops.Next(i)
		switch bytescan.At(text, i) {
		case '"':
			return i + 1
		case '\\':
		default:
			return p.fail(i, "a closing quote")
		}
		switch bytescan.At(text, i+1) {
		case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
			i += 2
		case 'u':
			for digit := i + 2; digit < i+6; digit++ {
				if !isHexDigit(bytescan.At(text, digit)) {
					return p.fail(digit, "a hexadecimal digit")
				}
			}
			i += 6
		default:
			return p.fail(i+1, "an escape after the backslash")
		}
	}
}
