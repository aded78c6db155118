package mapper

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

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
	text      string
	rest      string // from the next token on
	pos       mapping.Pos
	eventType func(start string) string
	item      string // the variable of the macro being read
	depth     int
	fault     *mapping.Diagnostic
}

// translateCEL returns a filter as a condition. Only a result of false drops an event.
func translateCEL(text string, pos mapping.Pos, eventType func(start string) string) (string, error) {
	c := &cel{text: text, pos: pos, eventType: eventType}
	c.skipTo(text)
	t := c.expression()
	if c.rest != "" {
		c.failf("expected an operator")
	}
	if c.fault != nil {
		return "", c.fault
	}
	if t.Type != translate.Bool {
		t = translate.Binary(translate.Bool, translate.Apply(translate.String, "toJSON", t), "!=", term{Text: "'false'"})
	}
	return t.Text, nil
}

func (c *cel) skipTo(rest string) { c.rest = strings.TrimLeftFunc(rest, unicode.IsSpace) }

func (c *cel) failf(format string, args ...any) term {
	if c.fault == nil {
		c.fault = mapping.Errorf(c.pos.Within(c.text, len(c.text)-len(c.rest)), "celExpression: "+format, args...)
	}
	c.rest = ""
	return term{}
}

// word returns the name that the rest begins with, if any.
func (c *cel) word() string {
	return c.rest[:len(c.rest)-len(strings.TrimLeftFunc(c.rest, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }))]
}

func (c *cel) name() string {
	name := c.word()
	if name == "" {
		c.failf("expected a name or a value")
	}
	c.skipTo(c.rest[len(name):])
	return name
}

// accept takes the first of the symbols or keywords that comes next, and returns it.
func (c *cel) accept(symbols ...string) string {
	for _, symbol := range symbols {
		if rest, ok := strings.CutPrefix(c.rest, symbol); ok && (c.word() == "" || c.word() == symbol) {
			c.skipTo(rest)
			return symbol
		}
	}
	return ""
}

func (c *cel) expect(symbol string) {
	if c.accept(symbol) == "" {
		c.failf("expected %s", message.Quote(symbol))
	}
}

func (c *cel) nest(read func() term) term {
	if c.depth++; c.depth > translate.MaxDepth {
		return c.failf("it is nested too deeply")
	}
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
		switch right := c.binary(level + 1); {
		case operator == "+" && (left.Type == translate.String || right.Type == translate.String):
			left = translate.Apply(translate.String, "concat", left, right)
		case strings.Contains("+-*/%", operator):
			left = translate.Binary(translate.Double, left, operator, right)
		case (operator == "==" || operator == "!=") && (value.IsNumber(left.Text) && right.Type == translate.Any || value.IsNumber(right.Text) && left.Type == translate.Any):
			// What is no number just differs from one.
			left = translate.Apply(translate.Bool, "try", translate.Binary(translate.Bool, left, operator, right), term{Text: strconv.FormatBool(operator == "!=")})
		default:
			left = translate.Binary(translate.Bool, left, strings.NewReplacer("||", "or", "&&", "and").Replace(operator), right)
		}
	}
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
			index := c.expression()
			if c.expect("]"); value.IsNumber(index.Text) || strings.HasPrefix(index.Text, "'") && index.Text == index.Operand() {
				t = term{Text: t.Operand() + "[" + index.Text + "]"}
			} else {
				t = translate.Apply(translate.Any, "get", t, index)
			}
		default:
			t = c.member(t, c.name())
		}
	}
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
	if c.item = outer; all {
		failures := translate.Binary(translate.Bool, term{Text: "false"}, "in", results)
		return translate.Binary(translate.Bool, translate.Binary(translate.Bool, list, "!=", term{Text: "null"}), "and", translate.Not(failures))
	}
	return translate.Binary(translate.Bool, term{Text: "true"}, "in", results)
}

func (c *cel) list(closer string) []term {
	var items []term
	for c.rest != "" && !strings.HasPrefix(c.rest, closer) {
		if items = append(items, c.expression()); c.accept(",") == "" {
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
		end, _ := value.ScanNumber(c.rest, 0)
		digits := strings.TrimSuffix(c.rest[:end], ".")
		c.skipTo(strings.TrimPrefix(c.rest[len(digits):], "u"))
		return term{Text: digits, Type: translate.Double}
	}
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
	case name == "data":
		return term{Text: data}
	case name == "eventType" && c.item != "":
		return term{Text: c.eventType(data + "."), Type: translate.String}
	case name == "eventType":
		return term{Text: c.eventType(""), Type: translate.String}
	default:
		c.rest = at
		return c.failf("there is no variable %s; a filter has data and eventType%s", message.Quote(name), strings.TrimSuffix(", and here "+c.item, ", and here "))
	}
}

func (c *cel) quoted() term {
	rest, raw := strings.CutPrefix(c.rest, "r")
	quote := rest[0]
	var text strings.Builder
	for rest = rest[1:]; rest != "" && rest[0] != quote; {
		if raw || rest[0] != '\\' {
			text.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		escaped := byte(0)
		if len(rest) > 1 && strings.IndexByte(`'"`, rest[1]) >= 0 {
			escaped = rest[1]
		}
		r, _, tail, err := strconv.UnquoteChar(rest, cmp.Or(escaped, quote))
		if err != nil {
			return c.failf("this string has an unknown escape")
		}
		text.WriteRune(r)
		rest = tail
	}
	if rest == "" {
		return c.failf("this quote is not closed")
	}
	c.skipTo(rest[1:])
	return term{Text: syntax.Literal(text.String()), Type: translate.String}
}
