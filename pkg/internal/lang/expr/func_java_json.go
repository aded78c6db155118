package expr

import (
	"slices"
	"strings"

	"github.com/theory/jsonpath/spec"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

func jsonExtensions() []Function {
	const params = "json, path"
	return []Function{
		extension("json:toObject", "json", value.AnyType, (*call).jsonDocument),
		extension("json:isExists", params, value.BoolType, ofFound(func(_ *call, found value.Value) value.Value {
			return value.NewBool(found.Kind() != value.Missing)
		})),
		extension("json:getString", params, value.StringType, ofFound(func(c *call, found value.Value) value.Value {
			if found.IsNull() {
				return value.NewNull()
			}
			return c.asString(found)
		})),
		extension("json:getObject", params, value.AnyType, ofFound((*call).soleItem)),
		extension("json:getBool", params, value.BoolType, ofScalar((*converter).bool)),
		extension("json:getInt", params, value.Int32Type, ofScalar(func(c *converter, v value.Value) value.Value {
			return c.integer(v, 32)
		})),
		extension("json:getLong", params, value.IntType, ofScalar(func(c *converter, v value.Value) value.Value {
			return c.integer(v, 64).With(value.Long)
		})),
		extension("json:getFloat", params, value.FloatType, ofScalar(func(c *converter, v value.Value) value.Value {
			return c.float(v, 32, "a float").With(value.Float)
		})),
		extension("json:getDouble", params, value.DoubleType, ofScalar(func(c *converter, v value.Value) value.Value {
			return c.float(v, 64, "a double")
		})),
		extension("json:setElement", params+", value, key?", value.AnyType, buildSetElement),
	}
}

// jsonDocument compiles the first argument, which is data or else the JSON text of it.
func (c *call) jsonDocument() Expr {
	var p json.Parser
	return c.unary(func(v value.Value) value.Value {
		v = c.a.AsData(v)
		if v.Kind() != value.String {
			return v
		}
		text := c.a.Text(v)
		if strings.TrimSpace(text) == "" {
			return value.NewNull()
		}
		parsed, err := p.ParseLeniently(text)
		if err != nil {
			return c.Frame.failf("%s: %w", message.Quote(text), err)
		}
		return parsed
	})
}

// jaywayPath is a JSONPath with the two additions that Siddhi's apps use: it needs no $, and may end in length().
type jaywayPath struct {
	segments []*spec.Segment
	steps    []syntax.Step // the leading segments that are one name or index
	usesRoot bool
	counts   bool
}

func parseJaywayPath(text string) (jaywayPath, error) {
	text, counts := strings.CutSuffix(strings.TrimSpace(text), ".length()")
	if !strings.HasPrefix(text, "$") {
		text = "$." + text
	}
	segments, err := parseJSONPath(text)
	if err != nil {
		return jaywayPath{}, err
	}
	return jaywayPath{
		segments: segments,
		steps:    plainSegments(segments, false),
		usesRoot: strings.Count(text, "$") > 1,
		counts:   counts,
	}, nil
}

func (p jaywayPath) isSingular() bool { return len(p.steps) == len(p.segments) }

func (p jaywayPath) queryOn(a *value.Arena, document value.Value) jsonQuery {
	q := jsonQuery{arena: a}
	if p.usesRoot {
		q.root = q.decoded(document)
	}
	return q
}

// findIn returns what a singular path leads to, and the list of what any other does.
// It is Missing if the names and indexes that the path begins with lead nowhere.
func (c *call) findIn(document value.Value, p jaywayPath) value.Value {
	found := document
	for _, step := range p.steps {
		found = c.member(found, step)
	}
	if !p.isSingular() && found.Kind() != value.Missing {
		q := p.queryOn(c.a, document)
		mark := c.a.Mark()
		q.follow(found, p.segments[len(p.steps):])
		found = c.a.List(mark)
	}
	if p.counts {
		return unless(found.Kind() <= value.String, c.intValue(len(c.a.Members(found))))
	}
	return found
}

func (c *call) member(v value.Value, step syntax.Step) value.Value {
	switch {
	case step.Kind == syntax.KeyStep && v.Kind() == value.Object:
		return c.a.Get(v, step.Key)
	case step.Kind == syntax.IndexStep && v.Kind() == value.List:
		return itemAt(c.a, v, step.Index)
	}
	return value.Value{}
}

// ofFound returns the builder of a function of what a path finds in a document.
func ofFound(apply func(c *call, found value.Value) value.Value) func(*call) Expr {
	return func(c *call) Expr {
		document := c.jsonDocument()
		pathOf := prepared(c, 1, parseJaywayPath)
		return Expr{Eval: func() value.Value {
			p, ok := pathOf()
			if !ok {
				return value.NewNull()
			}
			return apply(c, c.findIn(document.Eval(), p))
		}}
	}
}

// soleItem takes a list of one item for that item.
func (c *call) soleItem(v value.Value) value.Value {
	if items := c.a.Members(v); v.Kind() == value.List && len(items) == 1 {
		return items[0].Value
	}
	return v.Present()
}

// ofScalar is ofFound for a value of one type. What does not fit is null, as Siddhi's manual promises.
func ofScalar(convert func(*converter, value.Value) value.Value) func(*call) Expr {
	return ofFound(func(c *call, found value.Value) value.Value {
		earlier := c.Frame.Err
		v := convert(c.convert, c.soleItem(found))
		c.Frame.Err = earlier
		if v.IsNull() {
			return value.NewNull()
		}
		return v
	})
}

// buildSetElement adds a value to the list at a path, puts it under a key of the object there, or else replaces
// what is there. A path that may find several values only adds to lists. Any other case changes nothing.
func buildSetElement(c *call) Expr {
	var parser json.Parser
	pathOf := prepared(c, 1, parseJaywayPath)
	element := c.arg(2)
	key := c.argOr(3, value.NewNull())
	return c.nullable(c.jsonDocument(), func(document value.Value) value.Value {
		p, ok := pathOf()
		if !ok {
			return value.NewNull()
		}
		given := c.a.AsData(element.Eval()).Present()
		added := c.embedded(&parser, given)
		name, hasKey := c.convert.text(key.Eval())
		q := p.queryOn(c.a, document)
		return q.changed(document, p.segments, func(target value.Value) value.Value {
			switch {
			case target.Kind() == value.List:
				return c.a.ListOf(c.withMember(target, "", added))
			case !p.isSingular():
			case !hasKey:
				return given
			case target.Kind() == value.Object:
				return c.a.ObjectOf(c.withMember(target, name, added))
			}
			return target
		})
	})
}

// embedded returns the object or list that v is the JSON text of, or else v.
func (c *call) embedded(p *json.Parser, v value.Value) value.Value {
	if v.Kind() != value.String {
		return v
	}
	parsed, err := p.ParseLeniently(c.a.Text(v))
	if err != nil || parsed.Kind() <= value.String {
		return v
	}
	return parsed
}

// withMember returns the members of a list with one more, or those of an object with one set.
func (c *call) withMember(holder value.Value, key string, v value.Value) []value.Member {
	mark := c.a.Mark()
	c.a.PushAll(c.a.Members(holder))
	c.a.Push(key, v)
	if holder.Kind() == value.Object {
		return c.a.Members(c.a.UniqueObject(mark))
	}
	return c.a.Take(mark)
}

// changed returns v with what change gives in place of each value that the segments select.
func (q *jsonQuery) changed(v value.Value, segments []*spec.Segment, change func(value.Value) value.Value) value.Value {
	if len(segments) == 0 {
		return change(v).Present()
	}
	if v.Kind() <= value.String {
		return v
	}
	members := q.arena.Members(v)
	mark := q.arena.Mark()
	for i, m := range members {
		selectsIt := func(selector spec.Selector) bool { return q.selects(selector, v.Kind(), members, i) }
		if segments[0].IsDescendant() {
			m.Value = q.changed(m.Value, segments, change)
		}
		if slices.ContainsFunc(segments[0].Selectors(), selectsIt) {
			m.Value = q.changed(m.Value, segments[1:], change)
		}
		q.arena.Push(m.Key, m.Value)
	}
	if v.Kind() == value.List {
		return q.arena.List(mark)
	}
	return q.arena.Object(mark)
}
