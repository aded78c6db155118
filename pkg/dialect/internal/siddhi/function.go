package siddhi

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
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
	milliseconds := function{0, 0, func(call) term { return term{Text: "formatTime(now(), 'ms')", Type: translate.Long} }}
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
		"str:charAt":           {2, 2, func(c call) term { c.args = append(c.args, term{Text: "1"}); return c.substring() }},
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
		"json:toObject":  {1, 1, func(c call) term { return translate.Apply(translate.Any, "parseJSON", c.args...) }},
		"json:getObject": {2, 2, func(c call) term { return c.fromJSON(translate.Any) }},
		"json:isExists":  {2, 2, func(c call) term { return translate.Apply(translate.Bool, "exists", c.fromJSON(translate.Any)) }},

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

func (s *scope) call(n *node) term {
	name := strings.TrimPrefix(n.qualifier+":"+n.token.text, ":")
	if s.functions == nil {
		s.functions = functions()
	}
	f, known := s.functions[name]
	aggregates := []string{"sum", "avg", "count", "distinctCount", "min", "max", "minForever", "maxForever", "stdDev", "and", "or", "unionSet"}
	switch {
	case slices.Contains(aggregates, name):
		s.faults = append(s.faults, cannotRun(n.token.pos, "the aggregate "+name))
		return null()
	case !known:
		return s.faultf(n, "evmap cannot run the function %s%s", name, message.Hint(name, slices.Sorted(maps.Keys(s.functions))))
	case len(n.args) < f.least || len(n.args) > f.most:
		return s.faultf(n, "evmap cannot run %s with %d as its number of arguments", name, len(n.args))
	}
	c := call{scope: s, node: n}
	for _, arg := range n.args {
		c.args = append(c.args, s.term(arg))
	}
	return f.build(c)
}

// text returns an argument that has to be known when the mapping is loaded.
func (c call) text(i int, what string) string {
	arg := c.node.args[i]
	if arg.kind != literalNode {
		c.faultf(arg, "%s must be written out, not computed", what)
		return ""
	}
	return c.expand(arg.token.text, arg.token.pos)
}

func (c call) pattern(i int) string {
	pattern := c.text(i, "the regular expression")
	_, err := translate.CheckRegex(pattern)
	c.faults.Add(c.node.args[i].token.pos, err)
	return pattern
}

func (c call) convert() term {
	name, x := c.text(1, "the type"), c.args[0]
	kind, known := translate.ParseType(name)
	switch isReal := x.Type == translate.Float || x.Type == translate.Double; {
	case !known && name != "object" && name != "":
		return c.faultf(c.node.args[1], "the type is %s; it must be object, %s", message.Quote(name), translate.TypeNames)
	case !known:
		x.Type = translate.Any
		return x
	case isReal && (kind == translate.Int || kind == translate.Long):
		x = translate.Apply(kind, "trunc", x)
	case x.Type == translate.Bool && kind.IsNumber():
		x = translate.Choose(translate.Binary(translate.Bool, x, "==", null()), null(), translate.Choose(x, term{Text: "1"}, term{Text: "0"}))
	case kind == translate.String:
		x = c.printed(0)
	}
	return translate.Apply(kind, kind.Function(), x)
}

// printed returns an argument with a computed number spelt as Java prints its type.
func (c call) printed(i int) term {
	if x := c.args[i]; c.node.args[i].kind != attributeNode && (x.Type == translate.Float || x.Type == translate.Double) {
		return translate.Apply(x.Type, x.Type.Function(), x)
	}
	return c.args[i]
}

func (c call) choose() term {
	t := translate.Choose(c.args[0], c.args[1], c.args[2])
	t.Type = commonType(c.args[1:])
	return t
}

// concat passes over null.
func (c call) concat() term {
	for i, arg := range c.node.args {
		if c.args[i] = c.printed(i); arg.kind != literalNode {
			c.args[i] = translate.Apply(translate.String, "coalesce", c.args[i], literal(""))
		}
	}
	return translate.Apply(translate.String, "concat", c.args...)
}

