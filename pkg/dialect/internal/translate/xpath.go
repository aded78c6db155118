package translate

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// XMLEvents says where the events of an XML document are, and how each field is read from one.
type XMLEvents struct {
	Each   string   // empty if the document is the event
	Fields []string // by XPath
}

// XPath returns the expression for an XPath.
func XPath(query string) string { return Call("xpath", syntax.Literal(strings.TrimSpace(query))) }

// CommonElement makes an event of the deepest element that all the queries pass through.
func CommonElement(queries []string) XMLEvents {
	var events XMLEvents
	paths := make([]location, len(queries))
	for i, query := range queries {
		events.Fields = append(events.Fields, XPath(query))
		if paths[i] = parseLocation(query); paths[i] != nil && !isAbsolute(query) {
			paths[i], events.Each = append(location{{test: "*"}}, paths[i]...), XPath("/*")
		}
	}
	first := slices.IndexFunc(paths, func(p location) bool { return p != nil })
	if first < 0 {
		return events
	}
	for depth := len(paths[first]) - 1; depth > 0; depth-- {
		if common, rests := passThrough(paths[first][:depth], paths, queries); common != nil {
			events.Each = XPath(common.String())
			for i, rest := range rests {
				if rest != nil {
					events.Fields[i] = XPath(rest.relative())
				}
			}
			break
		}
	}
	return events
}

// passThrough returns what is left of each path after the element, along with the
// fullest way to that element. It returns nil unless every path goes through it.
func passThrough(element location, paths []location, queries []string) (location, []location) {
	rests := make([]location, len(paths))
	for i, path := range paths {
		for depth := 1; depth < len(path); depth++ {
			if path[:depth].covers(element) {
				rests[i] = path[depth:]
			} else if element.covers(path[:depth]) {
				element, rests[i] = path[:depth], path[depth:]
			}
		}
		// An expression such as count(//a/b) gives the same from the element if it only looks there.
		looksInside := path == nil && strings.Contains(queries[i], element.String()+"/")
		if rests[i] == nil && !looksInside || slices.ContainsFunc(rests[i], xpathStep.leaves) {
			return nil, nil
		}
	}
	return element, rests
}

// location is an XPath that is only a row of steps.
type location []xpathStep

type xpathStep struct {
	test string // with its predicates
	deep bool
}

func isAbsolute(query string) bool { return strings.HasPrefix(strings.TrimSpace(query), "/") }

func absoluteLocation(query string) location {
	if !isAbsolute(query) {
		return nil
	}
	return parseLocation(query)
}

// parseLocation returns nil for any other kind of XPath.
func parseLocation(query string) location {
	var path location
	for rest := strings.TrimSpace(query); rest != ""; {
		var step xpathStep
		rest, step.deep = strings.CutPrefix(strings.TrimPrefix(rest, "/"), "/")
		end := strings.IndexAny(rest+"/", "/[")
		if name := strings.TrimSuffix(rest[:end], "text()"); end == 0 || strings.ContainsAny(name, " \t\r\n()|=<>+,$'\"") {
			return nil
		}
		for strings.HasPrefix(rest[end:], "[") {
			length := closingBracket(rest[end:])
			if length < 0 {
				return nil
			}
			end += length + 1
		}
		if step.test, rest = rest[:end], rest[end:]; rest != "" && rest[0] != '/' {
			return nil
		}
		path = append(path, step)
	}
	return path
}

func (l location) String() string {
	var text strings.Builder
	for _, step := range l {
		if step.deep {
			text.WriteByte('/')
		}
		text.WriteString("/" + step.test)
	}
	return text.String()
}

func (l location) relative() string {
	if l[0].deep {
		return "." + l.String()
	}
	return l.String()[1:]
}

// covers reports whether l finds all that other does, as //b does for /a/b.
func (l location) covers(other location) bool {
	extra := len(other) - len(l)
	return slices.Equal(l, other) || extra >= 0 && len(l) > 0 && l[0].deep && l[0].test == other[extra].test && slices.Equal(l[1:], other[extra+1:])
}

// enters reports whether the path may lead into the element that step finds.
func (l location) enters(step xpathStep) bool {
	return step.name() == "" || slices.ContainsFunc(l, func(s xpathStep) bool { return s.name() == step.name() })
}

// names returns the steps as the keys of one of evmap's own paths, or nil if they are more than names.
func (l location) names() []string {
	var names []string
	for i, step := range l {
		switch {
		case i > 0 && step.test == "text()":
		case step.name() == "" || i > 0 && step.deep || strings.Contains(step.test, "["):
			return nil
		default:
			names = append(names, step.name())
		}
	}
	return names
}

// name returns the local name of the element or @attribute, or "" if the step has none.
func (s xpathStep) name() string {
	test, _, _ := strings.Cut(s.test, "[")
	if s.leaves() || test == "." || strings.ContainsAny(test, "*(") {
		return ""
	}
	qualified, isAttribute := strings.CutPrefix(test, "@")
	_, local := value.SplitName(qualified)
	if isAttribute {
		return "@" + local
	}
	return local
}

// leaves reports whether the step may go anywhere but down.
func (s xpathStep) leaves() bool { return s.test == ".." || strings.Contains(s.test, "::") }

func (s xpathStep) asksAboutChildren() bool {
	return strings.Count(s.test, "[") > strings.Count(s.test, "[@")
}
