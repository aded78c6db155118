package xml

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// copying is an element that was read, on its way into the output. Its markup is
// copied wherever no edit has touched it.
type copying struct {
	name    string
	node    *value.Node
	isNamed bool // the mapping has given it its name
	isMoved bool // the output may lack the namespaces of its ancestors
}

// AppendMarkup appends an element as XML, with the namespaces that it inherits and mentions.
func AppendMarkup(dst []byte, a *value.Arena, element *value.Node) []byte {
	e := encoder{writer: &writer{newline: "\n"}, arena: a, start: len(dst), onlyMentioned: true}
	return e.copy(dst, copying{name: element.Name, node: element, isMoved: true}, inline)
}

func (e *encoder) copy(dst []byte, c copying, depth int) []byte {
	e.arena.CheckText(len(dst) - e.start)
	read := c.node.AsRead()
	inherited, withheld := e.inherited(c)
	inner := deeper(depth, depth == inline || !hasLayout(c.node))
	intact := inner == inline && !withheld && e.holdsWhatWasRead(c.node)
	if intact && c.node == read && c.name == read.Name && len(inherited) == 0 {
		return e.appendSource(e.newLine(dst, depth), read.Source)
	}
	outer := e.scope.enter()
	spelt := spellingOf(c.node.Source)
	dst, name := e.startTag(dst, c, inherited, spelt, depth)
	content := len(dst)
	if intact {
		dst = e.appendSource(dst, spelt.content)
	} else {
		dst = e.content(dst, c.node, withheld, inner)
	}
	e.scope.leave(outer)
	if len(dst) == content && spelt.endTag == "" && (c.node.Source != "" || c.node.Flags&value.Nil != 0) {
		return append(dst[:content-1], '/', '>')
	}
	if len(dst) > content && inner != inline {
		dst = e.newLine(dst, depth)
	}
	return e.endTag(dst, name, spelt)
}

func (e *encoder) endTag(dst []byte, name string, spelt spelling) []byte {
	if spelt.endTag != "" && spelt.endTag[len("</"):nameEnd(spelt.endTag, len("</"))] == name {
		return e.appendSource(dst, spelt.endTag)
	}
	return appendEndTag(dst, name)
}

// canCopy reports whether markup means in the output what it meant in the input.
func (e *encoder) canCopy(node *value.Node) bool {
	return node.Source != "" && node.Flags&value.Mended == 0 && (e.hasDTD || node.Flags&value.NeedsDTD == 0)
}

// holdsWhatWasRead reports whether the markup between an element's tags can be copied.
func (e *encoder) holdsWhatWasRead(node *value.Node) bool {
	read := node.AsRead()
	if !e.canCopy(read) || node.Text != read.Text || len(node.Members) != len(read.Members) {
		return false
	}
	return len(node.Members) == 0 || &node.Members[0] == &read.Members[0] && !e.omitNull
}

// hasLayout reports whether an element has children, and between them nothing that indenting would harm.
func hasLayout(node *value.Node) bool {
	for at := node; at != nil; at = at.Parent {
		if slices.ContainsFunc(at.Attrs, preservesSpace) {
			return false
		}
	}
	isText := func(m value.Member) bool {
		return m.Key == value.RunKey && (!value.IsBlank(m.Value.Raw()) || !strings.Contains(m.Value.Raw(), "\n"))
	}
	return !node.Element().IsLeaf() && !slices.ContainsFunc(node.Members, isText)
}

func preservesSpace(attr value.Member) bool {
	return attr.Key == "xml:space" && attr.Value.Raw() == "preserve"
}

