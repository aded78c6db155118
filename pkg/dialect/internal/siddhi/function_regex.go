package siddhi

import (
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/regex"
)

// evmap's own functions take only a regular expression that is written out. One that is computed goes to Siddhi's.

func regexFunctions() map[string]function {
	return map[string]function{
		"matches":   {2, 2, func(c call) term { return c.matchesWhole(1, 0) }},
		"lookingAt": {2, 2, func(c call) term { return c.matches(1, literal(`\A(?:`), c.pattern(0), literal(")")) }},
		"find":      {2, 3, call.find},
		"group":     {3, 3, func(c call) term { return c.group(1, 0) }},
	}
}

// pattern returns an argument that is a regular expression, checked if it is written out.
func (c call) pattern(i int) term {
	if c.isLiteral(i) {
		_, _, err := translate.Regex(c.text(i, ""))
		c.faults.Add(c.node.args[i].token.pos, err)
	}
	return c.args[i]
}

// matches returns the test for the regular expression that the parts make up.
func (c call) matches(subject int, parts ...term) term {
	var pattern strings.Builder
	for _, part := range parts {
		known := part.Literal()
		if known.Kind() == value.Missing {
			computed := translate.Apply(translate.String, "concat", parts...)
			return c.orFalse(extension(translate.Bool, "regex:find", computed, c.args[subject]))
		}
		respelt, _ := regex.FromJava(known.Raw()) // pattern has reported any fault
		pattern.WriteString(respelt)
	}
	return c.orFalse(translate.Apply(translate.Bool, "matches", c.args[subject], literal(pattern.String())))
}

func (c call) matchesWhole(subject, pattern int) term {
	return c.matches(subject, literal(`\A(?:`), c.pattern(pattern), literal(`)\z`))
}

// find passes over the characters before the start within the match, so that ^ and \b still see them.
func (c call) find() term {
	if !c.has(2) {
		return c.matches(1, c.pattern(0))
	}
	return c.matches(1, literal(`\A(?s:.{`), c.args[2], literal(`,}?)(?:`), c.pattern(0), literal(")"))
}

// group gives the group that the third argument numbers, or else the whole match. It is missing without a match.
func (c call) group(subject, pattern int) term {
	group := numeral("0")
	if c.has(2) {
		group = c.args[2]
	}
	number, err := strconv.Atoi(group.Text)
	if err != nil || !c.isLiteral(pattern) {
		return extension(translate.String, "regex:group", c.pattern(pattern), c.args[subject], group)
	}
	text, err := translate.Match(c.args[subject].Text, c.text(pattern, ""), number)
	c.faults.Add(c.node.args[pattern].token.pos, err)
	return term{Text: text, Type: translate.String}
}

// split gives one of the parts between the matches of a regular expression.
func (c call) split() term {
	separator, isPlain := plainText(c.args[1].Literal().Raw())
	if !isPlain {
		return extension(translate.String, c.name, c.args[0], c.pattern(1), c.args[2])
	}
	parts := translate.Apply(translate.Any, "split", c.args[0], literal(separator))
	return translate.Apply(translate.String, "get", parts, c.args[2])
}

// plainText returns the one text that a regular expression matches, if that is easy to tell.
func plainText(pattern string) (string, bool) {
	if escaped, ok := strings.CutPrefix(pattern, `\`); ok && len(escaped) == 1 && nameLength(escaped) == 0 {
		return escaped, true
	}
	return pattern, pattern != "" && !strings.ContainsAny(pattern, `\.+*?()|[]{}^$`)
}

func (c call) replaceAll() term {
	if !c.isLiteral(1) || !c.isLiteral(2) {
		return c.replaceAsJava()
	}
	pattern, _, err := translate.Regex(c.text(1, ""))
	if err != nil {
		return c.faultf(c.node.args[1], "%v", err)
	}
	compiled, _ := regex.Compile(pattern) // which Regex has tried
	replacement, err := compiled.JavaReplacement(c.text(2, ""))
	if err != nil {
		return c.faultf(c.node.args[2], "%v", err)
	}
	if compiled.MayMatchEmpty() {
		return c.replaceAsJava()
	}
	return translate.Apply(translate.String, "replaceRe", c.args[0], literal(pattern), literal(replacement.Template()))
}

func (c call) replaceAsJava() term {
	return extension(translate.String, c.name, c.args[0], c.pattern(1), c.args[2])
}
