package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func reshapeFunctions() []Function {
	return []Function{
		{
			Name: "omit", Params: "object, name, …", result: value.ObjectType,
			Help:     "The object without the named fields. A name that ends in * stands for all that begin so.",
			Examples: examples(`{a: 1, tmp_b: 2, c: 3} | omit('a', 'tmp_*')`, `{"c":3}`),
			build: func(c *call) Expr {
				named := c.fieldNames()
				return c.reshape(func(key string, v value.Value) value.Value { return unless(named(key), v) })
			},
		},
		{
			Name: "omitEmpty", Params: "object, …", result: value.ObjectType,
			Help: "The object without the fields that are null or have no members. Names, as for omit, limit " +
				"it to those fields.",
			Examples: examples(
				`{a: {}, b: null, c: ''} | omitEmpty`, `{"c":""}`,
				`{a: [], b: null} | omitEmpty('a')`, `{"b":null}`,
			),
			build: func(c *call) Expr {
				named, all := c.fieldNames(), !c.has(1)
				return c.reshape(func(key string, v value.Value) value.Value {
					if !all && !named(key) {
						return v
					}
					data := c.a.AsData(v)
					return unless(data.IsNull() || data.Kind() > value.String && len(c.a.Members(data)) == 0, v)
				})
			},
		},
		{
			Name: "fillNull", Params: "object, filler", result: value.ObjectType,
			Help:     "The object with filler in each field that is null.",
			Examples: examples(`{a: null, b: ''} | fillNull('-')`, `{"a":"-","b":""}`),
			build: func(c *call) Expr {
				filler := c.arg(1)
				return c.reshape(func(_ string, v value.Value) value.Value {
					if v.Scalar().IsNull() {
						return filler.Eval().Present()
					}
					return v
				})
			},
		},
		{
			Name: "prefix", Params: "object, text", result: value.ObjectType,
			Help:     "The object with text before each name.",
			Examples: examples(`{id: 1} | prefix('user_')`, `{"user_id":1}`),
			build: func(c *call) Expr {
				prefix, _ := c.literal(1, "the text")
				return c.rename(func(key string) (string, bool) {
					buf := append(c.a.Buffer(), prefix...)
					return c.a.Keep(append(buf, key...)), true
				})
			},
		},
	}
}

// reshape builds a function that changes the value of each field of an object, or leaves it out by making it Missing.
func (c *call) reshape(change func(key string, v value.Value) value.Value) Expr {
	return c.unary(func(v value.Value) value.Value {
		fields, ok := c.convert.object(v)
		if !ok {
			return value.NewNull()
		}
		_, isXML := value.ElementOf(v)
		var changes []value.Member
		kept := c.a.NewMembers(len(fields))
		for i := range fields {
			field := &fields[i]
			changed := change(field.Key, field.Value)
			if changed.Kind() != value.Missing {
				kept = value.AddMember(kept, field.Key, changed)
			}
			if isXML && changed != field.Value {
				changes = append(changes, value.Member{Key: field.Key, Value: changed})
			}
		}
		return c.reshaped(v, c.a.ObjectOf(kept), changes)
	})
}

// reshaped returns an object that has been made by changing fields of from. If that
// is XML, the object stands for the element with the same changes, which keeps its order.
func (c *call) reshaped(from, object value.Value, changes []value.Member) value.Value {
	element, isXML := value.ElementOf(from)
	if !isXML || from.Kind() <= value.String {
		return object
	}
	mark := c.a.Mark()
	for _, change := range changes {
		c.a.Push(change.Key, c.a.AsData(change.Value))
	}
	edited := c.a.WithFields(element, c.a.Take(mark))
	c.a.PushAll(c.a.Members(c.a.AsData(object)))
	return c.a.ObjectFor(edited, mark)
}

// rename builds a function that gives each field of an object another name, or leaves it out.
func (c *call) rename(change func(key string) (_ string, keep bool)) Expr {
	return c.onObject(func(fields []value.Member) value.Value {
		mark := c.a.Mark()
		for i := range fields {
			if key, keep := change(fields[i].Key); keep {
				c.a.Push(key, fields[i].Value)
			}
		}
		return c.a.Object(mark)
	})
}

// unless returns v, or Missing if it is to be left out.
func unless(leftOut bool, v value.Value) value.Value {
	if leftOut {
		return value.Value{}
	}
	return v
}

// fieldNames returns a test for the names that the arguments after the first give.
func (c *call) fieldNames() func(string) bool {
	var names, starts []string
	for i := 1; c.has(i); i++ {
		name, _ := c.literal(i, "a name")
		if start, open := strings.CutSuffix(name, "*"); open {
			starts = append(starts, start)
		} else {
			names = append(names, name)
		}
	}
	return func(key string) bool {
		for _, start := range starts {
			if strings.HasPrefix(key, start) {
				return true
			}
		}
		return slices.Contains(names, key)
	}
}
