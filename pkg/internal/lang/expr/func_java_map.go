package expr

import (
	stdxml "encoding/xml"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/xml"
)

// mapExtensions returns the functions of maps, which are objects. Where Java changes a map, they give another.
func mapExtensions() []Function {
	return []Function{
		extension("map:create", "key, value, …", value.ObjectType, buildCreateMap),
		extension("map:containsValue", "map, value", value.BoolType, func(c *call) Expr {
			wanted := c.arg(1)
			return c.onObject(func(fields []value.Member) value.Value {
				return c.hasItem(fields, value.Member{Value: wanted.Eval()})
			})
		}),
		extension("map:remove", "map, key", value.ObjectType, buildRemoveKey),
		extension("map:replaceAll", "map, other", value.ObjectType, buildReplaceValues),
		extension("map:combineByKey", "map, other, …", value.ObjectType, buildCombineByKey),
		extension("map:createFromXML", "text", value.ObjectType, buildMapFromXML),
		extension("map:toXML", "map, root?", value.StringType, buildMapToXML),
	}
}

func buildCreateMap(c *call) Expr {
	args := c.argsFrom(0)
	if len(args)%2 != 0 {
		return c.faultf(c.node, "%s takes a value after each key", c.node.Name)
	}
	return Expr{Eval: func() value.Value {
		mark := c.a.Mark()
		for pair := range slices.Chunk(args, 2) {
			key, ok := c.convert.text(pair[0].Eval())
			if !ok {
				c.Frame.failf("the key of a map cannot be null")
			}
			c.a.Push(key, pair[1].Eval().Present())
		}
		return c.a.UniqueObject(mark)
	}}
}

func buildRemoveKey(c *call) Expr {
	removed := c.arg(1)
	return c.reshape(func(key string, v value.Value) value.Value {
		name, ok := c.convert.text(removed.Eval())
		return unless(ok && name == key, v)
	})
}

// buildReplaceValues takes the other map's value for each key that both have.
func buildReplaceValues(c *call) Expr {
	other := c.arg(1)
	return c.onObject(func(fields []value.Member) value.Value {
		replacements, ok := c.convert.object(other.Eval())
		if !ok {
			return value.NewNull()
		}
		byKey := c.a.Indexed(c.a.ObjectOf(replacements))
		fields = c.a.CopyMembers(fields)
		for i, field := range fields {
			if v := c.a.Get(byKey, field.Key); v.Kind() != value.Missing {
				fields[i].Value = v
			}
		}
		return c.a.ObjectOf(fields)
	})
}

// buildCombineByKey gives each key of any map the list of its values in all of them.
func buildCombineByKey(c *call) Expr {
	args := c.argsFrom(0)
	objects := make([]value.Value, len(args))
	return Expr{Eval: func() value.Value {
		mark := c.a.Mark()
		for i, arg := range args {
			fields, _ := c.convert.object(arg.Eval())
			objects[i] = c.a.Indexed(c.a.ObjectOf(fields))
			c.a.PushAll(fields)
		}
		for _, field := range c.a.Members(c.a.UniqueObject(mark)) {
			list := c.a.Mark()
			for _, object := range objects {
				c.a.Push("", c.a.Get(object, field.Key).Present())
			}
			c.a.Push(field.Key, c.a.List(list))
		}
		return c.a.Object(mark)
	}}
}

func buildMapFromXML(c *call) Expr {
	var p xml.Parser
	return c.parser(func(text string) (value.Value, error) {
		root, err := p.Parse(c.a, text)
		if err != nil {
			return root, err
		}
		return c.childrenByName(root), nil
	})
}

// childrenByName returns an element's children as an object, with numbers and bools where the text spells them.
func (c *call) childrenByName(element value.Value) value.Value {
	mark := c.a.Mark()
	for _, m := range c.a.Content(element) {
		switch {
		case !m.IsChild():
		case m.Value.IsLeaf():
			c.a.Push(m.Key, value.Infer(c.a.Text(m.Value.Scalar()), value.Inferred))
		default:
			c.a.Push(m.Key, c.childrenByName(m.Value))
		}
	}
	return c.a.UniqueObject(mark)
}

func buildMapToXML(c *call) Expr {
	root := c.argOr(1, value.NewNull())
	return c.onObject(func(fields []value.Member) value.Value {
		if name, ok := c.convert.text(root.Eval()); ok {
			fields = []value.Member{{Key: name, Value: c.a.ObjectOf(fields)}}
		}
		var markup strings.Builder
		c.writeElements(&markup, fields)
		return value.NewString(markup.String())
	})
}

func (c *call) writeElements(markup *strings.Builder, fields []value.Member) {
	for _, field := range fields {
		if !isElementName(field.Key) {
			c.Frame.misfit(value.NewString(field.Key), "cannot be the name of an XML element")
		}
		markup.WriteString("<" + field.Key + ">")
		if v := c.a.AsData(field.Value); v.Kind() == value.Object {
			c.writeElements(markup, c.a.Members(v))
		} else {
			_ = stdxml.EscapeText(markup, value.Bytes(c.a.Text(v))) // a Builder never fails
		}
		markup.WriteString("</" + field.Key + ">")
	}
}

func isElementName(name string) bool {
	token, _ := stdxml.NewDecoder(strings.NewReader("<" + name + ">")).RawToken()
	start, isTag := token.(stdxml.StartElement)
	return isTag && strings.TrimPrefix(start.Name.Space+":"+start.Name.Local, ":") == name
}
