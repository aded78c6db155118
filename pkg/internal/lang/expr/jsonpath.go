package expr

import (
	"github.com/evmap/evmap/pkg/internal/lang/syntax"

	stdjson "encoding/json"
	"errors"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func jsonpathFunction() Function {
	return Function{
		Name: "jsonpath", Params: "x?, query",
		Help: "An RFC 9535 query on the event, or on x. A singular query gives the value, and any other a list.",
		Examples: examplesOn(`{"l":[{"s":"x","n":1},{"s":"y","n":4.50}]}`,
			`jsonpath('$.l[-1].n')`, `4.50`,
			`jsonpath('$.l[?@.n > 2].s')`, `["y"]`,
			`jsonpath('$..s')`, `["x","y"]`,
		),
		build: buildJSONPath,
	}
}

func parseJSONPath(query string) ([]*spec.Segment, error) {
	parsed, err := jsonpath.Parse(query)
	if err != nil {
		return nil, errors.New("invalid JSONPath: " + strings.TrimPrefix(err.Error(), "jsonpath: "))
	}
	return parsed.Query().Segments(), checkDigits(query)
}

// plainSegments returns the leading segments that are one name or index, as
// steps. With wildcards, those count too.
func plainSegments(segments []*spec.Segment, wildcards bool) []syntax.Step {
	var steps []syntax.Step
	for _, segment := range segments {
		if segment.IsDescendant() || len(segment.Selectors()) != 1 {
			break
		}
		switch selector := segment.Selectors()[0].(type) {
		case spec.Name:
			steps = append(steps, syntax.Step{Key: string(selector)})
		case spec.Index:
			steps = append(steps, syntax.Step{Kind: syntax.IndexStep, Index: int(selector)})
		case spec.WildcardSelector:
			if !wildcards {
				return steps
			}
			steps = append(steps, syntax.Step{Kind: syntax.MembersStep})
		default:
			return steps
		}
	}
	return steps
}

// jsonpathSteps returns a query for each as steps, if they can say all of it.
func jsonpathSteps(query string) []syntax.Step {
	segments, err := parseJSONPath(query)
	if err != nil {
		return nil
	}
	if steps := plainSegments(segments, true); len(steps) == len(segments) {
		return steps
	}
	return nil
}

func buildJSONPath(c *call) Expr {
	query, index, ok := c.query()
	segments, err := parseJSONPath(query)
	if err != nil {
		if ok {
			c.fault(index, err)
		}
		return constant(value.Value{})
	}
	steps := plainSegments(segments, false)
	singular := len(steps) == len(segments)
	q := &jsonQuery{arena: c.a, usesRoot: !singular && strings.Count(query, "$") > 1}
	if q.usesRoot {
		steps = nil
	}
	start := c.path(c.subject(steps), several)
	if singular {
		return Expr{Eval: func() value.Value { return c.a.AsData(c.Frame.asList(start.Eval())) }}
	}
	rebatch := c.inBatch(len(plainSegments(segments, false)) == 0 && !segments[0].IsDescendant())
	return Expr{Type: value.ListType, Eval: func() value.Value {
		from := c.a.AsData(rebatch(c.Frame.asList(start.Eval())))
		if q.usesRoot {
			q.root = q.decoded(from)
		}
		mark := c.a.Mark()
		q.follow(from, segments[len(steps):])
		return c.a.List(mark)
	}}
}

// jsonQuery follows a parsed query through values. The library only judges
// filters: it works on Go maps, which have no order and no exact numbers.
type jsonQuery struct {
	arena    *value.Arena
	usesRoot bool
	root     any
}

// follow pushes what the segments select from v. As RFC 9535 has it, a
// descendant segment takes what it selects from a value before it looks inside.
func (q *jsonQuery) follow(v value.Value, segments []*spec.Segment) {
	if len(segments) == 0 {
		q.arena.Push("", v)
		return
	}
	members := q.arena.Members(v)
	for _, selector := range segments[0].Selectors() {
		slice, isSlice := selector.(spec.SliceSelector)
		for i := range members {
			if isSlice && slice.Step() < 0 {
				i = len(members) - 1 - i
			}
			if q.selects(selector, v.Kind(), members, i) {
				q.follow(members[i].Value, segments[1:])
			}
		}
	}
	if segments[0].IsDescendant() {
		for _, m := range members {
			q.follow(m.Value, segments)
		}
	}
}

// selects reports whether a selector takes member i of a list or object.
func (q *jsonQuery) selects(selector spec.Selector, kind value.Kind, members []value.Member, i int) bool {
	switch s := selector.(type) {
	case spec.Name:
		return kind == value.Object && members[i].Key == string(s)
	case spec.Index:
		return kind == value.List && (i == int(s) || i == len(members)+int(s))
	case spec.SliceSelector:
		return kind == value.List && isInSlice(s, i, len(members))
	case *spec.FilterSelector:
		return s.Eval(q.decoded(members[i].Value), q.root)
	}
	return true
}

func isInSlice(s spec.SliceSelector, i, length int) bool {
	lower, upper := s.Bounds(length)
	if s.Step() > 0 {
		return i >= lower && i < upper && (i-lower)%s.Step() == 0
	}
	return s.Step() < 0 && i > lower && i <= upper && (upper-i)%s.Step() == 0
}

// decoded returns v as encoding/json would decode it.
func (q *jsonQuery) decoded(v value.Value) any {
	switch members := q.arena.Members(v); v.Kind() {
	case value.Bool:
		return v.IsTrue()
	case value.Number:
		return stdjson.Number(v.Raw())
	case value.String:
		return q.arena.Text(v)
	case value.List:
		items := make([]any, len(members))
		for i, m := range members {
			items[i] = q.decoded(m.Value)
		}
		return items
	case value.Object:
		fields := make(map[string]any, len(members))
		for _, m := range members {
			fields[m.Key] = q.decoded(m.Value)
		}
		return fields
	}
	return nil
}
