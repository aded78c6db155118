package syntax

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// primary reads an operand, up to the steps and calls that follow it.
func (p *parser) primary() *Node {
	first := p.token
	n := &Node{At: first.start, Start: first.start}
	switch {
	case p.is(".."): // its first step follows
		n.Kind, n.Name = PathNode, Here
		return n
	case p.is("."):
		p.failAt(first.start, "a path does not begin with a dot: write a.b, or $ for the whole event")
	case p.is("("):
		return p.parenthesised()
	case p.accept("["):
		n.Kind = ListNode
		n.Args = p.list("]")
	case p.is("{"):
		p.object(n)
	case first.kind == variableToken:
		n.Kind, n.Name = PathNode, first.text
		p.advance()
	case p.accept("@"):
		n.Kind, n.Name = PathNode, Here
	case first.kind == quotedToken || first.kind == nameToken && !isKeyword(first.text):
		p.fieldOrCall(n)
	default:
		n.Value = p.literal()
	}
	n.End = p.previousEnd
	return n
}

func (p *parser) parenthesised() *Node {
	start := p.token.start
	p.advance()
	inner := p.expression()
	p.expect(")")
	if inner.Kind == PathNode {
		// Further steps apply to a list as a whole, and not to each of its items.
		return &Node{Kind: PathNode, Args: []*Node{inner}, At: start, Start: start, End: p.previousEnd}
	}
	inner.piped = false
	inner.Start, inner.End = start, p.previousEnd
	return inner
}

// fieldOrCall reads what begins with a name into n.
func (p *parser) fieldOrCall(n *Node) {
	name := p.token
	p.advance()
	if name.kind == nameToken && p.accept("(") {
		n.Kind, n.Name = CallNode, name.text
		n.Args = p.list(")")
		return
	}
	n.Kind, n.Name = PathNode, Here
	n.Steps = []Step{{Key: name.text, Start: name.start, End: name.end}}
}

func (p *parser) literal() value.Value {
	var v value.Value
	switch {
	case p.accept("-"): // unary has seen that a digit follows
		v = value.NewNumber("-" + p.token.text)
	case p.is("true", "false", "null"):
		v = value.FromJSON(p.token.text)
	case p.token.kind == numberToken:
		v = value.NewNumber(p.token.text)
	case p.token.kind == stringToken:
		v = value.NewString(p.token.text)
	default:
		p.unexpected("a value")
		return v
	}
	p.advance()
	return v
}

func (p *parser) list(closer string) []*Node {
	var items []*Node
	for !p.is(closer) && p.err == nil {
		items = append(items, p.expression())
		if !p.accept(",") {
			break
		}
	}
	p.expect(closer)
	return items
}

func (p *parser) object(n *Node) {
	n.Kind = ObjectNode
	p.colons++
	p.advance()
	for !p.is("}") && p.err == nil {
		p.key(n)
		p.expect(":")
		n.Args = append(n.Args, p.expression())
		if !p.accept(",") {
			break
		}
	}
	p.colons--
	p.expect("}")
}

// key reads the next key of an object.
func (p *parser) key(object *Node) {
	key := p.token
	switch {
	case key.kind != nameToken && key.kind != quotedToken && key.kind != stringToken:
		p.unexpected("a key")
	case slices.Contains(object.Keys, key.text):
		p.failAt(key.start, "the key %s is given twice", message.Quote(key.text))
	}
	object.Keys = append(object.Keys, key.text)
	object.KeySpans = append(object.KeySpans, Span{key.start, key.end})
	p.advance()
}
