package yamledit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// node is a value in its place. Its span has its anchor and tag, and no blank or comment at either end.
type node struct {
	Span
	kind    yaml.Kind
	style   yaml.Style
	isFlow  bool // it is a collection in brackets, or stands in one
	entries []entry
}

// entry is a member of a collection. An item's key is its dash, or in brackets is empty.
type entry struct {
	name  string
	key   Span
	slot  int // just past the colon or the dash
	value *node
}

func (n *node) index(key string) int {
	if n.kind == yaml.SequenceNode {
		return indexIn(key, len(n.entries))
	}
	return slices.IndexFunc(n.entries, func(e entry) bool { return e.name == key })
}

// isBlock reports whether the node is a collection that is laid out by indentation.
func (n *node) isBlock() bool { return len(n.entries) > 0 && !n.isFlow }

// locator finds where nodes end, which the library does not tell.
type locator struct {
	text  string
	lines []int // where each begins
	// The latest position that was asked for, since the next is usually further along the same line.
	line, column, offset int
}

func newLocator(text string) *locator {
	l := &locator{text: text, lines: []int{0}}
	for at := nextLine(text, 0); at < len(text); at = nextLine(text, at) {
		l.lines = append(l.lines, at)
	}
	return l
}

// startOf returns the offset of a node, whose column counts characters.
func (l *locator) startOf(n *yaml.Node) int {
	if n.Line > len(l.lines) {
		return len(l.text)
	}
	if n.Line != l.line || n.Column < l.column {
		l.line, l.column, l.offset = n.Line, 1, l.lines[max(n.Line, 1)-1]
	}
	for ; l.column < n.Column; l.column++ {
		_, size := utf8.DecodeRuneInString(l.text[l.offset:])
		l.offset += size
	}
	return l.offset
}

// node locates a value. One that is written as nothing is at slot.
func (l *locator) node(from *yaml.Node, slot int, inFlow bool) *node {
	n := &node{Span: Span{slot, slot}, kind: from.Kind, style: from.Style}
	n.isFlow = inFlow || from.Style&yaml.FlowStyle != 0
	if isAbsent(from) {
		return n
	}
	n.Start = l.startOf(from)
	switch from.Kind {
	case yaml.AliasNode:
		n.End = min(len(l.text), n.Start+len("*")+len(from.Value))
	case yaml.ScalarNode:
		n.End = l.scalarEnd(from, l.pastProperties(from, n.Start))
	default:
		l.collection(n, from)
	}
	return n
}

// pastProperties returns the offset after a node's anchor and tag.
func (l *locator) pastProperties(n *yaml.Node, at int) int {
	for _, has := range []bool{n.Anchor != "", n.Style&yaml.TaggedStyle != 0} {
		if has {
			at = indexAnyFrom(l.text, skipSpace(l.text, at), whiteSpace+",]}")
		}
	}
	return at
}

func (l *locator) scalarEnd(n *yaml.Node, at int) int {
	switch {
	case n.Style&yaml.DoubleQuotedStyle != 0:
		return doubleQuotedEnd(l.text, skipSpace(l.text, at))
	case n.Style&yaml.SingleQuotedStyle != 0:
		return singleQuotedEnd(l.text, skipSpace(l.text, at))
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		header := skipSpace(l.text, at)
		if strings.Trim(n.Value, whiteSpace) == "" {
			return indexAnyFrom(l.text, header, whiteSpace)
		}
		return verbatimEnd(l.text, nextLine(l.text, header), n.Value)
	case n.Value == "":
		return at
	}
	return verbatimEnd(l.text, skipSpace(l.text, at), n.Value)
}

func (l *locator) collection(n *node, from *yaml.Node) {
	n.End = l.pastProperties(from, n.Start)
	// A pair that is an item, as in [a: b], has no brackets of its own.
	pastOpener, hasBrackets := past(l.text, n.End, "[{")
	hasBrackets = hasBrackets && n.isFlow
	if hasBrackets {
		n.End = pastOpener
	}
	if from.Kind == yaml.MappingNode {
		l.pairs(n, from)
	} else {
		l.items(n, from)
	}
	if hasBrackets {
		n.End, _ = past(l.text, n.End, ",")
		n.End, _ = past(l.text, n.End, "]}")
	}
}

func (l *locator) pairs(n *node, from *yaml.Node) {
	for pair := range slices.Chunk(from.Content, 2) {
		e := entry{name: pair[0].Value, key: l.node(pair[0], n.End, n.isFlow).Span}
		e.slot, _ = past(l.text, e.key.End, ":")
		e.value = l.node(pair[1], e.slot, n.isFlow)
		n.entries = append(n.entries, e)
		n.End = e.value.End
	}
}

func (l *locator) items(n *node, from *yaml.Node) {
	for _, item := range from.Content {
		start := n.End
		slot := n.End
		if !n.isFlow {
			start = skipSpace(l.text, n.End)
			slot, _ = past(l.text, start, "-")
		}
		value := l.node(item, slot, n.isFlow)
		if n.isFlow {
			start, slot = value.Start, value.Start
		}
		n.entries = append(n.entries, entry{key: Span{start, slot}, slot: slot, value: value})
		n.End = value.End
	}
}
