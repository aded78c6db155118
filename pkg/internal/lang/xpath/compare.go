package xpath

import (
	"math"
	"slices"
)

// comparison compiles =, !=, <, <=, > and >=. A comparison with a node set holds if it does for any node.
func (c *compiler) comparison(operator string, a, b *Expr) eval[bool] {
	if a.Type != NodeSet && b.Type == NodeSet {
		return c.comparison(mirrored(operator), b, a)
	}
	if a.Type == NodeSet && b.Type == Boolean {
		return c.comparison(operator, &Expr{Kind: Call, Type: Boolean, Text: "boolean", Args: []*Expr{a}}, b)
	}
	if c.dependenceOf(b).isNone() && goesSideways(a) {
		return c.truth(forComparison(operator, a, b))
	}
	switch operator {
	case "=", "!=":
		return c.equality(operator == "=", a, b)
	case ">", ">=":
		return order(operator == ">=", c.extreme(b, isLess), c.extreme(a, isGreater))
	}
	return order(operator == "<=", c.extreme(a, isLess), c.extreme(b, isGreater))
}

// mirrored returns the operator that says the same with its operands swapped.
func mirrored(operator string) string {
	switch operator[0] {
	case '<':
		return ">" + operator[1:]
	case '>':
		return "<" + operator[1:]
	}
	return operator
}

func order(orEqual bool, low, high eval[float64]) eval[bool] {
	if orEqual {
		return func(at context) bool { return low(at) <= high(at) }
	}
	return func(at context) bool { return low(at) < high(at) }
}

func isLess(a, b float64) bool    { return a < b }
func isGreater(a, b float64) bool { return a > b }

// extreme compiles the least or the greatest number among the nodes of e, which alone decides an order.
func (c *compiler) extreme(e *Expr, beats func(a, b float64) bool) eval[float64] {
	if e.Type != NodeSet {
		return c.number(e)
	}
	if isContext(e) {
		return func(at context) float64 { return at.doc.numberOf(at.node) }
	}
	return hoist(c, e, func(e *Expr) eval[float64] {
		nodes := c.nodes(e)
		return func(at context) float64 {
			best := math.NaN()
			for _, id := range nodes(at) {
				if n := at.doc.numberOf(id); math.IsNaN(best) || beats(n, best) {
					best = n
				}
			}
			return best
		}
	})
}

// equality compiles = or !=. If only one operand is a node set, it is a.
func (c *compiler) equality(equal bool, a, b *Expr) eval[bool] {
	switch {
	case b.Type == NodeSet:
		return c.setsEqual(equal, a, b)
	case a.Type == NodeSet && b.Type == Number:
		return setEquals(c, equal, a, c.number(b), (*Document).numberOf)
	case a.Type == NodeSet:
		return setEquals(c, equal, a, c.text(b), (*Document).stringOf)
	case a.Type == Boolean || b.Type == Boolean:
		return scalarsEqual(equal, c.truth(a), c.truth(b))
	case a.Type == Number || b.Type == Number:
		return scalarsEqual(equal, c.number(a), c.number(b))
	}
	return scalarsEqual(equal, c.text(a), c.text(b))
}

func scalarsEqual[T comparable](equal bool, a, b eval[T]) eval[bool] {
	return func(at context) bool { return (a(at) == b(at)) == equal }
}

func setEquals[T comparable](
	c *compiler, equal bool, set *Expr, scalar eval[T], convert func(*Document, nodeID) T,
) eval[bool] {
	if c.isHoisted(set) {
		values := tableOf(c, set, convert)
		return func(at context) bool { return values(at).has(equal, scalar(at)) }
	}
	nodes := c.nodes(set)
	return func(at context) bool {
		other := scalar(at)
		for _, id := range nodes(at) {
			if (convert(at.doc, id) == other) == equal {
				return true
			}
		}
		return false
	}
}

// setsEqual looks the nodes of one set up in a table of the other, which is the one that lasts longer.
func (c *compiler) setsEqual(equal bool, a, b *Expr) eval[bool] {
	if c.dependenceOf(a).outlasts(c.dependenceOf(b)) {
		a, b = b, a
	}
	nodes, values := c.nodes(a), tableOf(c, b, (*Document).stringOf)
	return func(at context) bool {
		table := values(at)
		for _, id := range nodes(at) {
			if table.has(equal, at.doc.stringOf(id)) {
				return true
			}
		}
		return false
	}
}

// table holds the values of a node set, for many comparisons with it.
type table[T comparable] struct {
	values   []T
	isMixed  bool // some value differs from the first
	searches int
	index    map[T]bool // made once it pays
}

func tableOf[T comparable](c *compiler, e *Expr, convert func(*Document, nodeID) T) eval[*table[T]] {
	return hoistInto(c, e, func(e *Expr) filler[table[T]] {
		nodes := c.nodes(e)
		return func(at context, t *table[T]) {
			*t = table[T]{values: t.values[:0]}
			for _, id := range nodes(at) {
				v := convert(at.doc, id)
				t.values = append(t.values, v)
				t.isMixed = t.isMixed || v != t.values[0]
			}
		}
	})
}

// has reports whether some value is equal to v or, without equal, differs from it.
func (t *table[T]) has(equal bool, v T) bool {
	if !equal {
		return t.isMixed || len(t.values) > 0 && t.values[0] != v
	}
	const few = 16
	t.searches++
	if min(len(t.values), t.searches) <= few {
		return slices.Contains(t.values, v)
	}
	if t.index == nil {
		t.index = make(map[T]bool, len(t.values))
		for _, each := range t.values {
			t.index[each] = true
		}
	}
	return t.index[v]
}
