package expr

import (
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

func textExtensions() []Function {
	return []Function{
		extension("str:charFrequency", "text, character", value.IntType, ofTexts(charFrequency)),
		extension("str:strcmp", "a, b", value.Int32Type, ofTexts(compareUnits)),
		extension("str:hex", "text", value.StringType, ofTexts(hexOfUnits)),
		extension("str:unhex", "text", value.StringType, ofTexts(unitsOfHex)),
		extension("str:locate", "part, text, start?", value.Int32Type, buildLocate),
		extension("str:repeat", "text, times", value.StringType, buildRepeat),
		extension("str:fillTemplate", "template, value, …", value.StringType, buildFillTemplate),
	}
}

// ofTexts returns the builder of a function of all its arguments as text.
func ofTexts(apply func(*call, []string) value.Value) func(*call) Expr {
	return func(c *call) Expr {
		return c.onTexts(func(texts []string) value.Value { return apply(c, texts) })
	}
}

func charFrequency(c *call, texts []string) value.Value {
	if utf8.RuneCountInString(texts[1]) != 1 {
		return c.Frame.misfit(value.NewString(texts[1]), "is not one character")
	}
	return c.intValue(strings.Count(texts[0], texts[1]))
}

// units returns text as Java holds it.
func units(text string) []uint16 { return utf16.Encode([]rune(text)) }

// compareUnits gives the difference of the first units that differ, or else of the lengths.
func compareUnits(c *call, texts []string) value.Value {
	a, b := units(texts[0]), units(texts[1])
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return c.intValue(int(a[i]) - int(b[i]))
		}
	}
	return c.intValue(len(a) - len(b))
}

func hexOfUnits(c *call, texts []string) value.Value {
	buf := c.a.Buffer()
	for _, unit := range units(texts[0]) {
		buf = strconv.AppendUint(buf, uint64(unit), 16)
	}
	return c.built(buf)
}

// unitsOfHex takes each pair of digits for a character, so it reads Latin-1.
func unitsOfHex(c *call, texts []string) value.Value {
	codes, err := hex.DecodeString(texts[0])
	if err != nil {
		return c.Frame.misfit(value.NewString(texts[0]), "is not pairs of hexadecimal digits")
	}
	buf := c.a.Buffer()
	for _, code := range codes {
		buf = utf8.AppendRune(buf, rune(code))
	}
	return c.built(buf)
}

func buildLocate(c *call) Expr {
	whole := c.arg(1)
	start := c.count(2, 0)
	return c.onText(func(part string) value.Value {
		text, hasText := c.convert.text(whole.Eval())
		from, hasStart := start()
		if !hasText || !hasStart {
			return value.NewNull()
		}
		skipped := runeOffset(text, from)
		at := strings.Index(text[skipped:], part)
		if at < 0 {
			return c.intValue(-1)
		}
		return c.intValue(utf8.RuneCountInString(text[:skipped+at]))
	})
}

func buildRepeat(c *call) Expr {
	const longest = 1 << 20
	count := c.count(1, 0)
	return c.onText(func(text string) value.Value {
		times, ok := count()
		switch {
		case !ok:
			return value.NewNull()
		case times > 1 && len(text) > longest/times:
			return c.Frame.failf("%s gives at most %s", c.node.Name, message.Size(longest))
		}
		return value.NewString(strings.Repeat(text, max(times, 0)))
	})
}

// buildFillTemplate fills in {{1}} from the arguments, or {{key}} from one that is an object.
// A placeholder whose value is null leaves its own name.
func buildFillTemplate(c *call) Expr {
	args := c.argsFrom(1)
	values := make([]value.Value, len(args))
	return c.onText(func(template string) value.Value {
		for i, arg := range args {
			values[i] = c.a.AsData(arg.Eval())
		}
		buf := c.a.Buffer()
		for {
			before, rest, _ := strings.Cut(template, "{{")
			name, after, closed := strings.Cut(rest, "}}")
			if !closed {
				return c.built(append(buf, template...))
			}
			buf = append(buf, before...)
			if v := c.filling(values, strings.TrimSpace(name)); v.IsNull() {
				buf = append(buf, name...)
			} else {
				buf = c.a.AppendText(buf, v)
			}
			template = after
		}
	})
}

func (c *call) filling(values []value.Value, name string) value.Value {
	if values[0].Kind() == value.Object {
		return c.a.Get(values[0], name)
	}
	place, err := strconv.Atoi(name)
	if err != nil || place < 1 || place > len(values) {
		return c.Frame.failf("%s is not the number of a value, from 1 to %d", message.Quote(name), len(values))
	}
	return values[place-1]
}
