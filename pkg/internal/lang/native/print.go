package native

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// printer builds the YAML of a mapping, and notes what YAML cannot say.
type printer struct {
	arena  value.Arena
	faults mapping.Diagnostics
}

// Print returns a mapping as a YAML file that [Parse] reads back.
func Print(m *mapping.Mapping) (string, error) {
	var p printer
	input := settingsNode(m.Input)
	add(input, "namespaces", settingsNode(m.Namespaces))
	tables := newObject()
	for _, table := range m.Tables {
		put(tables, table.Name, p.members(table.Entries))
	}
	steps := &yaml.Node{Kind: yaml.SequenceNode}
	for _, step := range m.Steps {
		for _, part := range untangle(step) {
			steps.Content = append(steps.Content, p.step(part))
		}
	}
	// Each section is dumped on its own, so that blank lines can part them.
	sections := []*yaml.Node{newObject(), newObject(), newObject(), newObject()}
	add(sections[0], "input", input)
	add(sections[1], "tables", tables)
	if add(sections[2], "steps", steps); len(steps.Content) == 1 {
		sections[2] = steps.Content[0]
	}
	add(sections[3], "output", settingsNode(m.Output))
	var texts []string
	for _, section := range slices.DeleteFunc(sections, func(n *yaml.Node) bool { return len(n.Content) == 0 }) {
		text, err := yaml.Dump(section, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false),
			yaml.WithLineWidth(-1), yaml.WithUnicode(true), yaml.WithQuotePreference(yaml.QuoteDouble))
		p.faults.Add(mapping.Pos{}, err)
		texts = append(texts, strings.TrimSuffix(string(text), "...\n"))
	}
	if err := p.faults.Err(); err != nil {
		return "", err
	}
	if texts == nil {
		return "{}\n", nil
	}
	return strings.Join(texts, "\n"), nil
}

// untangle splits a step whose template would be lost among long expressions: the
// first step gives each of them its name, and the second has only the names.
func untangle(step mapping.Step) []mapping.Step {
	const long = 40
	if step.Template == nil || !slices.ContainsFunc(step.Template.Parts, func(p mapping.Part) bool { return p.Name != "" && len(p.Expr.Text) > long }) {
		return []mapping.Step{step}
	}
	values, parts, named := &mapping.Node{Kind: mapping.Object}, slices.Clone(step.Template.Parts), map[string]string{}
	for i, part := range parts {
		if part.Expr == nil {
			continue
		}
		if earlier, taken := named[part.Name]; part.Name == "" || part.Name == EachKey || taken && earlier != part.Expr.Text {
			return []mapping.Step{step}
		} else if !taken {
			named[part.Name] = part.Expr.Text
			values.Fields = append(values.Fields, mapping.Field{Key: part.Name, Value: mapping.Placeholder(part.Expr.Text, part.Expr.Pos)})
		}
		parts[i].Expr = &mapping.Expr{Text: syntax.Key(part.Name)}
	}
	second := mapping.Step{ID: step.ID, Template: &mapping.Template{Parts: parts}}
	step.ID, step.Template, step.Map = "", nil, values
	return []mapping.Step{step, second}
}

func newObject() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

func put(object *yaml.Node, key string, n *yaml.Node) {
	object.Content = append(object.Content, stringNode(key), n)
}

// add is put, unless n is an empty list or object.
func add(object *yaml.Node, key string, n *yaml.Node) {
	if len(n.Content) > 0 {
		put(object, key, n)
	}
}

