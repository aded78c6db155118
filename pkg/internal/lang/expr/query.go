package expr

import (
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// What the functions of XPath, JSONPath and GJSON have in common.

// subject returns the path that the steps make from the function's x, or else from the event.
func (c *call) subject(steps []syntax.Step) *syntax.Node {
	n := pathAt(c.node, steps)
	if c.has(1) {
		n.Args = c.node.Args[:1]
	}
	return n
}

// query returns the last argument of a function that takes a path in another language.
func (c *call) query() (text string, index int, ok bool) {
	index = len(c.node.Args) - 1
	text, ok = c.literal(index, "the path")
	return text, index, ok
}

// checkDigits refuses a query that compares with a long number. The libraries
// compare in floating point, where it would also equal its neighbours.
func checkDigits(query string) error {
	const exact = 15
	start := strings.IndexAny(query, "?(")
	for digits, i := 0, start; start >= 0 && i < len(query); i++ {
		switch char := query[i]; {
		case char == '"' || char == '\'':
			i += 1 + strings.IndexByte(query[i+1:]+string(char), char)
		case char-'0' <= 9:
			digits++
			if digits > exact {
				const advice = "use a filter of evmap's own, as in list[id == 123]"
				return fmt.Errorf("this path compares numbers to %d digits only; %s", exact, advice)
			}
		case char != '.':
			digits = 0
		}
	}
	return nil
}

// inBatch returns a function that puts v back in its top-level array, so that a
// path for each that begins at the array's items finds them.
func (c *call) inBatch(applies bool) func(value.Value) value.Value {
	applies = applies && c.inEach && c.eachCall == c.node && !c.has(1)
	return func(v value.Value) value.Value {
		if !applies || !c.Frame.InBatch {
			return v
		}
		mark := c.a.Mark()
		c.a.Push("", v)
		return c.a.List(mark)
	}
}

// asList returns repeated XML elements as the list that they are in JSON.
func (f *Frame) asList(v value.Value) value.Value {
	switch v.Kind() {
	case value.Repeated:
		return f.Arena.ListOf(f.Arena.Members(v))
	case value.Ambiguous:
		return value.Value{}
	}
	return v
}
