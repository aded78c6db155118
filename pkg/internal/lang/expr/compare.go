package expr

import (
	"slices"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/timestamp"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

func (c *converter) equal(a, b value.Value) bool {
	a = c.Arena.AsData(a.Scalar())
	b = c.Arena.AsData(b.Scalar())
	if a.Kind() > b.Kind() {
		a, b = b, a
	}
	switch {
	case a.IsNull() || b.IsNull():
		return a.IsNull() && b.IsNull()
	case a.Kind() == value.Number && b.Kind() <= value.String:
		sign, ok := c.order(a, b)
		return ok && sign == 0
	case a.Kind() == value.Bool && b.Kind() == value.String:
		return truthIn(c.trimmed(b)) == truthOf(a.IsTrue())
	case a.Kind() != b.Kind():
		return false
	case a.Kind() <= value.String:
		return c.equalTexts(a, b)
	}
	return c.equalMembers(c.Arena.Members(a), c.Arena.Open(b))
}

// equalTexts compares as [AppendKey] does, and so by their spelling if either has half a surrogate pair.
func (c *converter) equalTexts(a, b value.Value) bool {
	halves := &c.Arena.Changes[value.HalfSurrogate]
	before := *halves
	isEqual := c.Arena.Text(a) == c.Arena.Text(b)
	if *halves == before {
		return isEqual
	}
	*halves = before // since nothing has been replaced in the event
	return isEqual && a.Raw() == b.Raw()
}

// equalMembers compares lists item by item, and objects key by key in any order.
func (c *converter) equalMembers(these []value.Member, b value.Value) bool {
	those := c.Arena.Members(b)
	if len(these) != len(those) {
		return false
	}
	indexed := false
	for i, m := range these {
		other := those[i].Value
		if m.Key != those[i].Key {
			if !indexed {
				b = c.Arena.Indexed(b)
				indexed = true
			}
			other = c.Arena.Get(b, m.Key)
		}
		if other.Kind() == value.Missing || !c.alike(m.Value, other) {
			return false
		}
	}
	return true
}

// alike is equal, except that text which is no number just differs from one.
func (c *converter) alike(a, b value.Value) bool {
	err := c.Err
	same := c.equal(a, b)
	c.Err = err
	return same
}

func (c *converter) isIn(v, collection value.Value) truth {
	if collection.Kind() == value.Object {
		key, ok := c.text(v)
		return truthOf(ok && c.Arena.Get(collection, key).Kind() != value.Missing)
	}
	items, _ := c.list(collection)
	for _, item := range items {
		if c.alike(v, item.Value) {
			return yes
		}
	}
	for _, item := range items {
		if item.Value.Kind() != value.Number {
			return no
		}
	}
	if len(items) > 0 {
		c.equal(v, items[0].Value) // text is read as a number against numbers
	}
	return no
}

// order compares two values, and returns false if either is null.
func (c *converter) order(a, b value.Value) (sign int, ok bool) {
	a, b = a.Scalar(), b.Scalar()
	if a.IsNull() || b.IsNull() {
		return 0, false
	}
	if a.Kind() == value.String && b.Kind() == value.String && !c.areNumbers(c.trimmed(a), c.trimmed(b)) {
		return strings.Compare(sortKey(c.Arena.Text(a)), sortKey(c.Arena.Text(b))), true
	}
	x, hasLeft := c.decimal(a)
	y, hasRight := c.decimal(b)
	return number.Compare(x, y), hasLeft && hasRight
}

// sortKey returns text, but a time with a zone as it is in UTC, without its Z and trailing zeros.
// Otherwise 00.5Z would be less than 00Z, and 10:00+05:00 more than 06:00Z.
func sortKey(text string) string {
	const date, seconds = len("2006-01-02"), len("2006-01-02T15:04:05")
	if len(text) <= seconds || text[len("2006-01-02T15:04")] != ':' || text[date] != 'T' && text[date] != ' ' {
		return text
	}
	local, isUTC := strings.CutSuffix(text, "Z")
	if !isUTC {
		if !strings.ContainsAny(text[seconds:], "+-") {
			return text
		}
		t, err := timestamp.Parse(text, time.UTC)
		if err != nil {
			return text
		}
		local = t.UTC().Format("2006-01-02" + text[date:date+1] + "15:04:05.000000000")
	}
	fraction := strings.TrimRight(local[seconds:], ".0")
	return local[:seconds+len(fraction)]
}

// rank is order for sorting, in which what is empty comes first, and lists go item by item.
// Texts that are numbers come before other texts, since order has 9 < 10 < 1a < 9.
func (c *converter) rank(a, b value.Value) int {
	if a.Kind() == value.List && b.Kind() == value.List {
		return slices.CompareFunc(c.Arena.Members(a), c.Arena.Members(b), func(x, y value.Member) int {
			return c.rank(x.Value, y.Value)
		})
	}
	if a.Scalar().Kind() == value.String && b.Scalar().Kind() == value.String {
		if sign := int(truthOf(c.isWord(a))) - int(truthOf(c.isWord(b))); sign != 0 {
			return sign
		}
	}
	if sign, ok := c.order(a, b); ok {
		return sign
	}
	return int(truthOf(isEmpty(b))) - int(truthOf(isEmpty(a)))
}

// isWord reports whether a text is neither blank nor a number.
func (c *converter) isWord(v value.Value) bool {
	text := c.trimmed(v.Scalar())
	return text != "" && !c.looksLikeNumber(text)
}

// areNumbers reports whether two texts are ordered as numbers, of which one may be empty.
func (c *converter) areNumbers(x, y string) bool {
	leftIsNumber, rightIsNumber := c.looksLikeNumber(x), c.looksLikeNumber(y)
	return leftIsNumber && (rightIsNumber || y == "") || x == "" && rightIsNumber
}

// looksLikeNumber also takes digits with a comma that the notation cannot read. They
// then reject their event, where as text 9,5 would be more than 10,5.
func (c *converter) looksLikeNumber(text string) bool {
	_, isNumber := c.notation.Read(c.Arena, text)
	return isNumber || strings.Contains(text, ",") && number.NeedsNotation(text)
}
