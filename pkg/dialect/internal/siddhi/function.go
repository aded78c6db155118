package siddhi

import (
	"cmp"
	"maps"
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
	args []term
}

const many = math.MaxInt

// same is a function that evmap has under its own name.
func same(name string, kind translate.Type, least, most int) function {
	return function{least, most, func(c call) term { return translate.Apply(kind, name, c.args...) }}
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

func functions() map[string]function {
	milliseconds := function{0, 0, func(call) term {
		return term{Text: "formatTime(now(), 'ms')", Type: translate.Long}
	}}
	all := map[string]function{
		"cast":              {2, 2, call.convert},
		"convert":           {2, 2, call.convert},
		"coalesce":          oneOf("coalesce", 1, many),
		"default":           oneOf("coalesce", 2, 2),
		"maximum":           oneOf("max", 2, many),
		"minimum":           oneOf("min", 2, many),
		"ifThenElse":        {3, 3, call.choose},
		"UUID":              same("uuid", translate.String, 0, 0),
		"currentTimeMillis": milliseconds,
		"eventTimestamp":    milliseconds,

		"str:concat":           {1, many, call.concat},
		"str:upper":            same("upper", translate.String, 1, 1),
		"str:lower":            same("lower", translate.String, 1, 1),
		"str:trim":             same("trim", translate.String, 1, 1),
		"str:length":           same("length", translate.Int, 1, 1),
		"str:contains":         same("contains", translate.Bool, 2, 2),
		"str:coalesce":         oneOf("coalesce", 1, many),
		"str:substr":           {2, 3, call.substring},
		"str:charAt":           {2, 2, call.charAt},
		"str:split":            {3, 3, call.split},
		"str:replaceAll":       {3, 3, call.replaceAll},
		"str:equalsIgnoreCase": {2, 2, call.equalFold},
		"str:regexp":           {2, 2, func(c call) term { return c.matches(0, 1, "^(?:", ")$") }},
		"regex:matches":        {2, 2, func(c call) term { return c.matches(1, 0, "^(?:", ")$") }},
		"regex:lookingAt":      {2, 2, func(c call) term { return c.matches(1, 0, "^(?:", ")") }},
		"regex:find":           {2, 2, func(c call) term { return c.matches(1, 0, "", "") }},
		"regex:group":          {3, 3, func(c call) term { return c.group(1, 0) }},

		"math:abs":   same("abs", translate.Double, 1, 1),
		"math:ceil":  same("ceil", translate.Double, 1, 1),
		"math:floor": same("floor", translate.Double, 1, 1),
		"math:max":   same("max", translate.Double, 2, 2),
		"math:min":   same("min", translate.Double, 2, 2),
		"math:round": {1, 1, call.round},

		"json:toString":  same("string", translate.String, 1, 1),
		"json:toObject":  same("parseJSON", translate.Any, 1, 1),
		"json:getObject": {2, 2, func(c call) term { return c.fromJSON(translate.Any) }},
		"json:isExists":  {2, 2, call.existsInJSON},

		"time:timestampInMilliseconds": milliseconds,
	}
	for _, name := range []string{"String", "Int", "Long", "Float", "Double", "Bool"} {
		kind, _ := translate.ParseType(name)
		longName := strings.NewReplacer("Int", "Integer", "Bool", "Boolean").Replace(name)
		all["instanceOf"+longName] = function{1, 1, func(c call) term { return c.instanceOf(kind) }}
		all["json:get"+name] = function{2, 2, func(c call) term { return c.fromJSON(kind) }}
		if kind.IsNumber() {
			all["math:parse"+name] = same(kind.Function(), kind, 1, 1)
		}
	}
	return all
}

func isAggregate(name string) bool {
	switch name {
	case "sum", "avg", "count", "distinctCount", "stdDev", "unionSet",
		"min", "max", "minForever", "maxForever", "and", "or":
		return true
	}
	return false
}

func (s *scope) call(n *node) term {
	name := strings.TrimPrefix(n.qualifier+":"+n.token.text, ":")
	if s.functions == nil {
		s.functions = functions()
	}
	f, known := s.functions[name]
	switch {
	case isAggregate(name):
		s.faults = append(s.faults, cannotRun(n.token.pos, "the aggregate "+name))
		return null()
	case !known:
		hint := message.Hint(name, slices.Sorted(maps.Keys(s.functions)))
		return s.faultf(n, "evmap cannot run the function %s%s", name, hint)
	case len(n.args) < f.least || len(n.args) > f.most:
		return s.faultf(n, "evmap cannot run %s with %d as its number of arguments", name, len(n.args))
	}
	c := call{scope: s, node: n}
	for _, arg := range n.args {
		c.args = append(c.args, s.term(arg))
	}
	return f.build(c)
}
