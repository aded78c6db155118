package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// listExtensions returns the functions of lists. Where Java changes a list, they give another.
func listExtensions() []Function {
	return []Function{
		extension("list:indexOf", "list, value", value.Int32Type, withItem((*call).firstIndex)),
		extension("list:lastIndexOf", "list, value", value.Int32Type, withItem((*call).lastIndex)),
		extension("list:contains", "list, value", value.BoolType, withItem((*call).hasItem)),
		extension("list:remove", "list, value", value.ListType, withItem((*call).withoutItem)),
		extension("list:containsAll", "list, other", value.BoolType, withOtherList((*call).hasAll)),
		extension("list:containsAny", "list, other", value.BoolType, withOtherList((*call).hasAny)),
		extension("list:retainAll", "list, other", value.ListType, withOtherList((*call).retained)),
		extension("list:removeAll", "list, other", value.ListType, withOtherList((*call).notRetained)),
		extension("list:addAll", "list, other, distinct?", value.ListType, buildAddAll),
		extension("list:add", "list, value, index?", value.ListType, func(c *call) Expr {
			return c.splice(2, 0, []Expr{c.arg(1)})
		}),
		extension("list:setValue", "list, index, value", value.ListType, func(c *call) Expr {
			return c.splice(1, 1, c.argsFrom(2))
		}),
		extension("list:removeByIndex", "list, index", value.ListType, func(c *call) Expr {
			return c.splice(1, 1, nil)
		}),
		extension("list:sort", "list", value.ListType, func(c *call) Expr { return c.onList(c.sortedAsInSiddhi) }),
	}
}

// identity returns text that two values share if they are equal. Unlike for ==, text is never equal to a number.
func (c *call) identity(v value.Value) string {
	v = c.a.AsData(v).Present()
	switch v.Kind() {
	case value.Number:
		d, _ := c.convert.decimal(v)
		return c.numberValue(d, 0).Raw()
	case value.String:
		return strconv.Quote(c.a.Text(v))
	case value.List, value.Object:
		var members []string
		for _, m := range c.a.Members(v) {
			members = append(members, strconv.Quote(m.Key)+c.identity(m.Value))
		}
		if v.Kind() == value.Object {
			slices.Sort(members)
		}
		return v.Kind().String() + "(" + strings.Join(members, ",") + ")"
	}
	return c.a.Text(v)
}

// isAmong returns a test for being equal to one of items.
func (c *call) isAmong(items ...value.Member) func(value.Member) bool {
	set := map[string]bool{}
	for _, item := range items {
		set[c.identity(item.Value)] = true
	}
	return func(m value.Member) bool { return set[c.identity(m.Value)] }
}

// withItem returns the builder of a function of a list and a value that it may hold.
func withItem(apply func(c *call, items []value.Member, item value.Member) value.Value) func(*call) Expr {
	return func(c *call) Expr {
		item := c.arg(1)
		return c.onList(func(items []value.Member) value.Value {
			return apply(c, items, value.Member{Value: item.Eval()})
		})
	}
}

func (c *call) firstIndex(items []value.Member, item value.Member) value.Value {
	return c.intValue(slices.IndexFunc(items, c.isAmong(item)))
}

func (c *call) lastIndex(items []value.Member, item value.Member) value.Value {
	isItem := c.isAmong(item)
	for i, m := range slices.Backward(items) {
		if isItem(m) {
			return c.intValue(i)
		}
	}
	return c.intValue(-1)
}

func (c *call) hasItem(items []value.Member, item value.Member) value.Value {
	return c.hasAny(items, []value.Member{item})
}

// withoutItem takes out the first that is equal.
func (c *call) withoutItem(items []value.Member, item value.Member) value.Value {
	if at := slices.IndexFunc(items, c.isAmong(item)); at >= 0 {
		items = slices.Delete(c.a.CopyMembers(items), at, at+1)
	}
	return c.a.ListOf(items)
}

// withOtherList returns the builder of a function of two lists.
func withOtherList(apply func(c *call, items, others []value.Member) value.Value) func(*call) Expr {
	return func(c *call) Expr {
		other := c.arg(1)
		return c.onList(func(items []value.Member) value.Value {
			if others, ok := c.convert.list(other.Eval()); ok {
				return apply(c, items, others)
			}
			return value.NewNull()
		})
	}
}

func (c *call) hasAll(items, others []value.Member) value.Value {
	lacking := slices.DeleteFunc(c.a.CopyMembers(others), c.isAmong(items...))
	return value.NewBool(len(lacking) == 0)
}

func (c *call) hasAny(items, others []value.Member) value.Value {
	return value.NewBool(slices.ContainsFunc(items, c.isAmong(others...)))
}

func (c *call) retained(items, others []value.Member) value.Value {
	stays := c.isAmong(others...)
	return c.a.ListOf(slices.DeleteFunc(c.a.CopyMembers(items), func(m value.Member) bool { return !stays(m) }))
}

func (c *call) notRetained(items, others []value.Member) value.Value {
	return c.a.ListOf(slices.DeleteFunc(c.a.CopyMembers(items), c.isAmong(others...)))
}

func buildAddAll(c *call) Expr {
	distinct := c.argOr(2, value.NewBool(false))
	return withOtherList(func(c *call, items, others []value.Member) value.Value {
		if c.convert.bool(distinct.Eval()).IsTrue() {
			others = c.newItems(items, others)
		}
		mark := c.a.Mark()
		c.a.PushAll(items)
		c.a.PushAll(others)
		return c.a.List(mark)
	})(c)
}

// newItems returns the first of each of others that items lacks.
func (c *call) newItems(items, others []value.Member) []value.Member {
	isOld := c.isAmong(items...)
	seen := map[string]bool{}
	return slices.DeleteFunc(c.a.CopyMembers(others), func(m value.Member) bool {
		identity := c.identity(m.Value)
		isRepeated := seen[identity]
		seen[identity] = true
		return isRepeated || isOld(m)
	})
}

// splice builds a function that removes some items of a list and puts others there.
// The index of the place is the argument at indexArg, or else the end of the list.
func (c *call) splice(indexArg, removed int, added []Expr) Expr {
	index := c.count(indexArg, 0)
	return c.onList(func(items []value.Member) value.Value {
		at, ok := index()
		switch {
		case !c.has(indexArg):
			at = len(items)
		case !ok:
			return value.NewNull()
		case at < 0 || at > len(items)-removed:
			return c.Frame.failf("%s: there is no index %d in a list of %d", c.node.Name, at, len(items))
		}
		mark := c.a.Mark()
		c.a.PushAll(items[:at])
		for _, item := range added {
			c.a.Push("", item.Eval().Present())
		}
		c.a.PushAll(items[at+removed:])
		return c.a.List(mark)
	})
}

// sortedAsInSiddhi orders text as text, digits or not, and without regard to case.
func (c *call) sortedAsInSiddhi(items []value.Member) value.Value {
	sorted := c.a.CopyMembers(items)
	slices.SortStableFunc(sorted, func(x, y value.Member) int {
		if x.Value.Kind() == value.String && y.Value.Kind() == value.String {
			return strings.Compare(strings.ToLower(c.a.Text(x.Value)), strings.ToLower(c.a.Text(y.Value)))
		}
		if x.Value.Kind() != value.Number || y.Value.Kind() != value.Number {
			c.Frame.failf("%s takes a list that is all text or all numbers", c.node.Name)
		}
		sign, _ := c.convert.order(x.Value, y.Value)
		return sign
	})
	return c.a.ListOf(sorted)
}
