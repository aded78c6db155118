package expr

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func textFunctions() []Function {
	return []Function{
		{
			Name: "text", Params: "x", result: value.StringType,
			Help: "All the text of an XML element in reading order, that of its children included. Any other " +
				"scalar is given as text.",
			Examples: examplesOn(`<e><p>Take <b>2</b></p></e>`, `p | text`, `"Take 2"`),
			build:    buildText,
		},
		{
			Name: "upper", Params: "text", result: value.StringType,
			Help:     "In upper case.",
			Examples: examples(`'Åre' | upper`, `"ÅRE"`),
			build:    func(c *call) Expr { return c.changeCase('a', unicode.ToUpper) },
		},
		{
			Name: "lower", Params: "text", result: value.StringType,
			Help:     "In lower case.",
			Examples: examples(`'ÅRE' | lower`, `"åre"`),
			build:    func(c *call) Expr { return c.changeCase('A', unicode.ToLower) },
		},
		{
			Name: "trim", Params: "text, characters?", result: value.StringType,
			Help:     "Without white space, or the given characters, at either end.",
			Examples: examples(`' a b ' | trim`, `"a b"`, `'"etag"' | trim('"')`, `"etag"`),
			build:    buildTrim,
		},
		{
			Name: "concat", Params: "text, …", result: value.StringType,
			Help: "The arguments joined. It is null if any of them is; a string with placeholders takes null " +
				"as empty.",
			Examples: examples(`concat('no. ', 7)`, `"no. 7"`, `concat('a', null)`, `null`),
			build:    buildConcat,
		},
		{
			Name: "replace", Params: "text, old, new", result: value.StringType,
			Help:     "With every old replaced by new.",
			Examples: examples(`'a.b.c' | replace('.', '/')`, `"a/b/c"`),
			build:    buildReplace,
		},
		{
			Name: "split", Params: "text, separator", result: value.ListType,
			Help:     "The parts between separators. Empty text has none.",
			Examples: examples(`'a,,b' | split(',')`, `["a","","b"]`, `'' | split(',')`, `[]`),
			build:    buildSplit,
		},
		{
			Name: "join", Params: "list, separator", result: value.StringType,
			Help:     "The items as text with a separator between them. A null item is empty.",
			Examples: examples(`['a', 1, null] | join('-')`, `"a-1-"`),
			build:    buildJoin,
		},
		{
			Name: "substr", Params: "text, start, length?", result: value.StringType,
			Help:     "Characters from start, which counts from 0, or from the end if it is negative.",
			Examples: examples(`'Malmö C' | substr(2, 3)`, `"lmö"`, `'4111222233334444' | substr(-4)`, `"4444"`),
			build:    buildSubstr,
		},
		{
			Name: "pad", Params: "text, width, filler?", result: value.StringType,
			Help: "Filled with spaces or filler: on the left up to width characters, or on the right if width " +
				"is negative. Zeros go after the sign of a number.",
			Examples: examples(
				`742 | pad(5, '0')`, `"00742"`,
				`pad(-12, 6, '0')`, `"-00012"`,
				`'ab' | pad(-4)`, `"ab  "`),
			build: buildPad,
		},
		{
			Name: "length", Params: "x", result: value.IntType,
			Help:     "The number of characters in text, items in a list, or fields in an object.",
			Examples: examples(`'東京' | length`, `2`, `[1, 2, 3] | length`, `3`),
			build:    buildLength,
		},
		{
			Name: "contains", Params: "x, part", result: value.BoolType,
			Help:     "Whether text has part in it, or a list has it as an item.",
			Examples: examples(`'timeout' | contains('out')`, `true`, `['a', 'b'] | contains('c')`, `false`),
			build:    buildContains,
		},
		{
			Name: "startsWith", Params: "text, prefix", result: value.BoolType,
			Help:     "Whether text begins with prefix.",
			Examples: examples(`'jira:issue' | startsWith('jira:')`, `true`),
			build: func(c *call) Expr {
				return c.onTexts(func(t []string) value.Value { return value.NewBool(strings.HasPrefix(t[0], t[1])) })
			},
		},
		{
			Name: "endsWith", Params: "text, suffix", result: value.BoolType,
			Help:     "Whether text ends with suffix.",
			Examples: examples(`'a.txt' | endsWith('.csv')`, `false`),
			build: func(c *call) Expr {
				return c.onTexts(func(t []string) value.Value { return value.NewBool(strings.HasSuffix(t[0], t[1])) })
			},
		},
	}
}

// changeCase builds upper or lower. from is the first ASCII letter that changes.
func (c *call) changeCase(from byte, change func(rune) rune) Expr {
	return c.unary(func(v value.Value) value.Value {
		text, ok := c.convert.text(v)
		if !ok {
			return value.NewNull()
		}
		buf := c.a.Input.Append(c.a.Buffer(), text)
		for i, b := range buf {
			if b >= utf8.RuneSelf {
				buf = buf[:i]
				for _, r := range text[i:] {
					buf = utf8.AppendRune(buf, change(r))
				}
				break
			}
			if b-from < 26 {
				buf[i] ^= 'a' - 'A'
			}
		}
		if v.Kind() != value.String || v.Has(value.Escaped) {
			return c.built(buf)
		}
		return c.built(buf).With(v.Flags() & (value.JSONSafe | value.CSVSafe)) // no letter needs an escape
	})
}

