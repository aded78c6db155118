package expr

import (
	"strings"
	"unicode"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

func xpathFunction() Function {
	return Function{
		Name: "xpath", Params: "x?, path",
		Help: "The first match or the value of an XPath 1.0 expression, from the event or from x. It sees the event and its ancestors, but no other event.",
		Examples: examplesOn(`<order id="7"><line>a</line><line>b</line></order>`,
			`xpath('line')`, `"a"`, `xpath('/order/@id')`, `"7"`, `xpath('count(//line)')`, `2`),
		build: buildXPath,
	}
}

func buildXPath(c *call) Expr {
	query, index, ok := c.query()
	if !ok {
		return constant(value.Value{})
	}
	all := c.eachCall == c.node
	search, err := c.xpathSearch(query, all)
	if err != nil {
		return c.fault(index, err)
	}
	return c.onElement(c.subject(nil), func(element value.Value) value.Value { return search(c.Frame.topOf(element), element) })
}

// onElement builds a function that searches from the XML element that subject gives.
func (c *call) onElement(subject *syntax.Node, search func(element value.Value) value.Value) Expr {
	f, context := c.Frame, c.path(subject, single)
	if c.FromReader {
		c.Needs.Event = true // the path can lead out of an item of $each
	}
	return c.watchResult(c.node, Expr{Eval: func() value.Value {
		element := context.Eval()
		if element.Kind() != value.Element {
			if element.IsNull() {
				return element
			}
			return f.misfit(element, "is not XML, which xpath needs")
		}
		return search(element)
	}})
}

// topOf returns the event that element is in, or else element itself.
func (f *Frame) topOf(element value.Value) value.Value {
	for _, top := range []value.Value{f.top, f.Event} {
		for node := element.Node(); node != nil && top.Kind() == value.Element; node = node.Parent {
			if node == top.Node() {
				return top
			}
		}
	}
	return element
}

// xpathSearch compiles a query that is evaluated at context, inside the event
// top. With all, nodes come back as a list, and otherwise as the first.
func (c *Compiler) xpathSearch(query string, all bool) (func(top, context value.Value) value.Value, error) {
	plain, isPlain := c.plainXPath(query)
	start := func(top, context value.Value) value.Value {
		if plain.absolute {
			return c.xmlTree.documentOf(c.Frame, top)
		}
		return context
	}
	if isPlain && !all {
		return func(top, context value.Value) value.Value { return plain.find(start(top, context), path.Start) }, nil
	}
	search, err := c.libraryXPath(query, all)
	if err != nil || !isPlain || !c.inEach || plain.attribute != nil || len(plain.pattern) < 2 {
		return search, err
	}
	// As where events stream, a document may lack only the last name of each.
	holder := plainPath{pattern: plain.pattern[:len(plain.pattern)-1]}
	return func(top, context value.Value) value.Value {
		if from := start(top, context); holder.find(from, path.Start).Kind() == value.Missing {
			return c.Frame.failf("%s", plain.pattern.Explain(c.Frame.Arena, from))
		}
		return search(top, context)
	}, nil
}

// plainPath is an XPath of names only, which needs no library.
type plainPath struct {
	absolute  bool
	pattern   path.Pattern
	attribute *path.Step
}

func (c *Compiler) plainXPath(query string) (plainPath, bool) {
	query = strings.TrimSpace(query)
	p := plainPath{absolute: strings.HasPrefix(query, "/")}
	if !p.absolute {
		query = "/" + strings.TrimPrefix(query, "./")
	}
	for query != "" {
		var s path.Step
		query, s.Deep = strings.CutPrefix(query[1:], "/")
		end := strings.IndexByte(query+"/", '/')
		name, isAttribute := strings.CutPrefix(query[:end], "@")
		prefix, local := value.SplitName(name)
		switch uri, bound := c.Namespaces[prefix]; {
		case name == "*" && !isAttribute:
			s.Match = path.Any
		case !isXMLName(local) || prefix != "" && !isXMLName(prefix) || len(p.pattern) == path.MaxSteps:
			return p, false
		case bound && prefix != "":
			s.Name, s.Match, s.Space = local, path.ByNamespace, uri
		default:
			s.Name, s.Match = name, path.Exact
		}
		if query = query[end:]; isAttribute {
			p.attribute = &s
			return p, query == "" && !s.Deep && !strings.HasPrefix(name, "xmlns")
		}
		p.pattern = append(p.pattern, s)
	}
	return p, true
}

func isXMLName(name string) bool {
	for i, r := range name {
		if !isNameStart(r) && (i == 0 || !isNamePart(r) && r != '-' && r != '.') {
			return false
		}
	}
	return name != ""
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
	children := element.Node().Members
	for i := range children {
		if child := children[i].Value; child.Kind() == value.Element {
			if next := p.pattern.Advance(at, child.Node()); next != 0 {
				if v := p.find(child, next); v.Kind() != value.Missing {
					return v
				}
			}
		}
	}
	return value.Value{}
}

func (p *plainPath) attributeOf(element *value.Node) value.Value {
	for _, attr := range element.Attrs {
		// An attribute without a prefix is in no namespace.
		if p.attribute.Matches(&value.Node{Name: attr.Key, Parent: element}) && (p.attribute.Match == path.Exact || strings.Contains(attr.Key, ":")) {
			return attr.Value
		}
	}
	return value.Value{}
}

func isNameStart(r rune) bool { return r == '_' || unicode.IsLetter(r) }

func isNamePart(r rune) bool { return isNameStart(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
