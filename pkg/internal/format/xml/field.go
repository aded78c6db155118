package xml

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// field is an element or attribute whose name the mapping fixes.
type field struct {
	name        string
	open, close bytescan.Literal // the tags of a hole
	hole        int              // -1 for an object
	attributes  []*field
	children    []*field // with #text, whose name is empty
	mixed       bool     // has text, so its children cannot be indented
	declares    bool     // is an attribute that declares a namespace
	isUsed      bool     // and a name in the mapping has its prefix
}

// fieldCompiler checks the names in a shape and numbers its holes.
type fieldCompiler struct {
	scope  scope
	used   map[string]bool // the prefixes of the names so far
	holes  int
	faults *mapping.Diagnostics
}

func (c *fieldCompiler) field(name string, shape *format.Shape, isNamed bool) *field {
	defer c.scope.leave(c.scope.enter())
	c.scope.declareFields(shape)
	f := &field{name: name, hole: -1}
	f.open = bytescan.NewLiteral("<" + name + ">")
	f.close = bytescan.NewLiteral("</" + name + ">")
	if isNamed {
		c.checkName(name, shape)
	}
	if !shape.Object {
		f.hole = c.holes
		c.holes++
	}
	holes := c.holes
	for _, item := range shape.Items {
		c.field(name, item, false)
	}
	c.holes = holes // items have none of their own
	for _, inner := range shape.Fields {
		f.add(c.field(inner.Key, inner, true))
	}
	for _, attribute := range f.attributes {
		prefix, declares := value.Declares(attribute.name)
		attribute.declares = declares
		attribute.isUsed = prefix != "" && c.used[prefix]
	}
	return f
}

// declareFields declares the prefixes that a shape has attributes for, whose URIs are not known yet.
func (s *scope) declareFields(shape *format.Shape) {
	const unknown = "?"
	for _, inner := range shape.Fields {
		prefix, declares := strings.CutPrefix(inner.Key, "@xmlns:")
		if declares && isPortable(prefix) && isLegalDeclaration(prefix, unknown) {
			s.declare(prefix, unknown)
		}
	}
}

// add gives f a field that still has its key for a name.
func (f *field) add(inner *field) {
	if name, isAttribute := strings.CutPrefix(inner.name, "@"); isAttribute {
		inner.name = name
		f.attributes = append(f.attributes, inner)
		return
	}
	if inner.name == value.TextKey {
		inner.name = ""
		f.mixed = true
	}
	f.children = append(f.children, inner)
}

func (c *fieldCompiler) checkName(key string, shape *format.Shape) {
	name, isAttribute := strings.CutPrefix(key, "@")
	prefix, local := value.SplitName(name)
	if c.used == nil {
		c.used = map[string]bool{}
	}
	c.used[prefix] = true
	switch {
	case shape.Object && (isAttribute || key == value.TextKey):
		c.faults.Addf(shape.Pos, "%s is text in XML, and cannot have fields", message.Quote(key))
	case key == value.TextKey || c.scope.allows(name):
	case isAttribute && prefix == "xmlns" && c.scope.uris[local] != "":
	case isQualifiedName(name) && prefix != "xmlns":
		c.faults.Addf(shape.Pos,
			"the prefix of %s is not declared; add a field \"@xmlns:%s\"", message.Quote(key), prefix)
	default:
		c.faults.Addf(shape.Pos, "%s is not a legal name in XML", message.Quote(key))
	}
}
