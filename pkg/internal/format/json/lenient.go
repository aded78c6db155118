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
		end = r.space(end)
		if end == len(text) {
			return string(r.out), nil
		}
		if !isCloser(text[end]) {
			r.fail(end, "the end of the text")
			break
		}
		end++
	}
	return "", newSyntaxError(text, r.faultAt, r.expected)
}

// repairer rewrites lenient JSON as strict JSON, which a Parser then reads. It
// leaves the checking of escapes to that parser. Its methods take and return
// offsets as a Parser's do.
type repairer struct {
	text     string
	out      []byte
	faultAt  int
	expected string
}

func (r *repairer) at(i int) byte { return bytescan.At(r.text, i) }

func (r *repairer) fail(i int, expected string) int {
	r.faultAt, r.expected = min(i, len(r.text)), expected
	return failed
}

// space skips white space and comments. A comment that is cut off runs to the end of the text.
func (r *repairer) space(i int) int {
	for i < len(r.text) {
		rest := r.text[i:]
		length := 1 // or -1 if it is cut off
		switch {
		case isSpace(rest[0]):
		case strings.HasPrefix(rest, "//") || rest[0] == '#':
			length = strings.IndexAny(rest, "\r\n")
		case strings.HasPrefix(rest, "/*"):
			length = strings.Index(rest[2:], "*/")
			if length >= 0 {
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
	switch {
	case isOpener(r.at(i)):
		if depth >= format.MaxDepth {
			return r.fail(i, tooDeep)
		}
		return r.composite(i, depth+1)
	case r.beginsString(i):
		return r.quoted(i)
	}
	word, end := r.bare(i, ",}]\r\n")
	word = fromPython(word)
	switch {
	case end == failed:
	case isLiteral(word):
		r.out = append(r.out, word...)
	case isPartOfMore(word):
		return r.fail(i, "one value")
	default:
		r.out = appendString(r.out, word)
	}
	return end
}

// fromPython returns JSON's spelling of Python's constants, and any other word as it is.
func fromPython(word string) string {
	switch word {
	case "True":
		return "true"
	case "False":
		return "false"
	case "None":
		return "null"
	}
	return word
}

// beginsPythonList reports whether text, after a bracket, begins with an item that only Python would write.
func beginsPythonList(text string) bool {
	word := text[:max(0, strings.IndexAny(text, ",]"))]
	return strings.HasPrefix(strings.TrimLeft(text, "ub"), "'") || fromPython(word) != word
}

func isLiteral(word string) bool {
	return word == "true" || word == "false" || word == "null" || value.IsNumber(word)
}

// isPartOfMore reports whether a bare word is a piece of a tuple, or two members without their comma.
func isPartOfMore(word string) bool {
	first, rest, _ := strings.Cut(word, " ")
	hasKey := strings.Contains(rest, ": ") || strings.Contains(rest, "':")
	return hasKey && isLiteral(fromPython(first)) || strings.Count(word, "(") > strings.Count(word, ")")
}

func beginsComment(text string) bool {
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*")
}

// endsAtComment reports whether the bare word that begins with word ends before rest. In text, as in http://x or
// issue #1, only a blank and a slash begin a comment.
func endsAtComment(word, rest string) bool {
	if strings.HasPrefix(rest, " //") || strings.HasPrefix(rest, " /*") {
		return true
	}
	const longestLiteral = 64 // so that a long word is not looked at again for each of its slashes
	return beginsComment(rest) && len(word) <= longestLiteral && isLiteral(fromPython(trimSpace(word)))
}

func (r *repairer) composite(i, depth int) int {
	opener := r.text[i]
	closer := closerOf(opener)
	r.out = append(r.out, opener)
	for first := true; ; first = false {
		i = r.space(i + 1) // past the opener or a comma
		if r.at(i) == closer {
			break
		}
		if !first {
			r.out = append(r.out, ',')
		}
		if opener == '{' {
			i = r.member(i, depth)
		} else {
			i = r.value(i, depth)
		}
		if i == failed {
			return failed
		}
		i = r.space(i)
		if r.at(i) == closer {
			break
		}
		if r.at(i) != ',' {
			return r.fail(i, commaOr(closer))
		}
	}
	r.out = append(r.out, closer)
	return i + 1
}

func (r *repairer) member(i, depth int) int {
	i = r.key(i)
	if i == failed {
		return failed
	}
	r.out = append(r.out, ':')
	return r.value(r.space(i), depth)
}

// key writes a key in quotes, and skips the colon or equals sign after it.
func (r *repairer) key(i int) int {
	if r.beginsString(i) {
		i = r.quoted(i)
	} else {
		var word string
		word, i = r.bare(i, ":=,}]\r\n")
		r.out = appendString(r.out, word)
	}
	if i == failed {
		return failed
	}
	i = r.space(i)
	if c := r.at(i); c != ':' && c != '=' {
		return r.fail(i, `":"`)
	}
	return i + 1
}

// bare reads a word that ends at one of stops or at a comment. A quote or an
// opening bracket in it means that a comma is missing.
func (r *repairer) bare(i int, stops string) (string, int) {
	for end := i; end < len(r.text); end++ {
		c := r.text[end]
		if c == '"' || isOpener(c) {
			return "", r.fail(end, `","`)
		}
		if endsAtComment(r.text[i:end], r.text[end:]) || strings.IndexByte(stops, c) >= 0 {
			if end == i {
				return "", r.fail(i, "a value")
			}
			return strings.TrimRight(r.text[i:end], " \t"), end
		}
	}
	return "", r.fail(len(r.text), "a closing bracket")
}

// ParseLeniently is Parse for text that may need [Repair], such as single quotes and keys without any.
func (p *Parser) ParseLeniently(text string) (value.Value, error) {
	if v, err := p.Parse(text); err == nil {
		return v, nil
	}
	repaired, err := Repair(text)
	if err != nil {
		return value.Value{}, err
	}
	return p.Parse(repaired)
}
