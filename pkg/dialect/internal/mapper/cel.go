package mapper

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

type term = translate.Term

// cel translates a Common Expression Language filter as it reads it. After its
// first fault it acts as if the text had ended.
type cel struct {
	variables
	text  string
	rest  string // from the next token on
	pos   mapping.Pos
	item  string // the variable of the macro being read
	depth int
	fault *mapping.Diagnostic
}

// variables gives the expressions for what a filter reads, where that depends on the processors around it.
type variables interface {
	eventType(start string) string
	wholeEvent() string
}

// translateCEL returns a filter as a condition. Only a result of false drops an event.
func translateCEL(text string, pos mapping.Pos, around variables) (string, error) {
	c := &cel{text: text, pos: pos, variables: around}
	c.skipTo(text)
	t := c.expression()
	if c.rest != "" {
		c.failf("expected an operator")
	}
	if c.fault != nil {
		return "", c.fault
	}
	if t.Type != translate.Bool {
		t = translate.Test(translate.Apply(translate.String, "toJSON", t), "!=", term{Text: "'false'"})
	}
	return t.Text, nil
}

func (c *cel) nest(read func() term) term {
	if c.depth >= translate.MaxDepth {
		return c.failf("it is nested too deeply")
	}
	c.depth++
	defer func() { c.depth-- }()
	return read()
}

func (c *cel) expression() term {
	return c.nest(func() term {
		condition := c.binary(0)
		if c.accept("?") == "" {
			return condition
		}
		then := c.binary(0)
		c.expect(":")
		return translate.Choose(condition, then, c.expression())
	})
}

func (c *cel) binary(level int) term {
	levels := [...][]string{{"||"}, {"&&"}, {"==", "!=", "<=", ">=", "<", ">", "in"}, {"+", "-"}, {"*", "/", "%"}}
	if level == len(levels) {
		return c.unary()
	}
	left := c.binary(level + 1)
	for {
		operator := c.accept(levels[level]...)
		if operator == "" {
			return left
		}
		left = operation(left, operator, c.binary(level+1))
	}
}

func operation(left term, operator string, right term) term {
	switch operator {
	case "||":
		return translate.Test(left, "or", right)
	case "&&":
		return translate.Test(left, "and", right)
	case "+", "-", "*", "/", "%":
		return arithmetic(left, operator, right)
	case "<", "<=", ">", ">=":
		if mayBeDigits(left) || mayBeDigits(right) {
			sign := translate.Apply(translate.Long, "compareText", left, right)
			return translate.Test(sign, operator, term{Text: "0"})
		}
	case "==", "!=":
		if comparesWithNumber(left, right) || comparesWithNumber(right, left) {
			// What is no number just differs from one.
			otherwise := term{Text: strconv.FormatBool(operator == "!=")}
			return translate.Apply(translate.Bool, "try", translate.Test(left, operator, right), otherwise)
		}
	}
	return translate.Test(left, operator, right)
}

func arithmetic(left term, operator string, right term) term {
	switch {
	case operator == "+" && (left.Type == translate.String || right.Type == translate.String):
		return translate.Apply(translate.String, "concat", left, right)
	case left.Type != translate.Long || right.Type != translate.Long:
		return translate.Binary(translate.Double, left, operator, right)
	case operator == "/":
		return translate.Apply(translate.Long, "trunc", translate.Binary(translate.Double, left, operator, right))
	}
	return translate.Binary(translate.Long, left, operator, right)
}

// mayBeDigits reports whether x is plainly text, which evmap's own operators might yet order as a number.
func mayBeDigits(x term) bool {
	literal := x.Literal()
	isWord := literal.Kind() == value.String && strings.Trim(literal.Raw(), "0123456789+-.eE ") != ""
	return x.Type == translate.String && !isWord
}

// comparesWithNumber reports whether x may be of any type, and other is a number that is written out.
func comparesWithNumber(x, other term) bool {
	return x.Type == translate.Any && other.Literal().Kind() == value.Number
}

func (c *cel) unary() term {
	switch c.accept("!", "-") {
	case "!":
		return translate.Not(c.nest(c.unary))
	case "-":
		return translate.Negate(c.nest(c.unary))
	}
	t := c.primary()
	for {
		switch c.accept(".", "[") {
		case "":
			return t
		case "[":
			t = indexed(t, c.expression())
			c.expect("]")
		default:
			t = c.member(t, c.name())
		}
	}
}

