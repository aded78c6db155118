package value

import "strings"

// The namespaces that evmap knows by name.
const (
	XMLNamespace            = "http://www.w3.org/XML/1998/namespace"
	SchemaInstanceNamespace = "http://www.w3.org/2001/XMLSchema-instance"
)

// Declares returns the prefix that an attribute declares, which is empty for the default namespace.
func Declares(attribute string) (prefix string, ok bool) {
	if attribute == "xmlns" {
		return "", true
	}
	prefix, ok = strings.CutPrefix(attribute, "xmlns:")
	return prefix, ok && prefix != ""
}

// SetAttrs gives an element that is being built its attributes.
func (n *Node) SetAttrs(attrs []Member) {
	n.Attrs = attrs
	n.index = nil
	if len(attrs) > manyAttributes {
		n.index = indexNamespaces(attrs)
	}
}

// HasManyAttrs reports whether n has too many attributes to go through for each element inside it.
func (n *Node) HasManyAttrs() bool { return len(n.Attrs) > manyAttributes }

// Declared returns the URI that n itself declares for a prefix.
func (n *Node) Declared(prefix string) (uri string, ok bool) {
	if n.index != nil && n.index.namespaces != nil {
		uri, ok = n.index.namespaces[prefix]
		return uri, ok
	}
	for i := range n.Attrs {
		attr := &n.Attrs[i]
		if declared, ok := Declares(attr.Key); ok && declared == prefix {
			return attr.Value.text, true
		}
	}
	return "", false
}

// Namespace returns the URI that prefix stands for at n, or "" if it is not
// declared. The empty prefix gives the default namespace.
func (n *Node) Namespace(prefix string) string {
	if prefix == "xml" {
		return XMLNamespace
	}
	for ; n != nil; n = n.Parent {
		if uri, ok := n.Declared(prefix); ok {
			return uri
		}
	}
	return ""
}

// IsNilAttr reports whether an attribute of n is XML Schema's nil. A fragment
// that has lost its declarations is taken to mean that by the usual prefix.
func (n *Node) IsNilAttr(name string) bool {
	prefix, ok := strings.CutSuffix(name, ":nil")
	if !ok {
		return false
	}
	uri := n.Namespace(prefix)
	return uri == SchemaInstanceNamespace || uri == "" && prefix == "xsi"
}

// SaysNil reports whether n's attributes make it null.
func (n *Node) SaysNil() bool {
	for i := range n.Attrs {
		if attr := &n.Attrs[i]; n.IsNilAttr(attr.Key) {
			truth := strings.TrimSpace(attr.Value.text)
			return truth == "true" || truth == "1"
		}
	}
	return false
}
