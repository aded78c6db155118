package siddhi

import (
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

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
	pattern, _, err := translate.Regex(c.text(i, "the regular expression"))
	c.faults.Add(c.node.args[i].token.pos, err)
	return pattern
}

func (c call) convert() term {
	x := c.args[0]
	name := c.text(1, "the type")
	kind, known := translate.ParseType(name)
	switch {
	case !known && name != "object" && name != "":
		return c.faultf(c.node.args[1], unknownType, message.Quote(name))
	case !known:
		x.Type = translate.Any
		return x
	case isReal(x) && (kind == translate.Int || kind == translate.Long):
		x = translate.Apply(kind, "trunc", x)
	case x.Type == translate.Bool && kind.IsNumber():
		digit := translate.Choose(x, term{Text: "1"}, term{Text: "0"})
		x = translate.Choose(translate.Test(x, "==", null()), null(), digit)
	case kind == translate.String:
		x = c.printed(0)
	}
	return translate.Apply(kind, kind.Function(), x)
}

func isReal(x term) bool { return x.Type == translate.Float || x.Type == translate.Double }

// printed returns an argument with a computed number spelt as Java prints its type.
func (c call) printed(i int) term {
	if x := c.args[i]; c.node.args[i].kind != attributeNode && isReal(x) {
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
		c.args[i] = c.printed(i)
		if arg.kind != literalNode {
			c.args[i] = translate.Apply(translate.String, "coalesce", c.args[i], literal(""))
		}
	}
	return translate.Apply(translate.String, "concat", c.args...)
}

// substring takes a start and a length, or else a regular expression and a group.
func (c call) substring() term {
	if c.args[1].Type == translate.String {
		return c.group(0, 1)
	}
	return translate.Apply(translate.String, "substr", c.args...)
}

func (c call) charAt() term {
	return translate.Apply(translate.String, "substr", c.args[0], c.args[1], term{Text: "1"})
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
	text := c.args[0]
	separator := c.pattern(1)
	if escaped, ok := strings.CutPrefix(separator, `\`); ok && len(escaped) == 1 && nameLength(escaped) == 0 {
		separator = escaped
	} else if strings.ContainsAny(separator, `\.+*?()|[]{}^$`) {
		const mark = "\x00"
		text = translate.Apply(translate.String, "replaceRe", text, literal(separator), literal(mark))
		separator = mark
	}
	parts := translate.Apply(translate.Any, "split", text, literal(separator))
	return translate.Apply(translate.String, "get", parts, c.args[2])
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
	return translate.Test(lower(c.args[0]), "==", lower(c.args[1]))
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
		return translate.Test(x, "!=", null())
	case x.Type != translate.Any:
		return term{Text: "false", Type: translate.Bool}
	case kind.IsNumber():
		return c.faultf(c.node, "evmap cannot run %s on an object: its numbers have no Java type", c.node.token.text)
	}
	return translate.Test(translate.Apply(translate.String, "type", x), "==", literal(string(kind)))
}

func (c call) existsInJSON() term {
	return translate.Apply(translate.Bool, "exists", c.fromJSON(translate.Any))
}

// fromJSON reads a path in an object, or in the text of one.
func (c call) fromJSON(kind translate.Type) term {
	document := translate.Apply(translate.Any, "parseJSON", translate.Apply(translate.String, "string", c.args[0]))
	if c.args[0].Type == translate.String {
		document = translate.Apply(translate.Any, "parseJSON", c.args[0])
	}
	path := translate.StandardJSONPath(c.text(1, "the path"))
	found := translate.Apply(translate.Any, "jsonpath", document, literal(path))
	if kind == translate.Any {
		return found
	}
	return translate.Apply(kind, kind.Function(), found)
}
