package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// javaFunctions returns the functions that the translations of Siddhi's need.
func javaFunctions() []Function {
	return []Function{
		{
			Name: "siddhi", Params: "name, …",
			Help:     "The function of that name in Siddhi's extensions, if it is one that evmap has nothing like.",
			Examples: examples(`siddhi('math:power', 2, 10)`, `1024.0`, `siddhi('str:repeat', 'ab', 2)`, `"abab"`),
			build:    buildExtension,
		},
		{
			Name: "javaTime", Params: "text, pattern", result: value.TimeType,
			Help: "As time, by one of Java's date patterns.",
			Examples: examples(
				`'31 Jan 2024 9:30 PM' | javaTime('dd MMM yyyy h:mm a')`, `"2024-01-31T21:30:00Z"`,
				`'2024-01-31' | javaTime('dd/MM/yyyy')`, `error: does not fit the date pattern`,
			),
			build: buildJavaTime,
		},
		{
			Name: "formatJavaTime", Params: "time, pattern, zone?", result: value.StringType,
			Help:     "As formatTime, by one of Java's date patterns.",
			Examples: examples(`'2024-01-31T21:30:00Z' | formatJavaTime('EEE HH:mm', 'JST')`, `"Thu 06:30"`),
			build:    buildFormatJavaTime,
		},
		{
			Name: "javaNumber", Params: "text",
			Help:     "Text in which float and double take the suffixes f and d.",
			Examples: examples(`'10.15d' | javaNumber | double`, `10.15`),
			build: func(c *call) Expr {
				x := c.arg(0).Eval
				return Expr{Eval: func() value.Value { return x().With(value.Suffixed) }}
			},
		},
	}
}

// extensions returns the functions of a namespace of Siddhi's, which only those who call one pay for.
func extensions(namespace string) []Function {
	switch namespace {
	case "math":
		return mathExtensions()
	case "str", "regex":
		return slices.Concat(textExtensions(), regexExtensions())
	case "time":
		return timeExtensions()
	case "json":
		return jsonExtensions()
	case "list":
		return listExtensions()
	case "map":
		return mapExtensions()
	}
	return nil
}

// extension declares a function for siddhi to call.
func extension(name, params string, result value.Type, build func(*call) Expr) Function {
	return Function{Name: name, Params: params, result: result, build: build}
}

// buildExtension builds siddhi(name, …) as a call of the name with the other arguments.
func buildExtension(c *call) Expr {
	name, ok := c.literal(0, "the name")
	if !ok {
		return constant(value.Value{})
	}
	namespace, _, _ := strings.Cut(name, ":")
	functions := extensions(namespace)
	at := slices.IndexFunc(functions, func(f Function) bool { return f.Name == name })
	if at < 0 {
		return c.faultf(c.node.Args[0], "siddhi has no function %s", message.Quote(name))
	}
	function := &functions[at]
	inner := *c.node
	inner.Name = name
	inner.Args = inner.Args[1:]
	if !function.accepts(len(inner.Args)) {
		return c.faultf(c.node, "%s takes (%s)", name, function.Params)
	}
	c.node = &inner
	e := function.build(c)
	e.Type = function.result
	return e
}
