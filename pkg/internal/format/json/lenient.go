package json

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// Repair returns the one lenient JSON value in text as strict JSON.
func Repair(text string) (string, error) {
	r := repairer{text: text}
	end := r.value(r.space(0), 0)
	for end != failed {
		if end = r.space(end); end == len(text) {
			return string(r.out), nil
		}
		if text[end] != '}' && text[end] != ']' {
			r.fail(end, "the end of the text")
			break
		}
		end++
	}
	return "", newSyntaxError(text, r.faultAt, r.expected)
}

// repairer rewrites lenient JSON as strict JSON, which a Parser then reads. It
// leaves the checking of escapes to that parser.
type repairer struct {
	text     string
	out      []byte
	faultAt  int
	expected string
}

func (r *repairer) fail(i int, expected string) int {
	r.faultAt, r.expected = min(i, len(r.text)), expected
	return failed
}

// space skips white space and comments. A comment that is cut off runs to the end of the text.
func (r *repairer) space(i int) int {
	for i < len(r.text) {
		rest, length := r.text[i:], 1
		switch {
		case isSpace(rest[0]):
		case strings.HasPrefix(rest, "//") || rest[0] == '#':
			length = strings.IndexAny(rest, "\r\n")
		case strings.HasPrefix(rest, "/*"):
			if length = strings.Index(rest[2:], "*/"); length >= 0 {
				length += len("/**/")
			}
		case rest == "/":
			length = -1
		default:
			return i
		}
		if length < 0 {
			break
		}
		i += length
	}
	return len(r.text)
}

func (r *repairer) value(i, depth int) int {
	switch c := bytescan.At(r.text, i); c {
	case '{', '[':
		if depth >= format.MaxDepth {
			return r.fail(i, tooDeep)
		}
		return r.composite(i, depth+1)
	case '"', '\'':
		return r.quoted(i)
	}
	word, end := r.bare(i, ",}]\r\n")
	switch {
	case end == failed:
	case word == "true" || word == "false" || word == "null" || value.IsNumber(word):
		r.out = append(r.out, word...)
	default:
		r.out = append(value.AppendJSONEscaped(append(r.out, '"'), word), '"')
	}
	return end
}

func (r *repairer) composite(i, depth int) int {
	opener := r.text[i]
	closer := closerOf(opener)
	r.out = append(r.out, opener)
	for first := true; ; first = false {
		if i = r.space(i + 1); bytescan.At(r.text, i) == closer {
			break
		}
		if !first {
			r.out = append(r.out, ',')
		}
		if opener == '{' {
			if i = r.key(i); i == failed {
				return failed
			}
			r.out = append(r.out, ':')
			i = r.space(i)
		}
		if i = r.value(i, depth); i == failed {
			return failed
		}
		if i = r.space(i); bytescan.At(r.text, i) == closer {
			break
		}
		if bytescan.At(r.text, i) != ',' {
			return r.fail(i, `"," or "`+string(closer)+`"`)
		}
	}
	r.out = append(r.out, closer)
	return i + 1
}

// key writes a key in quotes, and skips the colon or equals sign after it.
func (r *repairer) key(i int) int {
	if c := bytescan.At(r.text, i); c == '"' || c == '\'' {
		i = r.quoted(i)
	} else {
		var word string
		word, i = r.bare(i, ":=,}]\r\n")
		r.out = append(value.AppendJSONEscaped(append(r.out, '"'), word), '"')
	}
	if i == failed {
		return failed
	}
	if i = r.space(i); bytescan.At(r.text, i) != ':' && bytescan.At(r.text, i) != '=' {
		return r.fail(i, `":"`)
	}
	return i + 1
}

// bare reads a word that ends at one of stops or at a comment. A quote or an
// opening bracket in it means that a comma is missing.
func (r *repairer) bare(i int, stops string) (string, int) {
	for end := i; end < len(r.text); end++ {
		c := r.text[end]
		if c == '"' || c == '{' || c == '[' {
			return "", r.fail(end, `","`)
		}
		if strings.IndexByte(stops, c) >= 0 || c == ' ' && bytescan.At(r.text, end+1) == '/' && strings.IndexByte("/*", bytescan.At(r.text, end+2)) >= 0 {
			if end == i {
				return "", r.fail(i, "a value")
			}
			return strings.TrimRight(r.text[i:end], " \t"), end
		}
	}
	return "", r.fail(len(r.text), "a closing bracket")
}

func (r *repairer) quoted(i int) int {
	quote := r.text[i]
	r.out = append(r.out, '"')
	for i++; i < len(r.text); i++ {
		switch c := r.text[i]; {
		case c == quote:
			r.out = append(r.out, '"')
			return i + 1
		case c == '\\' && bytescan.At(r.text, i+1) == '\'':
			r.out = append(r.out, '\'')
			i++
		case c == '\\':
			r.out = append(r.out, c, bytescan.At(r.text, i+1))
			i++
		case c == '\n' || c == '\r':
			return r.fail(i, "a closing quote")
		case c < ' ' || c == '"':
			r.out = value.AppendJSONEscaped(r.out, r.text[i:i+1])
		default:
			r.out = append(r.out, c)
		}
	}
	return r.fail(i, "a closing quote")
}
