package translate

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// JSONPath returns the expression for a path of the Jayway library, read from
// the event. Unlike RFC 9535, it needs no "$." and takes any name after a dot.
func JSONPath(query string) string {
	query = strings.TrimSpace(query)
	if list, ok := strings.CutSuffix(query, ".length()"); ok {
		return JSONPath(list) + " | length"
	}
	var own strings.Builder
	for _, s := range jsonSegments(query) {
		switch _, err := strconv.ParseUint(strings.TrimPrefix(s.selector, "-"), 10, 31); {
		case s.deep || s.selector != "" && err != nil:
			return Call("jsonpath", syntax.Literal(StandardJSONPath(query)))
		case s.selector != "":
			own.WriteString("[" + s.selector + "]")
		default:
			own.WriteString("." + syntax.Key(s.name))
		}
	}
	if path, named := strings.CutPrefix(own.String(), "."); named {
		return path
	}
	return "$" + own.String()
}

// StandardJSONPath returns a path of the Jayway library as RFC 9535 spells it.
func StandardJSONPath(query string) string {
	var path strings.Builder
	for _, s := range jsonSegments(query) {
		path.WriteString(s.standard())
	}
	return "$" + path.String()
}

// JSONNames returns the names of a path that has nothing else.
func JSONNames(query string) (names []string, ok bool) {
	for _, s := range jsonSegments(query) {
		if s.deep || s.selector != "" {
			return nil, false
		}
		names = append(names, s.name)
	}
	return names, true
}

// jsonSegment is a name, or else whatever stands in one pair of brackets.
type jsonSegment struct {
	name, selector string
	deep           bool
}

func (s jsonSegment) standard() string {
	dots := ""
	if s.deep {
		dots = ".."
	}
	switch {
	case s.selector != "":
		return dots + "[" + s.selector + "]"
	case syntax.Key(s.name) == s.name && !strings.ContainsAny(s.name, "@#-"):
		return cmp.Or(dots, ".") + s.name
	}
	return dots + `["` + string(value.AppendJSONEscaped(nil, s.name)) + `"]`
}

func jsonSegments(query string) []jsonSegment {
	var segments []jsonSegment
	for rest := strings.TrimPrefix(strings.TrimSpace(query), "$"); rest != "" && rest != "."; {
		var s jsonSegment
		rest, s.deep = strings.CutPrefix(rest, "..")
		if rest = strings.TrimPrefix(rest, "."); !strings.HasPrefix(rest, "[") {
			end := strings.IndexAny(rest+".", ".[")
			if s.name, rest = rest[:end], rest[end:]; s.name == "*" {
				s.selector = "*"
			}
		} else if end := closingBracket(rest); end < 0 {
			s.selector, rest = rest, "" // which the parser of RFC 9535 will refuse
		} else {
			s.selector, rest = cmp.Or(strings.TrimSpace(rest[1:end]), " "), rest[end+1:]
			quote := s.selector[:1]
			if name := strings.Trim(s.selector, quote); strings.Contains(`'"`, quote) && len(name) == len(s.selector)-2 && !strings.ContainsAny(name, quote+`\`) {
				s.name, s.selector = name, ""
			}
		}
		segments = append(segments, s)
	}
	return segments
}

// closingBracket returns the offset of the bracket that closes the one at the start of text, or -1.
func closingBracket(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return i
			}
		case '\'', '"':
			length := strings.IndexByte(text[i+1:], c)
			if length < 0 {
				return -1
			}
			i += length + 1
		}
	}
	return -1
}