// inherited returns the declarations that a moved element has to bring along, by prefix. A
// name from the mapping means what it does in the output, so its prefix is withheld, for the children to declare.
func (e *encoder) inherited(c copying) (declarations []value.Member, withheld bool) {
	if !c.isMoved && !c.isNamed {
		return nil, false
	}
	a, read := e.arena, c.node.AsRead()
	own, _ := value.SplitName(c.name)
	isOutputs := c.isNamed && (e.scope.uris[own] != "" || own == "" && c.name != read.Name)
	if uri, declares := c.node.Declared(own); declares {
		withheld = c.isNamed && uri != read.Namespace(own)
	}
	mark := a.Mark()
	pushInherited(a, c.node, e.onlyMentioned)
	for _, declaration := range a.Take(mark) {
		switch prefix, uri := declaration.Key, declaration.Value.Raw(); {
		case uri == e.scope.uris[prefix] || !isLegalDeclaration(prefix, uri):
		case prefix == own && isOutputs:
			withheld = true
		default:
			a.Push(prefix, declaration.Value)
		}
	}
	return a.Take(mark), withheld
}

// startTag writes an element's start tag, and returns the name that it has there.
func (e *encoder) startTag(dst []byte, c copying, inherited []value.Member, tag spelling, depth int) ([]byte, string) {
	attrs := e.withNeededDeclarations(c.node)
	e.declareAll(attrs)
	for _, declaration := range inherited {
		e.scope.declare(declaration.Key, declaration.Value.Raw())
	}
	name := c.name
	if name != c.node.AsRead().Name || c.node.Source == "" {
		name = e.legalName(name)
	}
	dst = e.beginTag(dst, name, depth)
	for _, declaration := range inherited {
		dst = appendDeclaration(dst, e.arena, declaration)
	}
	dst, written := e.attributesAsRead(dst, c.node, attrs, tag.startTag)
	dst = e.attributes(dst, attrs, written)
	dst = e.appendSource(dst, tag.padding)
	return append(dst, '>'), name
}

// withNeededDeclarations returns an element's attributes, with those prefixes
// that an edit has taken away although names still have them.
func (e *encoder) withNeededDeclarations(node *value.Node) []value.Member {
	attrs := node.Attrs
	if node.Original == nil {
		return attrs
	}
	for _, attr := range node.Original.Attrs {
		prefix, _ := value.Declares(attr.Key)
		if uri, _ := node.Declared(prefix); prefix == "" || isLegalDeclaration(prefix, uri) {
			continue
		}
		if usesPrefix(node, prefix) {
			others := slices.DeleteFunc(slices.Clone(attrs), func(m value.Member) bool { return m.Key == attr.Key })
			attrs = append(others, attr)
		}
	}
	return attrs
}

// attributesAsRead writes the attributes that an element was read with and still has, which edits leave
// at the front and in their order. It returns how many those are.
func (e *encoder) attributesAsRead(dst []byte, node *value.Node, attrs []value.Member, tag string) ([]byte, int) {
	read := node.AsRead().Attrs
	seen, written := 0, 0
	// next returns the attribute that was read as read[seen], if that is the next to write.
	next := func() (attr value.Member, isChanged, ok bool) {
		seen++
		if written == len(attrs) || attrs[written].Key != read[seen-1].Key {
			return attr, false, false
		}
		attr = attrs[written]
		isChanged = attr.Value != read[seen-1].Value
		if _, declares := value.Declares(attr.Key); declares && isChanged && e.legalAttribute(attr) != attr.Key {
			return attr, false, false
		}
		written++
		return attr, isChanged, true
	}
	if e.canCopy(node) {
		for spelt := range spelledAttributes(tag) {
			if attr, isChanged, ok := next(); ok {
				dst = e.respell(dst, spelt, attr.Value, isChanged)
			}
		}
	}
	for seen < len(read) { // given by the DTD, unless none could be copied
		attr, isChanged, ok := next()
		switch {
		case ok && (isChanged || !e.canCopy(node)):
			dst = appendAttribute(dst, e.arena, attr.Key, attr.Value)
		case !ok && e.canCopy(node):
			e.err = fmt.Errorf("the DTD would give %s back; -O root=NAME leaves the DTD out",
				message.Quote("@"+read[seen-1].Key))
		}
	}
	return dst, written
}

// respell writes an attribute in the place and the quotes that it had.
func (e *encoder) respell(dst []byte, spelt spelledAttribute, v value.Value, isChanged bool) []byte {
	if !isChanged {
		return e.appendSource(dst, spelt.text)
	}
	if v.IsNull() {
		return dst
	}
	quote, in := spelt.text[spelt.valueAt-1], inAttribute
	if quote == '\'' {
		in = inSingleQuotes
	}
	dst = e.appendSource(dst, spelt.text[:spelt.valueAt])
	dst = appendValue(dst, e.arena, v, in)
	return append(dst, quote)
}

