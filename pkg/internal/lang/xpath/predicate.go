package xpath

import "math"

// predicate returns those of the nodes that pass. It does not write to its argument.
type predicate func(d *Document, nodes []nodeID) []nodeID

type predicates []predicate

func (all predicates) apply(d *Document, nodes []nodeID) []nodeID {
	for _, narrow := range all {
		nodes = narrow(d, nodes)
	}
	return nodes
}

// isPositional reports whether a predicate asks where a node stands among the others.
func (c *compiler) isPositional(e *Expr) bool {
	d := c.dependenceOf(e)
	return e.Type == Number || d.position || d.size
}

// inPredicate returns the compiler for a predicate, which is evaluated many times whatever is remembered around it.
func (c *compiler) inPredicate() *compiler {
	return &compiler{namespaces: c.namespaces, functions: c.functions}
}

func (c *compiler) predicates(exprs []*Expr, reverse bool) predicates {
	var all predicates
	for _, e := range exprs {
		all = append(all, c.inPredicate().predicate(e, reverse))
	}
	return all
}

func (c *compiler) predicate(e *Expr, reverse bool) predicate {
	if e.Type == Number {
		position := &Expr{Kind: Call, Type: Number, Text: "position"}
		e = &Expr{Kind: Operation, Type: Boolean, Text: "=", Args: []*Expr{position, e}}
	}
	if e.Kind == Operation && e.Type == Boolean {
		if c.isBound(e.Text, e.Args[0], e.Args[1]) {
			return window(e.Text, c.number(e.Args[1]), reverse)
		}
		if c.isBound(e.Text, e.Args[1], e.Args[0]) {
			return window(mirrored(e.Text), c.number(e.Args[0]), reverse)
		}
	}
	return filter(c.truth(e), reverse)
}

// isBound reports whether an operation sets position() against a number that is the same for all the nodes.
func (c *compiler) isBound(operator string, position, bound *Expr) bool {
	if operator != "=" && operator[0] != '<' && operator[0] != '>' {
		return false
	}
	d := c.dependenceOf(bound)
	isPosition := position.Kind == Call && position.Text == "position"
	return isPosition && bound.Type == Number && !d.node && !d.position
}

func filter(passes eval[bool], reverse bool) predicate {
	var passed []nodeID
	return func(d *Document, nodes []nodeID) []nodeID {
		passed = passed[:0]
		size := int32(len(nodes))
		for i, id := range nodes {
			position := int32(i) + 1
			if reverse {
				position = size - int32(i)
			}
			if passes(context{d, id, position, size}) {
				passed = append(passed, id)
			}
		}
		return passed
	}
}

// window keeps a range of positions, without a look at the other nodes.
func window(operator string, bound eval[float64], reverse bool) predicate {
	return func(d *Document, nodes []nodeID) []nodeID {
		size := len(nodes)
		first, last := positionsWhere(operator, bound(context{doc: d, size: int32(size)}))
		first = max(first, 1)
		last = min(last, float64(size))
		switch {
		case first > last || math.IsNaN(first) || math.IsNaN(last):
			return nil
		case reverse:
			return nodes[size-int(last) : size-int(first)+1]
		}
		return nodes[int(first)-1 : int(last)]
	}
}

// positionsWhere returns the range of whole numbers that stand to bound as the operator says.
func positionsWhere(operator string, bound float64) (first, last float64) {
	switch operator {
	case "<":
		return 1, math.Ceil(bound) - 1
	case "<=":
		return 1, math.Floor(bound)
	case ">":
		return math.Floor(bound) + 1, math.Inf(1)
	case ">=":
		return math.Ceil(bound), math.Inf(1)
	}
	return math.Ceil(bound), math.Floor(bound)
}
