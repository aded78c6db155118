package text

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/regex"
)

var errNoMatch = errors.New("the line does not match the pattern")

// pattern makes fields of the named groups of a regular expression.
type pattern struct {
	expression *regex.Regexp
	infer      value.Flags
	names      []string
	columns    *linewise.Columns
	groups     []group // those that are wanted or can reject a line
}

// group is a named group of the pattern. Of several with one name, the last that takes part gives the value.
type group struct {
	regex.Field
	column  int
	repeats bool // an earlier group has the same name
}

func byPattern(demand format.Demand, options format.Options) (func(*value.Arena) linewise.Parser, error) {
	source := options.Text("pattern")
	grok, err := regex.CompileGrok(source)
	if err == nil && options.Has("start") {
		grok, err = regex.CompileGrok("(?s)" + source) // not at first, since a fault quotes the expression
	}
	if err != nil {
		return nil, options.Errorf("pattern", "pattern: %v", err)
	}
	p := &pattern{expression: grok.Regexp, infer: options.Infer()}
	for _, field := range grok.Fields {
		column := slices.Index(p.names, field.Name)
		repeats := column >= 0
		if !repeats {
			column = len(p.names)
			p.names = append(p.names, field.Name)
		}
		p.groups = append(p.groups, group{field, column, repeats})
	}
	p.columns = newColumns(demand, p.names)
	p.groups = slices.DeleteFunc(p.groups, func(g group) bool { return g.Type == "" && !p.columns.Wants(g.column) })
	return func(arena *value.Arena) linewise.Parser {
		return &matcher{pattern: p, arena: arena, row: make([]value.Value, len(p.names))}
	}, nil
}

// matcher is a pattern with the memory of one scanner.
type matcher struct {
	*pattern
	arena  *value.Arena
	bounds []int
	row    []value.Value
}

func (m *matcher) Parse(text string, event *format.Event) error {
	bounds, matched, err := m.expression.Find(m.bounds, text)
	m.bounds = bounds
	switch {
	case err != nil:
		return err
	case !matched:
		return errNoMatch
	case len(m.names) == 0:
		event.Value = value.NewString(text)
		return nil
	}
	for i := range m.groups {
		g := &m.groups[i]
		switch from, to := bounds[2*g.Group], bounds[2*g.Group+1]; {
		case from >= 0 && g.Type == "":
			m.row[g.column] = value.Infer(text[from:to], m.infer)
		case from >= 0:
			m.row[g.column], err = m.convert(g, text[from:to])
			if err != nil {
				return err
			}
		case !g.repeats:
			m.row[g.column] = value.NewNull()
		}
	}
	m.columns.Fill(m.arena, m.row, event)
	return nil
}

// convert returns text as the type that grok gives its group. A number keeps its digits.
func (m *matcher) convert(g *group, text string) (value.Value, error) {
	if text == "" {
		return value.NewNull(), nil
	}
	if g.Type == regex.Boolean {
		if isTrue := strings.EqualFold(text, "true"); isTrue || strings.EqualFold(text, "false") {
			return value.NewBool(isTrue), nil
		}
	} else if digits, isNumber := (number.Notation{}).Read(m.arena, text); isNumber {
		if g.Type == regex.Float || !strings.ContainsAny(digits, ".eE") {
			return value.NewNumber(digits), nil
		}
	}
	return value.Value{}, fmt.Errorf("%s: the text is no %s, as the pattern says it is", g.Name, g.Type)
}
