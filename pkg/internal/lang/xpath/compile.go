package xpath

import (
	"math"
	"strconv"
)

// context is where an expression is evaluated.
type context struct {
	doc            *Document
	node           nodeID
	position, size int32
}

// eval is a compiled expression. A node set is in document order, without
// repeats. It belongs to the closure that gave it: nothing else may write to it,
// and it is good until that closure is called again.
type eval[T any] func(context) T

func constant[T any](result T) eval[T] { return func(context) T { return result } }

func mapped[A, B any](operand eval[A], apply func(A) B) eval[B] {
	return func(at context) B { return apply(operand(at)) }
}

// compiler has a method for each type, which converts an expression of another.
type compiler struct {
	namespaces map[string]string
	functions  map[string]function
	remembered *dependence // of the innermost expression around this one that is remembered, within one predicate
}

func (c *compiler) nodes(e *Expr) eval[[]nodeID] { return hoistList(c, e, c.buildNodes) }
func (c *compiler) truth(e *Expr) eval[bool]     { return hoist(c, e, c.buildTruth) }
func (c *compiler) number(e *Expr) eval[float64] { return hoist(c, e, c.buildNumber) }
func (c *compiler) text(e *Expr) eval[string]    { return hoist(c, e, c.buildText) }

func (c *compiler) buildNodes(e *Expr) eval[[]nodeID] {
	switch e.Kind {
	case Call:
		return c.functions[e.Text].nodes(c, e.Args)
	case Operation:
		return unionOf(c.nodes(e.Args[0]), c.nodes(e.Args[1]))
	case Filter:
		nodes, narrow := c.nodes(e.Args[0]), c.predicates(e.Predicates, false)
		return func(at context) []nodeID { return narrow.apply(at.doc, nodes(at)) }
	}
	return c.path(e)
}

func (c *compiler) buildTruth(e *Expr) eval[bool] {
	switch {
	case e.Type == NodeSet:
		nodes := c.nodes(forExistence(e))
		return func(at context) bool { return len(nodes(at)) > 0 }
	case e.Type == Number:
		return mapped(c.number(e), func(n float64) bool { return n != 0 && !math.IsNaN(n) })
	case e.Type == String:
		return mapped(c.text(e), func(text string) bool { return text != "" })
	case e.Kind == Call:
		return c.functions[e.Text].truth(c, e.Args)
	case e.Text == "and":
		a, b := c.truth(e.Args[0]), c.truth(e.Args[1])
		return func(at context) bool { return a(at) && b(at) }
	case e.Text == "or":
		a, b := c.truth(e.Args[0]), c.truth(e.Args[1])
		return func(at context) bool { return a(at) || b(at) }
	}
	return c.comparison(e.Text, e.Args[0], e.Args[1])
}

func (c *compiler) buildNumber(e *Expr) eval[float64] {
	switch {
	case e.Type == Boolean:
		return mapped(c.truth(e), oneOrZero)
	case e.Type != Number:
		return mapped(c.text(e), parseNumber)
	case e.Kind == Literal:
		return constant(e.Number)
	case e.Kind == Call:
		return c.functions[e.Text].number(c, e.Args)
	case len(e.Args) == 1:
		return mapped(c.number(e.Args[0]), func(n float64) float64 { return -n })
	}
	return arithmetic(e.Text, c.number(e.Args[0]), c.number(e.Args[1]))
}

func (c *compiler) buildText(e *Expr) eval[string] {
	switch {
	case e.Type == NodeSet:
		return c.describeFirst(e, (*Document).stringOf)
	case e.Type == Boolean:
		return mapped(c.truth(e), strconv.FormatBool)
	case e.Type == Number:
		number := c.number(e)
		return func(at context) string { return at.doc.text.number(number(at)) }
	case e.Kind == Literal:
		return constant(e.Text)
	}
	return c.functions[e.Text].text(c, e.Args)
}

// describeFirst compiles a string about the first node of e, which is empty if there is none.
func (c *compiler) describeFirst(e *Expr, describe func(*Document, nodeID) string) eval[string] {
	if isContext(e) {
		return func(at context) string { return describe(at.doc, at.node) }
	}
	nodes := c.nodes(forFirst(e))
	return func(at context) string {
		if found := nodes(at); len(found) > 0 {
			return describe(at.doc, found[0])
		}
		return ""
	}
}

// texts compiles the string of each node, or the one string of any other type.
func (c *compiler) texts(e *Expr) eval[[]string] {
	var texts []string
	if e.Type != NodeSet {
		text := c.text(e)
		return func(at context) []string {
			texts = append(texts[:0], text(at))
			return texts
		}
	}
	nodes := c.nodes(e)
	return func(at context) []string {
		texts = texts[:0]
		for _, id := range nodes(at) {
			texts = append(texts, at.doc.stringOf(id))
		}
		return texts
	}
}

func oneOrZero(truth bool) float64 {
	if truth {
		return 1
	}
	return 0
}

func arithmetic(operator string, a, b eval[float64]) eval[float64] {
	switch operator {
	case "+":
		return func(at context) float64 { return a(at) + b(at) }
	case "-":
		return func(at context) float64 { return a(at) - b(at) }
	case "*":
		return func(at context) float64 { return a(at) * b(at) }
	case "div":
		return func(at context) float64 { return a(at) / b(at) }
	}
	return func(at context) float64 { return math.Mod(a(at), b(at)) }
}

func unionOf(left, right eval[[]nodeID]) eval[[]nodeID] {
	var merged []nodeID
	return func(at context) []nodeID {
		a, b := left(at), right(at)
		if len(a) == 0 {
			return b
		}
		if len(b) == 0 {
			return a
		}
		merged = merged[:0]
		for len(a) > 0 && len(b) > 0 {
			next := min(a[0], b[0])
			merged = append(merged, next)
			if a[0] == next {
				a = a[1:]
			}
			if b[0] == next {
				b = b[1:]
			}
		}
		merged = append(merged, a...)
		merged = append(merged, b...)
		return merged
	}
}
