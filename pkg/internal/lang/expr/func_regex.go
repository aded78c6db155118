package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/internal/text/regex"
)

// matcher is a regular expression with its latest match, which the fields that
// take different groups of it share.
type matcher struct {
	*regex.Regexp
	generation uint64
	text       string
	bounds     []int
	found      bool
	err        error
	used       bool
}

func (m *matcher) find(f *Frame, text string) bool {
	if !m.used || m.generation != f.Generation || m.text != text {
		m.bounds, m.found, m.err = m.Find(m.bounds, text)
		m.used = true
		m.generation = f.Generation
		m.text = text
	}
	if m.err != nil {
		f.Fail(m.err)
	}
	return m.found
}

// withMatcher builds a function whose second argument is a regular expression.
func (c *call) withMatcher(build func(*matcher) Expr) Expr {
	pattern, ok := c.literal(1, "the regular expression")
	if !ok {
		return c.arg(0)
	}
	if c.matchers[pattern] == nil {
		compiled, err := regex.Compile(pattern)
		if err != nil {
			return c.fault(1, err)
		}
		if c.matchers == nil {
			c.matchers = map[string]*matcher{}
		}
		c.matchers[pattern] = &matcher{Regexp: compiled}
	}
	return build(c.matchers[pattern])
}

func regexFunctions() []Function {
	return []Function{
		{
			Name: "matches", Params: "text, re", result: value.BoolType,
			Help: "Whether a regular expression matches anywhere in text. The syntax is Go's, with lookaround, \\Z, " +
				"back-references, atomic groups and possessive quantifiers besides. Those need backtracking, " +
				"and a search that takes 32 MiB or two seconds rejects the event.",
			Examples: examples(
				`'error 503' | matches('5\d\d$')`, `true`,
				`'that that' | matches('^(\w+) \1$')`, `true`,
			),
			build: func(c *call) Expr {
				return c.withMatcher(func(m *matcher) Expr {
					return c.onText(func(text string) value.Value { return value.NewBool(m.find(c.Frame, text)) })
				})
			},
		},
		{
			Name: "match", Params: "text, re, group?", result: value.StringType,
			Help: "A group of the first match, by number or name; without one, the first group if there is " +
				"any, or else the whole match. It is missing if nothing matches, and null if the group took " +
				"no part.",
			Examples: examples(
				`'took 12ms' | match('(\d+)(\w+)', 2)`, `"ms"`,
				`'took 12ms' | match('\d+')`, `"12"`,
				`'5 kg, 12 €' | match('\d+(?= €)')`, `"12"`,
				`'none' | match('\d+')`, `null`,
			),
			build: func(c *call) Expr { return c.withMatcher(c.group) },
		},
		{
			Name: "replaceRe", Params: "text, re, new", result: value.StringType,
			Help:     "With every match replaced by new, in which ${1} or ${name} is a group, and $$ is $.",
			Examples: examples(`'bo@example.org' | replaceRe('^(.).*@', '${1}***@')`, `"b***@example.org"`),
			build:    func(c *call) Expr { return c.withMatcher(c.replaceMatches) },
		},
	}
}

func (c *call) replaceMatches(m *matcher) Expr {
	checked := prepared(c, 2, func(template string) (string, error) { return template, m.CheckTemplate(template) })
	return c.onText(func(text string) value.Value {
		template, ok := checked()
		if !ok {
			return value.NewNull()
		}
		c.checkReplaced(m.Regexp, text, template)
		replaced, err := m.ReplaceAll(text, template)
		if err != nil {
			return c.Frame.Fail(err)
		}
		return c.made(replaced)
	})
}

// checkReplaced checks that text will not be too long once each match is replaced by a template.
func (c *call) checkReplaced(re *regex.Regexp, text, template string) {
	if !mayGrowTooLong(c.a, text, template) {
		return
	}
	rest, _ := re.ReplaceAll(text, "") // the search fails again for the caller
	marked, _ := re.ReplaceAll(text, " ")
	matches, matched := len(marked)-len(rest), len(text)-len(rest)
	c.a.CheckText(len(rest) + matches*len(template) + matched*strings.Count(template, "$"))
}

func (c *call) group(m *matcher) Expr {
	names := m.SubexpNames()
	group := min(1, len(names)-1)
	if c.has(2) {
		name, ok := c.literal(2, "the group")
		var err error
		group, err = strconv.Atoi(name)
		if err != nil {
			group = slices.Index(names, name)
		}
		if ok && (group < 0 || group >= len(names)) {
			return c.faultf(c.node.Args[2], "the regular expression has no group %s", message.Quote(name))
		}
	}
	w := c.watchPattern()
	return c.onText(func(text string) value.Value {
		found := m.find(c.Frame, text)
		if w != nil {
			w.matched = w.matched || found || c.Frame.Err != nil
			w.missed = 1
		}
		switch {
		case !found:
			return value.Value{}
		case m.bounds[2*group] < 0:
			return value.NewNull()
		}
		return value.NewString(text[m.bounds[2*group]:m.bounds[2*group+1]])
	})
}

// watchPattern returns the record of whether the regular expression has matched a text, or nil if none is kept.
func (c *call) watchPattern() *watch {
	if c.PathCheck == nil || c.optional > 0 {
		return nil
	}
	subject, pattern := c.node.Args[0], c.node.Args[1]
	w := c.newWatch(pattern)
	w.text = pattern.Value.Raw()
	if c.textOf(subject) == "$" && strings.Contains(w.text, `\n`) {
		w.advice = "; a message is one line, unless -I separator=LINE names a line that stands between messages"
	}
	return w
}
