package translate

import (
	"slices"
	"strings"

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
		paths[i] = parseLocation(query)
		if paths[i] != nil && absoluteLocation(query) == nil { // it starts at the root element
			paths[i] = slices.Concat(parseLocation("/*"), paths[i])
			events.Each = XPath("/*")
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
				element = path[:depth]
				rests[i] = path[depth:]
			}
		}
		// An expression such as count(//a/b) gives the same from the element if it only looks there.
		looksInside := path == nil && slices.ContainsFunc(absolutePaths(queries[i]), element.holds)
		if rests[i] == nil && !looksInside || slices.ContainsFunc(rests[i], xpathStep.leaves) {
			return nil, nil
		}
	}
	return element, rests
}
