package expr

import (
	"crypto/rand"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/regex"
)

// regexExtensions returns the functions whose regular expression is Java's, and may be computed.
func regexExtensions() []Function {
	return []Function{
		extension("regex:find", "re, text", value.BoolType, func(c *call) Expr {
			return c.onJavaMatch(1, 0, func(m *javaMatch) value.Value { return value.NewBool(m.found) })
		}),
		extension("regex:group", "re, text, group", value.StringType, buildJavaGroup),
		extension("str:replaceFirst", "text, re, new", value.StringType, replacing((*call).replaceFirst)),
		extension("str:replaceAll", "text, re, new", value.StringType, replacing((*call).replaceEach)),
		extension("str:split", "text, re, index", value.StringType, buildJavaSplit),
	}
}

// javaMatch is the first match of a regular expression in a text.
type javaMatch struct {
	re     *regex.Regexp
	text   string
	bounds []int
	found  bool
}

func compileJavaRegex(java string) (*regex.Regexp, error) {
	pattern, err := regex.FromJava(java)
	if err != nil {
		return nil, err
	}
	return regex.Compile(pattern)
}

// onJavaMatch builds a function of the first match of one argument in another.
func (c *call) onJavaMatch(subject, pattern int, apply func(*javaMatch) value.Value) Expr {
	arg := c.arg(subject)
	compiled := prepared(c, pattern, compileJavaRegex)
	var m javaMatch
	return Expr{Eval: func() value.Value {
		text, hasText := c.convert.text(arg.Eval())
		re, hasPattern := compiled()
		if !hasText || !hasPattern {
			return value.NewNull()
		}
		bounds, found, err := re.Find(m.bounds, text)
		if err != nil {
			return c.Frame.Fail(err)
		}
		m = javaMatch{re, text, bounds, found}
		return apply(&m)
	}}
}

// buildJavaGroup is missing without a match, as match is.
func buildJavaGroup(c *call) Expr {
	number := c.count(2, 0)
	return c.onJavaMatch(1, 0, func(m *javaMatch) value.Value {
		group, ok := number()
		switch {
		case !m.found:
			return value.Value{}
		case !ok || group < 0 || group > m.re.NumSubexp() || m.bounds[2*group] < 0:
			return value.NewNull()
		}
		return value.NewString(m.text[m.bounds[2*group]:m.bounds[2*group+1]])
	})
}

// replacing returns the builder of a function whose third argument replaces matches, if there are any.
func replacing(apply func(*call, *javaMatch, regex.Replacement) value.Value) func(*call) Expr {
	return func(c *call) Expr {
		arg := c.arg(2)
		return c.onJavaMatch(0, 1, func(m *javaMatch) value.Value {
			text, ok := c.convert.text(arg.Eval())
			if !ok {
				return value.NewNull()
			}
			if !m.found {
				return value.NewString(m.text)
			}
			replacement, err := m.re.JavaReplacement(text)
			if err != nil {
				return c.Frame.Fail(err)
			}
			return apply(c, m, replacement)
		})
	}
}

func (c *call) replaceFirst(m *javaMatch, replacement regex.Replacement) value.Value {
	buf := append(c.a.Buffer(), m.text[:m.bounds[0]]...)
	buf = replacement.Append(buf, m.text, m.bounds)
	return c.built(append(buf, m.text[m.bounds[1]:]...))
}

func (c *call) replaceEach(m *javaMatch, replacement regex.Replacement) value.Value {
	c.checkReplaced(m.re, m.text, replacement.Template())
	replaced, err := m.re.ReplaceAllAsJava(m.text, replacement)
	if err != nil {
		return c.Frame.Fail(err)
	}
	return c.made(replaced)
}

// buildJavaSplit gives one of the parts between matches, or null. An empty match at the start makes no part.
func buildJavaSplit(c *call) Expr {
	number := c.count(2, 0)
	return c.onJavaMatch(0, 1, func(m *javaMatch) value.Value {
		mark := markFor(m.text)
		marked, err := m.re.ReplaceAllAsJava(m.text, regex.Plain(mark))
		if err != nil {
			return c.Frame.Fail(err)
		}
		if m.found && m.bounds[1] == 0 {
			marked = strings.TrimPrefix(marked, mark)
		}
		parts := strings.Split(marked, mark)
		if index, ok := number(); ok && index >= 0 && index < len(parts) {
			return value.NewString(parts[index])
		}
		return value.NewNull()
	})
}

// markFor returns a mark that text does not have, and that no part of text can run together with.
func markFor(text string) string {
	mark := "\x00\x01"
	for strings.Contains(text, mark) {
		mark = "\x00" + rand.Text() + "\x01"
	}
	return mark
}
