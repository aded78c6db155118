package xml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// encoder writes events as elements: by the mapping's fields as far as those
// go, and by the keys of the values from there on. What was read as XML is copied.
type encoder struct {
	*writer
	arena *value.Arena
	holes []value.Value
	scope scope
	err   error
	start int // of the event in the output

	hasDTD        bool // the output is the document that the event came in
	onlyMentioned bool // see pushInherited
}

// inline is the depth of an element that is not on a line of its own.
const inline = -1

func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	e.holes = record.Holes
	e.err = nil
	dst = e.event(dst, e.depth)
	return append(dst, e.newline...), e.err
}

// event writes the record, inside as many elements as depth says.
func (e *encoder) event(dst []byte, depth int) []byte {
	if e.indent == "" {
		depth = inline
	}
	e.start = len(dst)
	if e.item.hole < 0 {
		dst = e.object(dst, e.item, depth)
	} else if source := e.passedOn(); source != nil && e.keepsNames {
		dst = e.copy(dst, copying{name: source.Name, node: source, isMoved: !e.hasDTD}, depth)
	} else {
		dst = e.element(dst, e.item.name, e.holes[0], depth)
	}
	if depth != inline {
		dst = slices.Delete(dst, e.start, e.start+len(e.newline)) // a line break follows an event instead
	}
	return dst
}

// passedOn returns the element that the record is, if no map has rebuilt it.
func (e *encoder) passedOn() *value.Node {
	if !e.passesOn {
		return nil
	}
	return sourceOf(e.holes[0])
}

// sourceOf returns the element that v is the data of, or nil.
func sourceOf(v value.Value) *value.Node {
	if element, ok := value.ElementOf(v); ok && element.Node().Name != "" {
		return element.Node()
	}
	return nil
}

// newLine begins the line of a tag, if tags have lines.
func (e *encoder) newLine(dst []byte, depth int) []byte {
	if depth != inline {
		dst = append(dst, e.newline...)
		for range depth {
			dst = append(dst, e.indent...)
		}
	}
	return dst
}

func deeper(depth int, mixed bool) int {
	if depth == inline || mixed {
		return inline
	}
	return depth + 1
}

// beginTag writes a start tag as far as its name.
func (e *encoder) beginTag(dst []byte, name string, depth int) []byte {
	dst = e.newLine(dst, depth)
	dst = append(dst, '<')
	return append(dst, name...)
}

func appendEndTag(dst []byte, name string) []byte {
	dst = append(dst, '<', '/')
	dst = append(dst, name...)
	return append(dst, '>')
}

// endElement ends an element whose content began at offset content, at the depth inner.
func (e *encoder) endElement(dst []byte, name string, content, inner int) []byte {
	if len(dst) == content {
		return append(dst[:content-1], '/', '>')
	}
	if inner != inline {
		dst = e.newLine(dst, inner-1)
	}
	return appendEndTag(dst, name)
}

// appendAttribute leaves out one that is null.
func appendAttribute(dst []byte, a *value.Arena, name string, v value.Value) []byte {
	if v.IsNull() {
		return dst
	}
	dst = append(dst, ' ')
	dst = append(dst, name...)
	dst = append(dst, '=', '"')
	dst = appendValue(dst, a, v, inAttribute)
	return append(dst, '"')
}

// object writes an element whose fields the mapping fixes.
func (e *encoder) object(dst []byte, f *field, depth int) []byte {
	outer := e.scope.enter()
	dst = e.beginTag(dst, f.name, depth)
	for _, attribute := range f.attributes {
		v := e.holes[attribute.hole]
		if attribute.declares {
			e.declareField(attribute, v)
		}
		dst = appendAttribute(dst, e.arena, attribute.name, v)
	}
	dst = append(dst, '>')
	content, inner := len(dst), deeper(depth, f.mixed)
	for _, child := range f.children {
		if child.hole < 0 {
			dst = e.object(dst, child, inner)
			continue
		}
		switch v := e.holes[child.hole]; {
		case child.name == "":
			dst = appendValue(dst, e.arena, v, inContent)
		case isText(v):
			dst = e.newLine(dst, inner)
			dst = child.open.AppendTo(dst)
			dst = appendValue(dst, e.arena, v, inContent)
			dst = child.close.AppendTo(dst)
		default:
			dst = e.member(dst, child.name, v, inner)
		}
	}
	e.scope.leave(outer)
	return e.endElement(dst, f.name, content, inner)
}

// declareField takes note of a namespace that the mapping declares, whose URI may come from the event.
func (e *encoder) declareField(attribute *field, v value.Value) {
	prefix, _ := value.Declares(attribute.name)
	uri := e.arena.Text(v)
	switch {
	case v.IsNull() && !attribute.isUsed:
	case isLegalDeclaration(prefix, uri):
		e.scope.declare(prefix, uri)
	default:
		e.err = fmt.Errorf("XML does not allow %s to be %s", attribute.name, e.arena.Describe(v))
	}
}

