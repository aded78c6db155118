package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// membership compiles "in". A long list that a loop searches again and again is hashed.
func (c *converter) membership(x, collection Expr) func() truth {
	const longList = 32
	var set itemSet
	latest, searches := 0, 0 // of that result of the memo
	return func() truth {
		v, list := x.Eval(), collection.Eval()
		if collection.memo == nil || list.Kind() != value.List || len(c.Arena.Members(list)) < longList {
			return c.isIn(v, list)
		}
		if latest != collection.memo.results {
			latest, searches = collection.memo.results, 0
		}
		searches++
		if searches == 1 {
			return c.isIn(v, list)
		}
		if searches == 2 {
			set = c.newItemSet(c.Arena.Members(list))
		}
		return c.isIn(v, c.candidates(&set, v))
	}
}

// itemSet is the items of a list by what they could be equal to.
type itemSet struct {
	scalars map[string][]value.Member // by hashKey, each without repeats
	always  []value.Member            // of all other kinds, and one of each for "in" to tell what the list holds
}

func (c *converter) newItemSet(items []value.Member) itemSet {
	set := itemSet{scalars: map[string][]value.Member{}}
	var hasKind [value.String + 1]bool
	for _, item := range items {
		v := item.Value.Scalar()
		if v.Kind() > value.String {
			set.always = append(set.always, item)
			continue
		}
		if !hasKind[v.Kind()] {
			hasKind[v.Kind()] = true
			set.always = append(set.always, item)
		}
		key := strings.Clone(c.hashKey(v))
		isRepeat := func(m value.Member) bool { return m.Value.Kind() == v.Kind() && m.Value.Raw() == v.Raw() }
		if !slices.ContainsFunc(set.scalars[key], isRepeat) {
			set.scalars[key] = append(set.scalars[key], value.Member{Value: v})
		}
	}
	return set
}

// candidates returns a list that has v if the set does.
func (c *converter) candidates(set *itemSet, v value.Value) value.Value {
	mark := c.Arena.Mark()
	c.Arena.PushAll(set.always)
	v = v.Scalar()
	if v.Kind() <= value.String {
		c.Arena.PushAll(set.scalars[c.hashKey(v)])
	}
	return c.Arena.List(mark)
}

// hashKey returns the same for any two scalars that are equal.
func (c *converter) hashKey(v value.Value) string {
	text := c.trimmed(v)
	switch truthIn(text) {
	case yes:
		return "1"
	case no:
		return "0"
	}
	digits, isNumber := text, v.Kind() == value.Number
	if !isNumber && text != "" {
		digits, isNumber = c.notation.Read(c.Arena, text)
	}
	if !isNumber {
		return text
	}
	d, _ := number.Parse(digits) // those that are too long share a key
	return c.Arena.Keep(d.Append(c.Arena.Buffer(), 0))
}
