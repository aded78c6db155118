package siddhi

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// function is a stateless function, with the least and the most arguments that it takes.
type function struct {
	least, most int
	build       func(c call) term
}

// call is a use of a function, with its arguments translated.
type call struct {
	*scope
	node *node
	name string // with its namespace
	args []term
}

const many = math.MaxInt

// same is a function that evmap has under its own name.
func same(name string, kind translate.Type, least, most int) function {
	return function{least, most, func(c call) term { return translate.Apply(kind, name, c.args...) }}
}

// own is a function that evmap has only under Siddhi's name.
func own(kind translate.Type, least, most int) function {
	return function{least, most, func(c call) term { return extension(kind, c.name, c.args...) }}
}

// fixed is a function without arguments.
func fixed(t term) function { return function{0, 0, func(call) term { return t }} }

// ofOne is a function that needs no more than the term of its one argument.
func ofOne(build func(x term) term) function {
	return function{1, 1, func(c call) term { return build(c.args[0]) }}
}

// oneOf is a function whose result is one of its arguments.
func oneOf(name string, least, most int) function {
	return function{least, most, func(c call) term { return translate.Apply(commonType(c.args), name, c.args...) }}
}

func commonType(terms []term) translate.Type {
	var kind translate.Type
	for _, t := range terms {
		if kind.IsNumber() && t.Type.IsNumber() {
			kind = translate.Wider(kind, t.Type)
		}
		kind = cmp.Or(kind, t.Type)
	}
	return kind
}

// namespaces returns what lists the functions of each of Siddhi's extensions, and the core ones under "".
func namespaces() map[string]func() map[string]function {
	return map[string]func() map[string]function{
		"":               coreFunctions,
		"str":            textFunctions,
		"regex":          regexFunctions,
		"math":           mathFunctions,
		"unitconversion": unitFunctions,
		"time":           timeFunctions,
		"json":           jsonFunctions,
		"list":           listFunctions,
		"map":            mapFunctions,
	}
}

func findFunction(namespace, name string) (function, bool) {
	functions, known := namespaces()[namespace]
	if !known {
		return function{}, false
	}
	f, known := functions()[name]
	return f, known
}

// functionHint suggests a function. The name must be near on its own, since a namespace makes all names alike.
func functionHint(namespace, name string) string {
	var everywhere []string
	for other, functions := range namespaces() {
		for known := range functions() {
			everywhere = append(everywhere, qualified(other, known))
		}
	}
	slices.Sort(everywhere)
	isNear := func(known string) bool {
		_, near := message.Nearest(name, []string{known[strings.IndexByte(known, ':')+1:]})
		return near
	}
	near := slices.DeleteFunc(everywhere, func(known string) bool { return !isNear(known) })
	return message.Hint(qualified(namespace, name), near)
}

func qualified(namespace, name string) string { return strings.TrimPrefix(namespace+":"+name, ":") }

func coreFunctions() map[string]function {
	all := map[string]function{
		"cast":              {2, 2, call.convert},
		"convert":           {2, 2, call.convert},
		"coalesce":          oneOf("coalesce", 1, many),
		"default":           oneOf("coalesce", 2, 2),
		"maximum":           oneOf("max", 2, many),
		"minimum":           oneOf("min", 2, many),
		"ifThenElse":        {3, 3, call.choose},
		"UUID":              same("uuid", translate.String, 0, 0),
		"currentTimeMillis": fixed(milliseconds(now())),
		"eventTimestamp":    fixed(milliseconds(now())),
	}
	for name, kind := range map[string]translate.Type{
		"String": translate.String, "Integer": translate.Int, "Long": translate.Long,
		"Float": translate.Float, "Double": translate.Double, "Boolean": translate.Bool,
	} {
		all["instanceOf"+name] = function{1, 1, func(c call) term { return c.instanceOf(kind) }}
	}
	return all
}

func isAggregate(name string) bool {
	switch name {
	case "sum", "avg", "count", "distinctCount", "stdDev", "unionSet",
		"min", "max", "minForever", "maxForever", "and", "or",
		"str:groupConcat", "math:percentile", "json:group", "json:groupAsObject",
		"list:collect", "list:merge", "map:collect", "map:merge":
		return true
	}
	return false
}

func (s *scope) call(n *node) term {
	name := qualified(n.qualifier, n.token.text)
	f, known := findFunction(n.qualifier, n.token.text)
	switch {
	case isAggregate(name):
		s.faults = append(s.faults, cannotRun(n.token.pos, "the aggregate "+name))
		return null()
	case !known:
		return s.faultf(n, "evmap cannot run the function %s%s", name, functionHint(n.qualifier, n.token.text))
	case len(n.args) < f.least || len(n.args) > f.most:
		return s.faultf(n, "evmap cannot run %s with %d as its number of arguments", name, len(n.args))
	}
	c := call{scope: s, node: n, name: name}
	for _, arg := range n.args {
		c.args = append(c.args, s.term(arg))
	}
	return f.build(c)
}