// content writes what an element holds, one member after another.
func (e *encoder) content(dst []byte, node *value.Node, withheld bool, depth int) []byte {
	read := node.AsRead()
	for _, m := range e.arena.Content(node.Element()) {
		isLoneTextAsRead := len(read.Members) == 0 && value.Same(m.Value, value.NewString(read.Text))
		switch {
		case isLoneTextAsRead:
			dst = e.run(dst, e.arena.Spelt(read.Text, spellingOf(read.Source).content, read.Flags))
		case m.Value.Kind() == value.Element:
			dst = e.child(dst, m.Value.Node(), node, withheld, depth)
		case m.IsChild():
			dst = e.member(dst, m.Key, m.Value, depth)
		case m.Key != value.RunKey:
			dst = e.appendRemark(e.newLine(dst, depth), m.Value.Node().Source)
		case depth == inline:
			dst = e.run(dst, m.Value)
		}
	}
	return dst
}

func (e *encoder) child(dst []byte, node, parent *value.Node, withheld bool, depth int) []byte {
	if e.omitNull && node.Flags&value.Nil != 0 && node.Element().IsLeaf() {
		return dst
	}
	isNative := node.Parent.AsRead() == parent.AsRead()
	c := copying{name: node.Name, node: node, isMoved: withheld}
	c.isNamed = !isNative || node.Name != node.AsRead().Name
	hasDTD := e.hasDTD
	e.hasDTD = hasDTD && isNative // it may come from another document
	dst = e.copy(dst, c, depth)
	e.hasDTD = hasDTD
	return dst
}

// run writes text as it was spelt, unless what now stands before it would give that another meaning.
func (e *encoder) run(dst []byte, run value.Value) []byte {
	var markup string
	if spelt := run.Node(); spelt != nil && e.canCopy(spelt) {
		markup = spelt.Source
	} else if run.Has(value.XMLSafe) {
		markup = run.Raw()
	}
	switch last := dst[len(dst)-1]; {
	case markup == "" || last == ']':
		return appendValue(dst, e.arena, run, inContent)
	case last == '\r' && markup[0] == '\n':
		dst = append(dst, '\n')
	}
	return e.appendSource(dst, markup)
}

// appendSource appends markup with the output's line ends.
func (e *encoder) appendSource(dst []byte, markup string) []byte {
	if e.newline == "\n" {
		return append(dst, markup...)
	}
	for line := range strings.Lines(markup) {
		if text, ends := strings.CutSuffix(line, "\n"); ends {
			line = strings.TrimSuffix(text, "\r") + e.newline
		}
		dst = append(dst, line...)
	}
	return dst
}

// appendRemark is appendSource for markup whose characters no reader has checked.
func (e *encoder) appendRemark(dst []byte, markup string) []byte {
	isBad := func(r rune) bool { return !isChar(r) }
	if !utf8.ValidString(markup) || strings.ContainsFunc(markup, isBad) {
		e.arena.Changes[value.XMLCharacter]++
		markup = strings.Map(func(r rune) rune {
			if isBad(r) {
				return utf8.RuneError
			}
			return r
		}, markup)
	}
	return e.appendSource(dst, markup)
}

// withoutAttrs returns an element that stands for its text, with nothing in its tag but that it is nil.
func (e *encoder) withoutAttrs(node *value.Node) *value.Node {
	a := e.arena
	bare := a.NewNode()
	bare.Members = node.Members
	bare.Text = node.Text
	bare.Flags = node.Flags
	if node.SaysNil() {
		mark := a.Mark()
		if e.scope.uris["xsi"] != value.SchemaInstanceNamespace {
			a.Push("xmlns:xsi", value.NewString(value.SchemaInstanceNamespace))
		}
		a.Push("xsi:nil", value.NewString("true"))
		bare.SetAttrs(a.Take(mark))
	}
	return bare
}
