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
	var steps []syntax.Step
	for _, s := range jsonSegments(query) {
		step, ok := s.step()
		if !ok {
			return Call("jsonpath", syntax.Literal(StandardJSONPath(query)))
		}
		steps = append(steps, step)
	}
	if len(steps) > 0 && steps[0].Kind == syntax.KeyStep {
		return syntax.Spell(steps)
	}
	return "$" + syntax.Spell(steps)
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

// step returns the segment as a step of evmap's own, if it is a name or an index.
func (s jsonSegment) step() (syntax.Step, bool) {
	if s.selector == "" {
		return syntax.Step{Key: s.name}, !s.deep
	}
	index, err := strconv.ParseInt(s.selector, 10, 32)
	return syntax.Step{Kind: syntax.IndexStep, Index: int(index)}, err == nil && !s.deep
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
	rest := strings.TrimPrefix(strings.TrimSpace(query), "$")
	for rest != "" && rest != "." {
		text, deep := strings.CutPrefix(rest, "..")
		text = strings.TrimPrefix(text, ".")
		var s jsonSegment
		if strings.HasPrefix(text, "[") {
			s, rest = cutBracket(text)
		} else {
			s, rest = cutName(text)
		}
		s.deep = deep
		segments = append(segments, s)
	}
	return segments
}

func cutName(text string) (s jsonSegment, rest string) {
	end := strings.IndexAny(text+".", ".[")
	s.name = text[:end]
	if s.name == "*" {
		s.selector = "*"
	}
	return s, text[end:]
}

func cutBracket(text string) (s jsonSegment, rest string) {
	end := closingBracket(text)
	if end < 0 {
		return jsonSegment{selector: text}, "" // which the parser of RFC 9535 will refuse
	}
	selector := cmp.Or(strings.TrimSpace(text[1:end]), " ")
	if name, ok := quotedName(selector); ok {
		return jsonSegment{name: name}, text[end+1:]
	}
	return jsonSegment{selector: selector}, text[end+1:]
}

// quotedName returns the name in a selector that is one string without escapes.
func quotedName(selector string) (string, bool) {
	quote := selector[:1]
	name := strings.Trim(selector, quote)
	isQuoted := (quote == `'` || quote == `"`) && len(name) == len(selector)-2
	return name, isQuoted && !strings.ContainsAny(name, quote+`\`)
}

// closingBracket returns the offset of the bracket that closes the one at the start of text, or -1.
func closingBracket(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '[':
			depth++
		case ']':
			depth--
			if depth == 0 {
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