// substring takes a start and a length, or else a regular expression and a group.
func (c call) substring() term {
	if c.args[1].Type == translate.String && len(c.node.args) == len(c.args) {
		return c.group(0, 1)
	}
	return translate.Apply(translate.String, "substr", c.args...)
}

func (c call) group(subject, pattern int) term {
	group := 0
	if len(c.args) > 2 {
		group, _ = strconv.Atoi(c.text(2, "the group"))
	}
	text, err := translate.Match(c.args[subject].Text, c.text(pattern, "the regular expression"), group)
	c.faults.Add(c.node.args[pattern].token.pos, err)
	return term{Text: text, Type: translate.String}
}

func (c call) matches(subject, pattern int, before, after string) term {
	return translate.Apply(translate.Bool, "matches", c.args[subject], literal(before+c.pattern(pattern)+after))
}

// split gives one of the parts between the matches of a regular expression.
func (c call) split() term {
	text, separator := c.args[0], c.pattern(1)
	if escaped, ok := strings.CutPrefix(separator, `\`); ok && len(escaped) == 1 && nameLength(escaped) == 0 {
		separator = escaped
	} else if strings.ContainsAny(separator, `\.+*?()|[]{}^$`) {
		text, separator = translate.Apply(translate.String, "replaceRe", text, literal(separator), literal("\x00")), "\x00"
	}
	return translate.Apply(translate.String, "get", translate.Apply(translate.Any, "split", text, literal(separator)), c.args[2])
}

// replaceAll respells the replacement: Java's $1 ends at the digit, and its \$ is Go's $$.
func (c call) replaceAll() term {
	replacement := translate.Apply(translate.String, "replace", c.args[2], literal("$"), literal("$$"))
	if c.node.args[2].kind == literalNode {
		pairs := []string{`\$`, "$$", `\\`, `\`}
		for digit := range 10 {
			pairs = append(pairs, "$"+strconv.Itoa(digit), "${"+strconv.Itoa(digit)+"}")
		}
		replacement = literal(strings.NewReplacer(append(pairs, `\`, "")...).Replace(c.text(2, "")))
	}
	return translate.Apply(translate.String, "replaceRe", c.args[0], literal(c.pattern(1)), replacement)
}

func (c call) equalFold() term {
	lower := func(t term) term { return translate.Apply(translate.String, "lower", t) }
	return translate.Binary(translate.Bool, lower(c.args[0]), "==", lower(c.args[1]))
}

// round takes a half upwards, as Java does.
func (c call) round() term {
	kind := translate.Long
	if c.args[0].Type == translate.Float {
		kind = translate.Int
	}
	return translate.Apply(kind, "floor", translate.Binary(translate.Double, c.args[0], "+", term{Text: "0.5"}))
}

func (c call) instanceOf(kind translate.Type) term {
	x := c.args[0]
	switch {
	case x.Type == kind:
		return translate.Binary(translate.Bool, x, "!=", null())
	case x.Type != translate.Any:
		return term{Text: "false", Type: translate.Bool}
	case kind.IsNumber():
		return c.faultf(c.node, "evmap cannot run %s on an object: its numbers have no Java type", c.node.token.text)
	}
	return translate.Binary(translate.Bool, translate.Apply(translate.String, "type", x), "==", literal(string(kind)))
}

// fromJSON reads a path in an object, or in the text of one.
func (c call) fromJSON(kind translate.Type) term {
	document := translate.Apply(translate.Any, "parseJSON", translate.Apply(translate.String, "string", c.args[0]))
	if c.args[0].Type == translate.String {
		document = translate.Apply(translate.Any, "parseJSON", c.args[0])
	}
	found := translate.Apply(translate.Any, "jsonpath", document, literal(translate.StandardJSONPath(c.text(1, "the path"))))
	if kind == translate.Any {
		return found
	}
	return translate.Apply(kind, kind.Function(), found)
}
