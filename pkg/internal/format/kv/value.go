package kv

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

var errOpenQuote = errors.New("a quote is not closed")

// value reads the value at i, and returns where it ends.
func (p *parser) value(line string, i int) (value.Value, int, error) {
	if first := bytescan.At(line, i); isQuote(first) {
		if p.noEscapes && first == '"' {
			return p.literal(line, i)
		}
		end := closingQuote(line, i)
		switch {
		case end >= 0 && p.endsAt(line, end+1):
			return value.NewString(p.unescape(line[i+1:end], first)), end + 1, nil
		case first == '\'': // an apostrophe
		case end < 0:
			return value.Value{}, 0, errOpenQuote
		default:
			return value.Value{}, 0, errors.New("text follows the closing quote")
		}
	}
	text := p.untilEnd(line[i:])
	return p.bare(text), i + len(text), nil
}

// endsAt reports whether a value in quotes can end at i: at once, or after blanks.
func (s spelling) endsAt(line string, i int) bool {
	if i == len(line) || s.endsValue(line[i]) {
		return true
	}
	i = skipBlanks(line, i)
	return i == len(line) || s.endsValue(line[i])
}

// literal is value for one in double quotes, where there are no escapes.
func (p *parser) literal(line string, i int) (value.Value, int, error) {
	end := p.literalEnd(line, i)
	if end < 0 {
		return value.Value{}, 0, errOpenQuote
	}
	return value.NewString(line[i+1 : end]), end + 1, nil
}

// literalEnd returns the offset of the quote that closes the one at i where there are no escapes, or -1.
func (p *parser) literalEnd(text string, i int) int {
	line := text[i+1:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	end := len(strings.TrimRight(line, " \t"+string(p.delimiter))) - 1
	if end < 0 || line[end] != '"' { // another pair follows
		end = strings.Index(line, `"`+string(p.delimiter))
		if end < 0 {
			return -1
		}
	}
	return i + 1 + end
}

// bare returns the value that text without quotes stands for.
func (p *parser) bare(text string) value.Value {
	if text == "null" {
		return value.NewNull()
	}
	if p.infer != 0 {
		if v := value.Infer(text, p.infer); v.Kind() != value.String {
			return v
		}
		if last := len(text) - 1; p.assign == ':' && last > 0 && value.IsNumber(text[:last]) {
			switch number := value.NewNumber(text[:last]); text[last] {
			case 'f':
				return number.With(value.Float)
			case 'd':
				return number
			case 'L':
				return number.With(value.Long)
			}
		}
	}
	return value.New(value.String, text, value.Suffixed)
}
