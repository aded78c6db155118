package xpath

import (
	"iter"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// isDeclaration reports whether an attribute declares a namespace, and so is no attribute to XPath.
func isDeclaration(key string) bool {
	_, declares := value.Declares(key)
	return declares
}

// addNamespaces adds a node for each namespace in scope at an element: those of its parent, and then its own.
func (d *Document) addNamespaces(id nodeID, depth uint16) {
	attrs := d.nodes[id].element().Attrs
	declares := func(key string) bool {
		return slices.ContainsFunc(attrs, func(attr value.Member) bool { return attr.Key == key })
	}
	parent := d.nodes[id].parent
	if parent == rootID && !declares("xmlns:xml") {
		d.add(namespaceNode, &value.Member{Key: "xmlns:xml", Value: value.NewString(value.XMLNamespace)}, id, depth)
	}
	for outer := parent + 1; d.nodes[outer].kind == namespaceNode; outer++ {
		if inherited := d.nodes[outer].member; !declares(inherited.Key) {
			d.add(namespaceNode, inherited, id, depth)
		}
	}
	for i := range attrs {
		if isDeclaration(attrs[i].Key) && attrs[i].Value.Raw() != "" {
			d.add(namespaceNode, &attrs[i], id, depth)
		}
	}
}

// nameOf returns the name of a node as the document writes it.
func (d *Document) nameOf(id nodeID) string {
	switch n := &d.nodes[id]; n.kind {
	case elementNode, attributeNode:
		return n.member.Key
	case instructionNode:
		return n.member.Key[len(value.InstructionKey):]
	case namespaceNode:
		prefix, _ := value.Declares(n.member.Key)
		return prefix
	}
	return ""
}

func (d *Document) localNameOf(id nodeID) string {
	_, local := value.SplitName(d.nameOf(id))
	return local
}

func (d *Document) namespaceOf(id nodeID) string {
	prefix, _ := value.SplitName(d.nameOf(id))
	if prefix == "xml" {
		return value.XMLNamespace
	}
	if prefix == "" && d.nodes[id].kind != elementNode {
		return ""
	}
	for element := range d.elementsAround(id) {
		if uri, ok := element.Declared(prefix); ok {
			return uri
		}
	}
	return ""
}

// languageOf returns the xml:lang that holds at a node.
func (d *Document) languageOf(id nodeID) (string, bool) {
	for element := range d.elementsAround(id) {
		for _, attr := range element.Attrs {
			if attr.Key == "xml:lang" {
				return attr.Value.Raw(), true
			}
		}
	}
	return "", false
}

// elementsAround returns the elements from a node upwards.
func (d *Document) elementsAround(id nodeID) iter.Seq[*value.Node] {
	return func(yield func(*value.Node) bool) {
		for at := id; at != rootID; at = d.nodes[at].parent {
			if n := &d.nodes[at]; n.kind == elementNode && !yield(n.element()) {
				return
			}
		}
	}
}

// matcher is a compiled node test.
type matcher struct {
	kinds nodeKind
	// key, if set, is the Key of the node's member. This is the usual test, and needs no call.
	key string
	// named, if set, is the test of any other name.
	named func(d *Document, id nodeID) bool
}

func (m *matcher) matches(d *Document, id nodeID) bool {
	n := &d.nodes[id]
	if n.kind&m.kinds == 0 {
		return false
	}
	if m.key != "" {
		return n.member.Key == m.key
	}
	return m.named == nil || m.named(d, id)
}

func (c *compiler) matcher(s Step) matcher {
	switch s.Test.Kind {
	case NodeTest:
		return matcher{kinds: anyNode}
	case TextTest:
		return matcher{kinds: textNode}
	case CommentTest:
		return matcher{kinds: commentNode}
	case InstructionTest:
		if s.Test.Name == "*" {
			return matcher{kinds: instructionNode}
		}
		return matcher{kinds: instructionNode, key: value.InstructionKey + s.Test.Name}
	}
	switch s.Axis {
	case Attribute:
		return c.nameMatcher(attributeNode, s.Test.Name)
	case Namespace:
		if s.Test.Name == "*" {
			return matcher{kinds: namespaceNode}
		}
		return matcher{kinds: namespaceNode, key: "xmlns:" + s.Test.Name}
	}
	return c.nameMatcher(elementNode, s.Test.Name)
}

// nameMatcher matches by namespace if the name's prefix is bound, and otherwise as the document writes names.
func (c *compiler) nameMatcher(kind nodeKind, name string) matcher {
	m := matcher{kinds: kind}
	prefix, local := value.SplitName(name)
	uri, isBound := c.namespaces[prefix]
	switch {
	case name == "*":
	case isBound && prefix != "":
		m.named = func(d *Document, id nodeID) bool {
			return (local == "*" || d.localNameOf(id) == local) && d.namespaceOf(id) == uri
		}
	case local == "*":
		beginning := prefix + ":"
		m.named = func(d *Document, id nodeID) bool { return strings.HasPrefix(d.nameOf(id), beginning) }
	default:
		m.key = name
	}
	return m
}
