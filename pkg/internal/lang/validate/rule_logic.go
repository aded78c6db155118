package validate

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// logicRule compiles the keywords that hold a value to further schemas.
func (k *keyword) logicRule() rule {
	switch k.name {
	case "$ref", "$dynamicRef":
		return k.reference()
	case "allOf":
		nodes := k.inPlace(k.subschemas()...)
		return func(c *Checker, v value.Value, seen marks) bool {
			return !slices.ContainsFunc(nodes, func(n *node) bool { return !c.passes(n, v, seen) })
		}
	case "anyOf":
		return k.matching(k.subschemas(), func(count int) bool { return count > 0 })
	case "oneOf":
		return k.matching(k.subschemas(), func(count int) bool { return count == 1 })
	case "not":
		n := k.inPlace(k.subschema(k.value))[0]
		return func(c *Checker, v value.Value, _ marks) bool { return c.holds(k, !c.passes(n, v, nil)) }
	case "if":
		return k.condition()
	}
	return nil
}

func (k *keyword) reference() rule {
	ref := &reference{keyword: k}
	k.loader.references = append(k.loader.references, ref)
	return func(c *Checker, v value.Value, seen marks) bool {
		if ref.anchor != "" {
			for _, scope := range c.scopes {
				if outer := scope.dynamicAnchors[ref.anchor]; outer != nil {
					return c.passes(outer, v, seen)
				}
			}
		}
		return c.passes(ref.target, v, seen)
	}
}

// matching returns the rule about how many of the nodes a value passes.
func (k *keyword) matching(nodes []*node, isRight func(count int) bool) rule {
	k.inPlace(nodes...)
	return func(c *Checker, v value.Value, seen marks) bool {
		count := 0
		for _, n := range nodes {
			if c.passes(n, v, seen) {
				count++
			}
		}
		return c.holds(k, isRight(count))
	}
}

func (k *keyword) condition() rule {
	branch := func(name string) *node {
		schema := k.sibling(name)
		if schema.IsNull() {
			schema = value.NewBool(true)
		}
		return k.loader.node(k.node.resource, schema, name)
	}
	test, then, otherwise := k.subschema(k.value), branch("then"), branch("else")
	k.inPlace(test, then, otherwise)
	return func(c *Checker, v value.Value, seen marks) bool {
		if c.passes(test, v, seen) {
			return c.passes(then, v, seen)
		}
		return c.passes(otherwise, v, seen)
	}
}
