package validate

import (
	"math"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// listRule compiles the keywords about the items of a list.
func (k *keyword) listRule() rule {
	hasTuple := k.sibling("items").Kind() == value.List
	switch {
	case k.name == "items" && hasTuple && !k.node.resource.draft7:
		k.faultf("a list of items is prefixItems in draft 2020-12; for draft-07, say so in $schema")
	case k.name == "prefixItems", k.name == "items" && hasTuple:
		return on(value.List, leadingItems(k.subschemas()))
	case k.name == "items":
		return on(value.List, k.itemsAfter("prefixItems"))
	case k.name == "additionalItems" && hasTuple:
		return on(value.List, k.itemsAfter("items"))
	case k.name == "unevaluatedItems":
		return on(value.List, k.unevaluated())
	case k.name == "contains":
		return on(value.List, k.contains())
	case k.name == "uniqueItems" && k.value.IsTrue():
		return on(value.List, k.uniqueItems)
	}
	return nil
}

func leadingItems(nodes []*node) rule {
	return func(c *Checker, list value.Value, seen marks) bool {
		for i := range min(len(nodes), len(c.arena.Members(list))) {
			if !c.memberPasses(nodes[i], list, i, seen) {
				return false
			}
		}
		return true
	}
}

// itemsAfter returns the rule for the items that another keyword has no schema for.
func (k *keyword) itemsAfter(leading string) rule {
	n := k.subschema(k.value)
	start := len(k.arena().Members(k.sibling(leading)))
	return func(c *Checker, list value.Value, seen marks) bool {
		for i := start; i < len(c.arena.Members(list)); i++ {
			if !c.memberPasses(n, list, i, seen) {
				return false
			}
		}
		return true
	}
}

// unevaluated returns the rule for the members of a list or object that no other rule has looked at.
func (k *keyword) unevaluated() rule {
	n := k.subschema(k.value)
	return func(c *Checker, holder value.Value, seen marks) bool {
		for i := range seen {
			if !seen[i] && !c.memberPasses(n, holder, i, seen) {
				return false
			}
		}
		return true
	}
}

func (k *keyword) contains() rule {
	n := k.subschema(k.value)
	fewest, most := k.count("minContains", 1), k.count("maxContains", math.MaxInt64)
	return func(c *Checker, list value.Value, seen marks) bool {
		var count int64
		for i := range c.arena.Members(list) {
			if c.memberPasses(n, list, i, seen) {
				count++
			}
		}
		return c.holds(k, fewest <= count && count <= most)
	}
}

// count returns the whole number of a sibling.
func (k *keyword) count(name string, fallback int64) int64 {
	v := k.sibling(name)
	if v.IsNull() {
		return fallback
	}
	n, _ := k.decimal(v).Int64()
	return n
}

func (k *keyword) uniqueItems(c *Checker, list value.Value, _ marks) bool {
	taken := map[string]bool{}
	for i, item := range c.arena.Members(list) {
		identity := c.arena.Keep(c.appendIdentity(c.arena.Buffer(), item.Value))
		if taken[identity] {
			c.fail(k, "a repeat")
			return c.failIn(syntax.Step{Kind: syntax.IndexStep, Index: i})
		}
		taken[identity] = true
	}
	return true
}
