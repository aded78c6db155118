package expr

import (
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/format/kv"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

func otherFunctions() []Function {
	return []Function{
		{
			Name: "parseJSON", Params: "text",
			Help:     "The value that text spells in JSON.",
			Examples: examples(`'{"n":1.50}' | parseJSON`, `{"n":1.50}`, `'{n' | parseJSON`, `error: invalid JSON`),
			build:    func(c *call) Expr { return c.parser(new(json.Parser).Parse) },
		},
		{
			Name: "parseXML", Params: "text",
			Help: "The root element of an XML document. Paths start inside it.",
			Examples: examples(
				`'<a id="1"><b>x</b></a>' | parseXML`, `{"@id":"1","b":"x"}`,
				`parseXML('<a><b>x</b></a>').b`, `"x"`,
			),
			build: func(c *call) Expr {
				var p xml.Parser
				return c.parser(func(text string) (value.Value, error) {
					root, err := p.Parse(c.a, text)
					return whole(root), err
				})
			},
		},
		{
			Name: "parseKV", Params: "text, options?", result: value.ObjectType,
			Help: "The key-value pairs in text, in any of the spellings that are read as input. options is an " +
				"object of the options for reading kv.",
			Examples: examples(
				`'user=bo msg="hi there"' | parseKV`, `{"user":"bo","msg":"hi there"}`,
				`'a:1;b:x y' | parseKV({delimiter: ';', infer: true})`, `{"a":1,"b":"x y"}`,
			),
			build: buildParseKV,
		},
		{
			Name: "toJSON", Params: "x", result: value.StringType,
			Help:     "x as JSON text.",
			Examples: examples(`{a: 'b'} | toJSON`, `"{\"a\":\"b\"}"`, `'b' | toJSON`, `"\"b\""`),
			build: func(c *call) Expr {
				return c.unary(func(v value.Value) value.Value { return c.built(c.a.AppendJSON(c.a.Buffer(), v)) })
			},
		},
		{
			Name: "lookup", Params: "key, table",
			Help:     "The value or row for key in one of the mapping's tables, or null.",
			Examples: examples(`'se' | lookup('countries')`, `"Sweden"`, `'xx' | lookup('countries')`, `null`),
			build:    buildLookup,
		},
	}
}

// parser builds a function that reads an embedded format. Empty text is null.
func (c *call) parser(parse func(string) (value.Value, error)) Expr {
	return c.onText(func(text string) value.Value {
		if strings.TrimSpace(text) == "" {
			return value.NewNull()
		}
		v, err := parse(text)
		if err != nil {
			return c.Frame.failf("%s: %w", message.Quote(text), err)
		}
		return v
	})
}

func buildParseKV(c *call) Expr {
	p, err := kv.NewParser(c.options(1, kv.Format().ReadOptions))
	if err != nil {
		c.fault(1, err)
	}
	return c.parser(func(text string) (value.Value, error) { return p.Parse(c.a, text) })
}

// options returns the argument that is an object of a format's options, if it is given.
func (c *call) options(i int, declared []format.Option) format.Options {
	var options format.Options
	if !c.has(i) {
		return options
	}
	object := c.node.Args[i]
	if object.Kind != syntax.ObjectNode {
		c.faultf(object, "the options of %s must be written out as an object, as in {delimiter: ';'}", c.node.Name)
		return options
	}
	for k, key := range object.Keys {
		arg := object.Args[k]
		if err := checkOption(declared, key, arg); err != nil {
			c.faultf(arg, "%s: %v", c.node.Name, err)
			continue
		}
		options.Settings = append(options.Settings, mapping.Setting{Key: key, Value: arg.Value.Raw()})
	}
	return options
}

func checkOption(declared []format.Option, key string, arg *syntax.Node) error {
	option, known := format.FindOption(declared, key)
	if !known {
		var names []string
		for _, option := range declared {
			names = append(names, option.Name)
		}
		return fmt.Errorf("%s is none of the options %s", message.Quote(key), strings.Join(names, ", "))
	}
	if arg.Kind != syntax.LiteralNode {
		return fmt.Errorf("%s must be written out, not computed", key)
	}
	return option.Check(arg.Value.Raw())
}
