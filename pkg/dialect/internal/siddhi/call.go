package siddhi

import (
	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// text returns an argument that has to be known when the mapping is loaded.
func (c call) text(i int, what string) string {
	arg := c.node.args[i]
	if !c.isLiteral(i) {
		c.faultf(arg, "%s must be written out, not computed", what)
		return ""
	}
	return c.expand(arg.token.text, arg.token.pos)
}

func (c call) has(i int) bool { return i < len(c.args) }

func (c call) isLiteral(i int) bool { return c.node.args[i].kind == literalNode }

// extension returns the call of a function that evmap has only under Siddhi's name.
func extension(kind translate.Type, name string, args ...term) term {
	return translate.Apply(kind, "siddhi", append([]term{literal(name)}, args...)...)
}

func numeral(digits string) term { return term{Text: digits, Type: translate.Int} }

// orFalse returns a test that is false where it would be null.
func (c call) orFalse(test term) term {
	if c.node.isCondition {
		return test
	}
	return translate.Apply(translate.Bool, "coalesce", test, term{Text: "false"})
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

func (c call) allPrinted() []term {
	all := make([]term, len(c.args))
	for i := range all {
		all[i] = c.printed(i)
	}
	return all
}

func (c call) choose() term {
	t := translate.Choose(c.args[0], c.args[1], c.args[2])
	t.Type = commonType(c.args[1:])
	return t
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
	return hasType(x, string(kind))
}

// hasType returns the test for one of JSON's types.
func hasType(x term, name string) term {
	return translate.Test(translate.Apply(translate.String, "type", x), "==", literal(name))
}
