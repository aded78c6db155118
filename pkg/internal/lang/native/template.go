package native

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// Placeholder returns the value that is one expression.
func Placeholder(expression string) Scalar { return String(braced(expression)) }

// Joined returns the value that is literal text and placeholders. A literal that
// could be taken for a placeholder becomes one, with that text as its expression.
func Joined(parts ...mapping.Part) Scalar {
	return String(spellWith(parts, func(literal string) string {
		if strings.Contains(literal, "{{") || strings.Contains(literal, "${") {
			return braced(syntax.Literal(literal))
		}
		return literal
	}))
}

// Verbatim returns the text of a template that gives a literal as it is.
func Verbatim(literal string) string { return Spell(mapping.Part{Literal: literal}) }

// Spell returns the text of a template, with as few changes as it can. If its literals could
// be taken for placeholders, just the braces and signs in question become placeholders.
func Spell(parts ...mapping.Part) string {
	text := spellWith(parts, func(literal string) string { return literal })
	parsed, err := syntax.ParseTemplate(text, func(int) mapping.Pos { return mapping.Pos{} })
	if err == nil && slices.Equal(literals(parts), literals(parsed.Parts)) {
		return text
	}
	return spellWith(parts, strings.NewReplacer("{{", braced("'{{'"), "${", braced("'${'")).Replace)
}

func spellWith(parts []mapping.Part, escape func(literal string) string) string {
	var text strings.Builder
	for _, part := range parts {
		if part.Expr == nil {
			text.WriteString(escape(part.Literal))
		} else {
			text.WriteString(braced(part.Expr.Text))
		}
	}
	return text.String()
}

func braced(expression string) string { return "{{ " + expression + " }}" }

// literals returns the text before, between and after the placeholders.
func literals(parts []mapping.Part) []string {
	texts := []string{""}
	for _, part := range parts {
		if part.Expr == nil {
			texts[len(texts)-1] += part.Literal
		} else {
			texts = append(texts, "")
		}
	}
	return texts
}

// untangle splits a step whose template would be lost among long expressions: the
// first step gives each of them its name, and the second has only the names.
func untangle(step mapping.Step) []mapping.Step {
	const long = 40
	isLong := func(p mapping.Part) bool { return p.Name != "" && len(p.Expr.Text) > long }
	if step.Template == nil || !slices.ContainsFunc(step.Template.Parts, isLong) {
		return []mapping.Step{step}
	}
	values, ok := namedValues(step.Template.Parts)
	if !ok {
		return []mapping.Step{step}
	}
	parts := slices.Clone(step.Template.Parts)
	for i, part := range parts {
		if part.Expr != nil {
			parts[i].Expr = &mapping.Expr{Text: syntax.Key(part.Name)}
		}
	}
	first := step
	first.ID = ""
	first.Template = nil
	first.Map = values
	second := mapping.Step{ID: step.ID, Template: &mapping.Template{Parts: parts}}
	return []mapping.Step{first, second}
}

// namedValues returns the object that has each placeholder under its name, and
// reports whether each has a name that can be a key and stands for nothing else.
func namedValues(parts []mapping.Part) (*mapping.Node, bool) {
	values := &mapping.Node{Kind: mapping.Object}
	expressions := map[string]string{}
	for _, part := range parts {
		if part.Expr == nil {
			continue
		}
		earlier, taken := expressions[part.Name]
		if part.Name == "" || IsReserved(part.Name) || taken && earlier != part.Expr.Text {
			return nil, false
		}
		if !taken {
			expressions[part.Name] = part.Expr.Text
			placeholder := mapping.Placeholder(part.Expr.Text, part.Expr.Pos)
			values.Fields = append(values.Fields, mapping.Field{Key: part.Name, Value: placeholder})
		}
	}
	return values, true
}