// indexed returns t[index]. In evmap's own brackets, anything but a literal would be a filter.
func indexed(t, index term) term {
	if kind := index.Literal().Kind(); kind == value.Number || kind == value.String {
		return term{Text: t.Operand() + "[" + index.Text + "]"}
	}
	return translate.Apply(translate.Any, "get", t, index)
}

// The event, and the item of a macro. Inside map, $ alone is the item, but $.name is still in the event.
const (
	data = "$"
	item = "($)"
)

func (c *cel) member(t term, name string) term {
	switch {
	case c.accept("(") == "":
	case name == "exists" || name == "all":
		return c.macro(t, name == "all")
	case name == "map" || name == "filter" || name == "exists_one":
		return c.failf("evmap cannot run the macro %s", name)
	default:
		return c.call(name, append([]term{t}, c.list(")")...))
	}
	if t.Text == item || t.Text == data && c.item == "" {
		return term{Text: syntax.Key(name)}
	}
	return term{Text: t.Operand() + "." + syntax.Key(name)}
}

// macro reads the rest of list.exists(x, condition) or list.all(x, condition).
func (c *cel) macro(list term, all bool) term {
	outer := c.item
	c.item = c.name()
	c.expect(",")
	results := translate.Apply(translate.Any, "map", list, c.expression())
	c.expect(")")
	c.item = outer
	if !all {
		return translate.Test(term{Text: "true"}, "in", results)
	}
	isThere := translate.Test(list, "!=", term{Text: "null"})
	oneFails := translate.Test(term{Text: "false"}, "in", results)
	return translate.Test(isThere, "and", translate.Not(oneFails))
}

func (c *cel) list(closer string) []term {
	var items []term
	for c.rest != "" && !strings.HasPrefix(c.rest, closer) {
		items = append(items, c.expression())
		if c.accept(",") == "" {
			break
		}
	}
	c.expect(closer)
	return items
}

func (c *cel) call(name string, args []term) term {
	switch {
	case len(args) == 2 && slices.Contains([]string{"startsWith", "endsWith", "contains", "matches"}, name):
		return translate.Apply(translate.Bool, name, args...)
	case len(args) != 1:
	case name == "has":
		return translate.Apply(translate.Bool, "exists", args...)
	case name == "size":
		return translate.Apply(translate.Long, "length", args...)
	case name == "int":
		return translate.Apply(translate.Long, "trunc", args...)
	case name == "string" || name == "double" || name == "bool":
		return translate.Apply(translate.Type(name), name, args...)
	}
	return c.failf("evmap cannot run the function %s with these arguments", name)
}

func (c *cel) primary() term {
	switch {
	case c.accept("(") != "":
		defer c.expect(")")
		return c.expression()
	case c.accept("[") != "":
		return term{Text: "[" + strings.Join(translate.Texts(c.list("]")), ", ") + "]"}
	case strings.IndexAny(strings.TrimPrefix(c.rest, "r"), `'"`) == 0:
		return c.quoted()
	case strings.IndexAny(c.rest, "0123456789") == 0:
		return c.number()
	}
	return c.named()
}

// named reads what begins with a name: a call, a constant or a variable.
func (c *cel) named() term {
	at := c.rest
	switch name := c.name(); {
	case c.accept("(") != "":
		return c.call(name, c.list(")"))
	case name == "true" || name == "false":
		return term{Text: name, Type: translate.Bool}
	case name == "null":
		return term{Text: name}
	case name == c.item:
		return term{Text: item}
	case name == "data" && c.item != "" && !c.atField():
		return term{Text: c.wholeEvent()}
	case name == "data":
		return term{Text: data}
	case name == "eventType" && c.item != "":
		return term{Text: c.eventType(data + "."), Type: translate.String}
	case name == "eventType":
		return term{Text: c.eventType(""), Type: translate.String}
	default:
		c.rest = at
		known := "data and eventType"
		if c.item != "" {
			known += ", and here " + c.item
		}
		return c.failf("there is no variable %s; a filter has %s", message.Quote(name), known)
	}
}

func (c *cel) number() term {
	end, _ := value.ScanNumber(c.rest, 0)
	digits := strings.TrimSuffix(c.rest[:end], ".")
	c.skipTo(strings.TrimPrefix(c.rest[len(digits):], "u"))
	if strings.ContainsAny(digits, ".eE") {
		return term{Text: digits, Type: translate.Double}
	}
	return term{Text: digits, Type: translate.Long}
}
