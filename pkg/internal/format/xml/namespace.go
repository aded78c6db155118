package xml

import (
	"iter"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// scope is the namespaces that are declared at a place in the output.
type scope struct {
	uris     map[string]string // by prefix; an empty one is not declared
	replaced []binding         // what each declaration has hidden, innermost last
}

type binding struct{ prefix, uri string }

// enter returns what leave takes to undo the declarations of an element.
func (s *scope) enter() int { return len(s.replaced) }

func (s *scope) leave(mark int) {
	for len(s.replaced) > mark {
		last := len(s.replaced) - 1
		if hidden := s.replaced[last]; hidden.uri == "" {
			delete(s.uris, hidden.prefix)
		} else {
			s.uris[hidden.prefix] = hidden.uri
		}
		s.replaced = s.replaced[:last]
	}
}

func (s *scope) declare(prefix, uri string) {
	if s.uris == nil {
		s.uris = map[string]string{}
	}
	s.replaced = append(s.replaced, binding{prefix, s.uris[prefix]})
	s.uris[prefix] = uri
}

// allows reports whether name is legal for an element here.
func (s *scope) allows(name string) bool {
	prefix, _ := value.SplitName(name)
	return isQualifiedName(name) && (prefix == "" || prefix == "xml" || s.uris[prefix] != "")
}

// isLegalDeclaration reports whether XML lets a prefix stand for a URI.
func isLegalDeclaration(prefix, uri string) bool {
	switch {
	case prefix == "xml" || uri == value.XMLNamespace:
		return prefix == "xml" && uri == value.XMLNamespace
	case uri == "http://www.w3.org/2000/xmlns/":
		return false
	}
	return prefix == "" || uri != "" && prefix != "xmlns" && isLocalName(prefix)
}

// pushInherited pushes the declarations that an element has from its ancestors, as attributes. All
// that are in scope count, since text can use a prefix too. Of an ancestor with
// very many, or with onlyMentioned, it takes those that the element's markup mentions.
func pushInherited(a *value.Arena, element *value.Node, onlyMentioned bool) {
	var hidden map[string]bool
	push := func(prefix, uri string) {
		if _, isOwn := element.Declared(prefix); isOwn || hidden[prefix] {
			return
		}
		if prefix == "" && onlyMentioned && !usesPrefix(element, "") {
			return
		}
		if hidden == nil {
			hidden = map[string]bool{}
		}
		hidden[prefix] = true
		a.Push(prefix, value.NewString(uri))
	}
	for ancestor := element.Parent; ancestor != nil; ancestor = ancestor.Parent {
		if len(ancestor.Attrs) > 0 && (onlyMentioned || ancestor.HasManyAttrs()) {
			for prefix := range mentionedPrefixes(element.Source) {
				if uri, ok := ancestor.Declared(prefix); ok {
					push(prefix, uri)
				}
			}
			continue
		}
		for _, attr := range ancestor.Attrs {
			if prefix, ok := value.Declares(attr.Key); ok {
				push(prefix, attr.Value.Raw())
			}
		}
	}
}

// mentionedPrefixes yields the empty prefix, and each word of markup that stands before a colon.
func mentionedPrefixes(markup string) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := yield("")
		for more {
			var before string
			before, markup, more = strings.Cut(markup, ":")
			word := before[len(strings.TrimRightFunc(before, isNameChar)):]
			more = more && (word == "" || yield(word))
		}
	}
}

// InheritedPrefixes returns the attributes that declare the prefixes which an element's markup borrows.
func InheritedPrefixes(element *value.Node) string {
	var a value.Arena
	var attributes []byte
	pushInherited(&a, element, true)
	for _, inherited := range a.Take(0) {
		if inherited.Key != "" {
			attributes = appendDeclaration(attributes, &a, inherited)
		}
	}
	return string(attributes)
}

// appendDeclaration appends the attribute that declares a member's key as a prefix.
func appendDeclaration(dst []byte, a *value.Arena, declaration value.Member) []byte {
	dst = append(dst, " xmlns"...)
	if declaration.Key != "" {
		dst = append(dst, ':')
		dst = append(dst, declaration.Key...)
	}
	dst = append(dst, '=', '"')
	dst = appendValue(dst, a, declaration.Value, inAttribute)
	return append(dst, '"')
}

// usesPrefix reports whether a name in an element has a prefix that only the element's own tag could declare.
func usesPrefix(element *value.Node, prefix string) bool {
	has := func(m value.Member) bool {
		own, _ := value.SplitName(m.Key)
		return own == prefix
	}
	if has(value.Member{Key: element.Name}) || prefix != "" && slices.ContainsFunc(element.Attrs, has) {
		return true
	}
	return slices.ContainsFunc(element.Members, func(m value.Member) bool {
		if m.Value.Kind() != value.Element {
			return false
		}
		_, redeclares := m.Value.Node().Declared(prefix)
		return !redeclares && usesPrefix(m.Value.Node(), prefix)
	})
}