// bare returns a scalar that YAML may take for a number, a bool or null.
func bare(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// stringNode returns a scalar that stays text. It is quoted only if it has to be.
func stringNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	// The library would prefer a block or single quotes, and knows other numbers than JSON's.
	if text == "<<" || value.IsNumber(text) || strings.ContainsAny(text, "\r\n") || strings.Contains(text, "{{") {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func settingsNode(settings mapping.Settings) *yaml.Node {
	object := newObject()
	for i, s := range settings {
		if _, repeated := settings[i+1:].Get(s.Key); repeated {
			continue
		}
		n := stringNode(s.Value)
		if s.Value == "true" || s.Value == "false" || value.IsNumber(s.Value) {
			n = bare(s.Value)
		}
		put(object, s.Key, n)
	}
	return object
}

func (p *printer) step(step mapping.Step) *yaml.Node {
	object := newObject()
	if step.ID != "" {
		put(object, "id", stringNode(step.ID))
	}
	if step.Each != nil {
		put(object, "each", stringNode(step.Each.Text))
	}
	if step.KeepEmpty {
		put(object, "keep-empty", bare("true"))
	}
	if step.Where != nil {
		put(object, "where", stringNode(step.Where.Text))
	}
	set, drop := newObject(), &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, assignment := range step.Set {
		put(set, assignment.Path.Text, p.node(assignment.Value))
	}
	for _, path := range step.Drop {
		drop.Content = append(drop.Content, stringNode(path.Text))
	}
	add(object, "set", set)
	add(object, "drop", drop)
	switch {
	case step.Map != nil:
		put(object, "map", p.node(step.Map))
	case step.Template != nil:
		put(object, "template", templateNode(*step.Template))
	case step.Choice != nil:
		p.faults.Addf(step.Choice.Key.Pos, "YAML cannot say a registry path with placeholders, which picks a template for each event")
	}
	return object
}

// templateNode returns a template as a block, which shows its quotes and lines as they are.
func templateNode(template mapping.Template) *yaml.Node {
	n := stringNode(spell(template))
	// Blanks at the start of a block pass for indentation, and one that keeps blank lines would take in the next.
	if strings.IndexAny(n.Value, " \t\n") != 0 && !strings.HasSuffix(n.Value, "\n\n") {
		n.Style = yaml.LiteralStyle
	}
	return n
}

func (p *printer) node(n *mapping.Node) *yaml.Node {
	switch n.Kind {
	case mapping.Computed:
		return stringNode(spell(n.Text))
	case mapping.Constant:
		if n.Value.Kind() == value.String {
			return stringNode(spell(mapping.Template{Parts: []mapping.Part{{Literal: p.arena.Text(n.Value)}}}))
		}
		return p.constant(n.Value)
	case mapping.List:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range n.Fields {
			list.Content = append(list.Content, p.node(item.Value))
		}
		return list
	}
	object := newObject()
	if n.Each != nil {
		put(object, EachKey, stringNode(n.Each.Text))
	}
	for _, field := range n.Fields {
		if field.Key == EachKey {
			p.faults.Addf(field.Pos, "YAML cannot say a field called %s", EachKey)
		}
		put(object, field.Key, p.node(field.Value))
	}
	return object
}

// constant returns a value in which braces are just text.
func (p *printer) constant(v value.Value) *yaml.Node {
	switch v.Kind() {
	case value.String:
		return stringNode(p.arena.Text(v))
	case value.Object:
		return p.members(p.arena.Members(v))
	case value.List:
		list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range p.arena.Members(v) {
			list.Content = append(list.Content, p.constant(item.Value))
		}
		return list
	}
	return bare(string(p.arena.AppendJSON(nil, v)))
}

func (p *printer) members(members []value.Member) *yaml.Node {
	object := newObject()
	for _, member := range members {
		put(object, member.Key, p.constant(member.Value))
	}
	return object
}

// spell returns the text of a template. If its literals could be taken for
// placeholders, the braces and signs in question become placeholders themselves.
func spell(template mapping.Template) string {
	text, literals := spellWith(template, strings.NewReplacer())
	parsed, err := syntax.ParseTemplate(text, func(int) mapping.Pos { return mapping.Pos{} })
	if _, again := spellWith(parsed, strings.NewReplacer()); err != nil || !slices.Equal(literals, again) {
		text, _ = spellWith(template, strings.NewReplacer("{{", "{{ '{{' }}", "${", "{{ '${' }}"))
	}
	return text
}

// spellWith also returns the text before, between and after the placeholders.
func spellWith(template mapping.Template, escaper *strings.Replacer) (string, []string) {
	var text strings.Builder
	literals := []string{""}
	for _, part := range template.Parts {
		if part.Expr == nil {
			text.WriteString(escaper.Replace(part.Literal))
			literals[len(literals)-1] += part.Literal
		} else {
			text.WriteString("{{ " + part.Expr.Text + " }}")
			literals = append(literals, "")
		}
	}
	return text.String(), literals
}
