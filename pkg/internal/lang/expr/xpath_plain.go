package expr

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/xpath"
)

// plainPath is an XPath of names only. A reader can follow it, and it needs no index.
type plainPath struct {
	absolute  bool
	pattern   path.Pattern
	attribute *path.Step
}

func (c *Compiler) plainXPath(query string) (plainPath, bool) {
	tree, err := xpath.Parse(query)
	if err != nil {
		return plainPath{}, false
	}
	return plainPathOf(tree, c.Namespaces)
}

func plainPathOf(tree *xpath.Expr, namespaces map[string]string) (plainPath, bool) {
	p := plainPath{absolute: tree.Absolute}
	for _, s := range tree.Steps {
		if s.IsDot() {
			continue
		}
		if !isPlainStep(s) || p.attribute != nil {
			return plainPath{}, false
		}
		if step := patternStep(s, namespaces); s.Axis == xpath.Attribute {
			p.attribute = &step
		} else {
			p.pattern = append(p.pattern, step)
		}
	}
	isEmpty := len(p.pattern) == 0 && p.attribute == nil
	return p, tree.IsLocation() && !isEmpty && len(p.pattern) <= path.MaxSteps
}

func isPlainStep(s xpath.Step) bool {
	name := s.Test.Name
	if s.Test.Kind != xpath.NameTest || len(s.Predicates) > 0 || strings.HasSuffix(name, ":*") {
		return false
	}
	if s.Axis == xpath.Attribute {
		return !s.Deep && name != "*" && !strings.HasPrefix(name, "xmlns")
	}
	return s.Axis == xpath.Child
}

func patternStep(s xpath.Step, namespaces map[string]string) path.Step {
	prefix, local := value.SplitName(s.Test.Name)
	uri, isBound := namespaces[prefix]
	switch {
	case s.Test.Name == "*":
		return path.Step{Match: path.Any, Deep: s.Deep}
	case isBound && prefix != "":
		return path.Step{Name: local, Match: path.ByNamespace, Space: uri, Deep: s.Deep}
	}
	return path.Step{Name: s.Test.Name, Match: path.Exact, Deep: s.Deep}
}

// start returns where the path begins when it is evaluated at an element.
func (p *plainPath) start(element value.Value, viewOf viewFinder) value.Value {
	if p.absolute {
		return viewOf(element).root
	}
	return element
}

// search returns the search for the first match.
func (p *plainPath) search(f *Frame, viewOf viewFinder) elementSearch {
	var last lastSearch
	return func(element value.Value) value.Value {
		start := p.start(element, viewOf)
		key := searchKey{generation: f.Generation, element: start.Node()}
		if key != last.key {
			last.key = key
			last.result = p.find(start, path.Start)
		}
		return last.result
	}
}

// needingHolder makes the search for an each fail as it does where events stream:
// a document may lack only the last name.
func (p *plainPath) needingHolder(f *Frame, viewOf viewFinder, search elementSearch) elementSearch {
	holder := plainPath{pattern: p.pattern[:len(p.pattern)-1]}
	return func(element value.Value) value.Value {
		start := p.start(element, viewOf)
		if holder.find(start, path.Start).Kind() == value.Missing {
			return f.failf("%s", p.pattern.Explain(f.Arena, start))
		}
		return search(element)
	}
}

// find returns the first match at or in an element that the path has reached with the given progress.
func (p *plainPath) find(element value.Value, at path.Progress) value.Value {
	if p.pattern.Complete(at) {
		if p.attribute == nil {
			return element
		}
		if v := p.attributeOf(element.Node()); v.Kind() != value.Missing {
			return v
		}
	}
	if !p.pattern.Continues(at) {
		return value.Value{}
	}
	return p.findAmong(element, element.Node().Members, at)
}

func (p *plainPath) findAmong(parent value.Value, members []value.Member, at path.Progress) value.Value {
	for i := range members {
		var found value.Value
		if m := &members[i]; m.Value.Kind() == value.Element {
			if next := p.pattern.Advance(at, m.Value.Node()); next != 0 {
				found = p.find(m.Value, next)
			}
		} else if m.IsChild() { // a list or object that an edit has put there
			found = p.findAmong(parent, new(value.Arena).Spread(parent, *m), at)
		}
		if found.Kind() != value.Missing {
			return found
		}
	}
	return value.Value{}
}

func (p *plainPath) attributeOf(element *value.Node) value.Value {
	for _, attr := range element.Attrs {
		// An attribute without a prefix is in no namespace.
		isEligible := p.attribute.Match == path.Exact || strings.Contains(attr.Key, ":")
		if isEligible && p.attribute.Matches(&value.Node{Name: attr.Key, Parent: element}) {
			return attr.Value
		}
	}
	return value.Value{}
}