// runeOffset returns the offset of character n, kept within text.
func runeOffset(text string, n int) int {
	for offset := range text {
		n--
		if n < 0 {
			return offset
		}
	}
	return len(text)
}

func buildPad(c *call) Expr {
	const widest = 10_000
	width, filler := c.count(1, 0), " "
	if c.has(2) {
		if text, ok := c.literal(2, "the filler"); ok && utf8.RuneCountInString(text) != 1 {
			c.faultf(c.node.Args[2], "the filler of pad is one character")
		} else {
			filler = text
		}
	}
	return c.onText(func(text string) value.Value {
		n, _ := width()
		if max(n, -n) > widest {
			return c.Frame.failf("pad fills to at most %d characters", widest)
		}
		fill := strings.Repeat(filler, max(0, max(n, -n)-utf8.RuneCountInString(text)))
		if n < 0 {
			return c.made(text + fill)
		}
		if filler == "0" && isSigned(text) {
			return c.made(text[:1] + fill + text[1:])
		}
		return c.made(fill + text)
	})
}

// isSigned reports whether text begins as a number with a sign does.
func isSigned(text string) bool {
	return len(text) > 1 && strings.Contains("+-", text[:1]) && strings.Contains("0123456789.,", text[1:2])
}

func buildTrim(c *call) Expr {
	return c.onTexts(func(t []string) value.Value {
		if len(t) > 1 {
			return value.NewString(strings.Trim(t[0], t[1]))
		}
		return value.NewString(strings.TrimSpace(t[0]))
	})
}

func buildConcat(c *call) Expr {
	return c.onTexts(func(t []string) value.Value {
		buf := c.a.Buffer()
		for _, text := range t {
			buf = append(buf, text...)
		}
		return c.built(buf)
	})
}

func buildReplace(c *call) Expr {
	return c.onTexts(func(t []string) value.Value {
		text, old, replacement := t[0], t[1], t[2]
		if mayGrowTooLong(c.a, text, replacement) {
			c.a.CheckText(len(text) + strings.Count(text, old)*(len(replacement)-len(old)))
		}
		return c.made(strings.ReplaceAll(text, old, replacement))
	})
}

// mayGrowTooLong reports whether a replacement at every place in text would pass the limit on text.
func mayGrowTooLong(a *value.Arena, text, replacement string) bool {
	return (len(text)+1)*(len(replacement)+1) > a.Limits.Text
}

func buildSplit(c *call) Expr {
	return c.onTexts(func(t []string) value.Value {
		mark := c.a.Mark()
		if t[0] != "" {
			for part := range strings.SplitSeq(t[0], t[1]) {
				c.a.Push("", value.NewString(part))
			}
		}
		return c.a.List(mark)
	})
}

func buildJoin(c *call) Expr {
	separator := c.arg(1)
	return c.onList(func(items []value.Member) value.Value {
		between, _ := c.convert.text(separator.Eval())
		buf := c.a.Buffer()
		for i, item := range items {
			if i > 0 {
				buf = append(buf, between...)
			}
			buf = c.a.AppendText(buf, item.Value)
			c.a.CheckText(len(buf))
		}
		return c.built(buf)
	})
}

func buildSubstr(c *call) Expr {
	start, length := c.count(1, 0), c.count(2, math.MaxInt)
	return c.onText(func(text string) value.Value {
		from, hasStart := start()
		count, hasLength := length()
		if !hasStart || !hasLength {
			return value.NewNull()
		}
		if from < 0 {
			from += utf8.RuneCountInString(text)
		}
		text = text[runeOffset(text, from):]
		return value.NewString(text[:runeOffset(text, count)])
	})
}

func buildLength(c *call) Expr {
	return c.unary(func(v value.Value) value.Value {
		if v.Kind() != value.List {
			v = c.a.AsData(v)
		}
		if v.Kind() > value.String {
			return c.intValue(len(c.a.Members(v)))
		}
		return c.intValue(utf8.RuneCountInString(c.a.Text(v)))
	})
}

func buildContains(c *call) Expr {
	part := c.arg(1)
	return c.unary(func(v value.Value) value.Value {
		if v.Kind() == value.List {
			return value.NewBool(c.convert.isIn(part.Eval(), v) == yes)
		}
		text, _ := c.convert.text(v)
		if inner, ok := c.convert.text(part.Eval()); ok {
			return value.NewBool(strings.Contains(text, inner))
		}
		return value.NewNull()
	})
}

func buildText(c *call) Expr {
	return c.unary(func(v value.Value) value.Value {
		if element, ok := value.ElementOf(v); ok {
			return c.built(c.a.AppendAllText(c.a.Buffer(), element))
		}
		text, _ := c.convert.text(v)
		return value.NewString(text)
	})
}