// isText reports whether v is written as an element's text, and as no more than that.
func isText(v value.Value) bool {
	return v.Kind() <= value.String && !v.IsNull() && !v.Has(value.FromXML)
}

// member writes one element for a field, or one for each item of a list.
func (e *encoder) member(dst []byte, name string, v value.Value, depth int) []byte {
	switch {
	case v.IsNull() && e.omitNull:
		return dst
	case v.Kind() != value.List:
		return e.element(dst, name, v, depth)
	}
	for _, item := range e.arena.Members(v) {
		dst = e.element(dst, name, item.Value, depth)
	}
	return dst
}

func (e *encoder) element(dst []byte, name string, v value.Value, depth int) []byte {
	e.arena.CheckText(len(dst) - e.start)
	if source := sourceOf(v); source != nil {
		if v.Kind() != value.Object {
			source = e.withoutAttrs(source)
		}
		return e.copy(dst, copying{name: name, node: source, isNamed: true, isMoved: true}, depth)
	}
	if v.Kind() > value.String {
		return e.composite(dst, name, v, depth)
	}
	name = e.legalName(name)
	dst = e.beginTag(dst, name, depth)
	if v.IsNull() {
		return append(dst, '/', '>')
	}
	dst = append(dst, '>')
	dst = appendValue(dst, e.arena, v, inContent)
	return appendEndTag(dst, name)
}

// composite writes an object or a list as one element.
func (e *encoder) composite(dst []byte, name string, v value.Value, depth int) []byte {
	members := e.arena.Members(v)
	mixed := false
	mark := e.arena.Mark()
	for i := range members {
		m := &members[i]
		mixed = mixed || m.Key == value.TextKey
		if attribute, ok := strings.CutPrefix(m.Key, "@"); ok {
			e.arena.Push(attribute, m.Value)
		}
	}
	var attrs []value.Member
	if e.arena.Mark() > mark {
		attrs = e.arena.Take(mark)
	}
	outer := e.scope.enter()
	e.declareAll(attrs)
	name = e.legalName(name)
	dst = e.beginTag(dst, name, depth)
	dst = e.attributes(dst, attrs, 0)
	dst = append(dst, '>')
	content, inner := len(dst), deeper(depth, mixed)
	for i := range members {
		switch m := &members[i]; {
		case v.Kind() == value.List:
			dst = e.element(dst, value.ItemName, m.Value, inner)
		case m.Key == value.TextKey:
			dst = appendValue(dst, e.arena, m.Value, inContent)
		case !strings.HasPrefix(m.Key, "@"):
			dst = e.member(dst, m.Key, m.Value, inner)
		}
	}
	e.scope.leave(outer)
	return e.endElement(dst, name, content, inner)
}

// declareAll takes note of the namespaces that attributes declare.
func (e *encoder) declareAll(attrs []value.Member) {
	for _, attr := range attrs {
		if prefix, uri, ok := e.declaration(attr); ok && !attr.Value.IsNull() {
			e.scope.declare(prefix, uri)
		}
	}
}

// declaration returns what an attribute declares, if XML allows that.
func (e *encoder) declaration(attr value.Member) (prefix, uri string, ok bool) {
	prefix, ok = value.Declares(attr.Key)
	if !ok {
		return "", "", false
	}
	uri = e.arena.Text(attr.Value)
	return prefix, uri, isLegalDeclaration(prefix, uri)
}

func (e *encoder) legalName(name string) string {
	if isPlainName(name) || e.scope.allows(name) {
		return name
	}
	return escapeName(e.arena, name)
}

func (e *encoder) legalAttribute(attr value.Member) string {
	if _, _, ok := e.declaration(attr); ok && isQualifiedName(attr.Key) {
		return attr.Key
	}
	if attr.Key == "xmlns" {
		e.arena.Changes[value.XMLName]++
		return "_x0078_mlns"
	}
	return e.legalName(attr.Key)
}

// attributes writes attrs[from:], whose names come from events. Those before them have been written.
func (e *encoder) attributes(dst []byte, attrs []value.Member, from int) []byte {
	if from == len(attrs) {
		return dst
	}
	a := e.arena
	mark := a.Mark()
	for i, attr := range attrs {
		name := attr.Key
		if attr.Value.IsNull() {
			continue
		}
		if i >= from {
			name = e.legalAttribute(attr)
			dst = appendAttribute(dst, a, name, attr.Value)
			a.CheckText(len(dst) - e.start)
		}
		if prefix, local := value.SplitName(name); prefix != "" && e.scope.uris[prefix] != "" {
			name = a.Keep(fmt.Appendf(a.Buffer(), "{%s}%s", e.scope.uris[prefix], local))
		}
		a.Push(name, attr.Value)
	}
	if name, twice := a.RepeatedKey(mark); twice {
		e.err = fmt.Errorf("two attributes are both called %s in XML", message.Quote(name))
	}
	a.Discard(mark)
	return dst
}
