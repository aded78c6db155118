// Package xpath parses XPath 1.0 and evaluates it on XML elements.
//
// It departs from the recommendation in three ways. A name whose prefix is not
// bound, or that has none, matches the name as the document writes it. A number
// may have an exponent. And there are the functions ends-with and lower-case.
//
// A [Query] is a tree of closures that work on the flat index in a [Document].
// Both keep their scratch memory between evaluations, and belong to one goroutine.
// A part of a query that many contexts share, such as an absolute path or one that
// begins by going up, is evaluated once for them all, also from one call to the next.
package xpath

import (
	"fmt"
	"math"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Query is a compiled expression.
type Query struct {
	result          resultFunc
	needsNamespaces bool
}

// Options say how a query is compiled.
type Options struct {
	Namespaces map[string]string // URIs by prefix
	All        bool              // a node set gives a list of its nodes, and not the first
}

// Compile compiles a tree that [Parse] gave.
func Compile(e *Expr, options Options) *Query {
	c := &compiler{namespaces: options.Namespaces, functions: functions()}
	q := &Query{needsNamespaces: e.HasStep(func(s Step) bool { return s.Axis == Namespace })}
	switch {
	case e.Type == Boolean:
		q.result = scalarResult(c.truth(e), value.NewBool)
	case e.Type == String:
		q.result = scalarResult(c.text(e), value.NewString)
	case e.Type == Number:
		q.result = numberResult(c.number(e))
	case options.All:
		q.result = listResult(c.nodes(e))
	default:
		q.result = firstResult(c.nodes(forFirst(e)))
	}
	return q
}

// Evaluate gives the value of the query at an element, which the document must have.
// An element comes back as it is, any other node as a string, and no node as Missing.
// It fails only on a number that is infinite or NaN.
func (q *Query) Evaluate(d *Document, element value.Value, arena *value.Arena) (value.Value, error) {
	d.index(q.needsNamespaces)
	return q.result(context{doc: d, node: d.places.find(d.nodes, element.Node()), position: 1, size: 1}, arena)
}

// resultFunc evaluates a whole query, and makes a value of what it gives.
type resultFunc func(context, *value.Arena) (value.Value, error)

func scalarResult[T any](evaluate eval[T], convert func(T) value.Value) resultFunc {
	return func(at context, _ *value.Arena) (value.Value, error) { return convert(evaluate(at)), nil }
}

func numberResult(number eval[float64]) resultFunc {
	return func(at context, arena *value.Arena) (value.Value, error) {
		n := number(at)
		if math.IsNaN(n) || math.IsInf(n, 0) {
			return value.Value{}, fmt.Errorf("the XPath gives %s, which is not a value", appendNumber(nil, n))
		}
		return value.NewNumber(arena.Keep(appendNumber(arena.Buffer(), n))), nil
	}
}

func listResult(nodes eval[[]nodeID]) resultFunc {
	return func(at context, arena *value.Arena) (value.Value, error) {
		mark := arena.Mark()
		for _, id := range nodes(at) {
			arena.Push("", at.doc.valueOf(id))
		}
		return arena.List(mark), nil
	}
}

func firstResult(nodes eval[[]nodeID]) resultFunc {
	return func(at context, _ *value.Arena) (value.Value, error) {
		if found := nodes(at); len(found) > 0 {
			return at.doc.valueOf(found[0]), nil
		}
		return value.Value{}, nil
	}
}

// SeesOutside reports whether the comments and instructions around the root element can change what e gives.
func (e *Expr) SeesOutside() bool { return e.HasStep(Step.reachesComments) }

func (s Step) reachesComments() bool {
	switch {
	case s.Deep && s.Axis != Child && s.Axis != Attribute:
		return true // the slashes pass through every node, and this step may stay there or go on from there
	case s.Test.Kind == NameTest || s.Test.Kind == TextTest:
		return false
	}
	return s.Axis != Self && s.Axis != Attribute && s.Axis != Namespace && !s.Axis.climbs()
}
