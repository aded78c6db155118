// Package native reads evmap's own YAML mappings.
package native

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// EachKey is the key that makes an object in a map a list of such objects.
const EachKey = "$each"

// Key declares a key of the YAML format, for messages and for the schema.
type Key struct{ Name, Help string }

// FileKeys returns the keys of a file besides those of a step.
func FileKeys() []Key {
	return []Key{
		{"input", "How to read the input."},
		{"output", "How to write the output."},
		{"tables", "Lookup tables by name: inline, or a two-column CSV file in or below the mapping's folder."},
		{"steps", "Several steps, each of which takes the result of the one before."},
	}
}

// StepKeys returns the keys of a step, in the order in which they take effect.
func StepKeys() []Key {
	return []Key{
		{"id", "A name by which later steps can read this one's result, as $ID."},
		{"each", "A path; each of its matches is an event."},
		{"keep-empty", "Give one event, with its own fields null, where each finds an empty list."},
		{"where", "An expression; events for which it is not true are left out."},
		{"set", "Paths and the values to put there. The rest of the event is kept."},
		{"drop", "Paths to remove. The rest of the event is kept."},
		{"map", "The output event, with {{ placeholders }} in its values."},
		{"template", "Literal output text with {{ placeholders }}."},
	}
}

type loader struct {
	document
	dir string
}

// Parse translates a YAML mapping. Table files are looked for in dir. Along with
// an error it returns the parts that have no fault.
func Parse(source *mapping.Source, dir string) (*mapping.Mapping, error) {
	l := &loader{document{source: source}, dir}
	m := new(mapping.Mapping)
	top := l.parse()
	if top == nil {
		return m, l.faults.Err()
	}
	var own []entry
	var steps *entry
	for _, e := range l.entries(top, "a mapping file") {
		switch e.key {
		case "input":
			m.Input, m.Namespaces = l.settings(e)
		case "output":
			m.Output, _ = l.settings(e)
		case "tables":
			m.Tables = l.tables(e.value)
		case "steps":
			steps = &e
		default:
			own = append(own, e)
		}
	}
	if len(own) > 0 {
		m.Steps = append(m.Steps, l.step(own, own[0].pos, FileKeys()))
	}
	if steps != nil {
		if at := slices.IndexFunc(own, func(e entry) bool { return slices.Contains(names(StepKeys()), e.key) }); at >= 0 {
			l.faults.Addf(own[at].pos, "%s cannot stand beside steps; move it into one of them", own[at].key)
		}
		for _, n := range items(steps.value) {
			m.Steps = append(m.Steps, l.step(l.entries(n, "a step"), l.pos(n), nil))
		}
	}
	return m, l.faults.Err()
}

func names(keys []Key) []string {
	var all []string
	for _, key := range keys {
		all = append(all, key.Name)
	}
	return all
}

// settings reads the input or output section. The engine checks its keys.
func (l *loader) settings(section entry) (settings, namespaces mapping.Settings) {
	for _, e := range l.entries(section.value, section.key) {
		if e.key == "namespaces" && section.key == "input" && e.value.Kind == yaml.MappingNode {
			namespaces, _ = l.settings(e)
			continue
		}
		var texts []string
		for _, n := range items(e.value) {
			if l.isScalar(n, e.key) {
				texts = append(texts, n.Value)
			}
		}
		if isNull(e.value) {
			texts = []string{e.value.Value} // as in null: NULL
		}
		settings = append(settings, mapping.Setting{Key: e.key, Value: strings.Join(texts, ","), Pos: e.pos})
	}
	return settings, namespaces
}

// step reads a step. others are the further keys that could have been meant.
func (l *loader) step(entries []entry, pos mapping.Pos, others []Key) mapping.Step {
	step := mapping.Step{Pos: pos}
	for _, e := range entries {
		switch e.key {
		case "id":
			if step.ID = e.value.Value; l.isScalar(e.value, e.key) && !syntax.IsID(step.ID) {
				l.faults.Addf(l.pos(e.value), "an id has only letters, digits, _ and -")
			}
		case "each":
			step.Each = l.expression(e.value, e.key)
		case "keep-empty":
			v := scalarValue(e.value)
			if step.KeepEmpty = v.IsTrue(); v.Kind() != value.Bool {
				l.faults.Addf(l.pos(e.value), "keep-empty is true or false")
			} else if !slices.ContainsFunc(entries, func(e entry) bool { return e.key == "each" }) {
				l.faults.Addf(e.pos, "keep-empty needs an each")
			}
		case "where":
			step.Where = l.expression(e.value, e.key)
		case "set":
			for _, field := range l.entries(e.value, e.key) {
				at := field.pos
				if !strings.HasPrefix(l.source.Text[at.Offset:], field.key) {
					at.Offset++ // past the quote
				}
				step.Set = append(step.Set, mapping.Assignment{Path: mapping.Expr{Text: field.key, Pos: at}, Value: l.node(field.value)})
			}
		case "drop":
			for _, n := range items(e.value) {
				if path := l.expression(n, e.key); path != nil {
					step.Drop = append(step.Drop, *path)
				}
			}
		case "map", "template":
			l.result(&step, e)
		default:
			l.faults.Addf(e.pos, "unknown key %s%s", message.Quote(e.key), message.HintOrList(e.key, append(names(others), names(StepKeys())...)))
		}
	}
	return step
}

// result reads a step's map or template.
func (l *loader) result(step *mapping.Step, e entry) {
	switch {
	case step.Map != nil || step.Template != nil:
		l.faults.Addf(e.pos, "a step has a map or a template, not both")
	case isNull(e.value):
		l.faults.Addf(e.pos, "%s is empty; what belongs to it must be indented", e.key)
	case e.key == "map":
		step.Map = l.node(e.value)
	case l.isScalar(e.value, e.key):
		step.Template = new(l.template(e.value))
	}
}

// expression reads a scalar that is an expression, with or without {{ }} around it.
func (l *loader) expression(n *yaml.Node, what string) *mapping.Expr {
	if !l.isScalar(n, what) {
		return nil
	}
	if n.Style&yaml.TaggedStyle != 0 {
		l.faults.Addf(l.pos(n), "put the expression in quotes: to YAML, a bare ! begins a tag")
		return nil
	}
	if text := strings.TrimSpace(n.Value); strings.HasPrefix(text, "{{") || strings.HasPrefix(text, "${") {
		parts := slices.DeleteFunc(l.template(n).Parts, func(p mapping.Part) bool { return p.Expr == nil && strings.TrimSpace(p.Literal) == "" })
		if len(parts) == 1 && parts[0].Expr != nil {
			return parts[0].Expr
		}
		l.faults.Addf(l.pos(n), "%s is one expression, and needs no {{ }}", what)
		return nil
	}
	return &mapping.Expr{Text: n.Value, Pos: l.locator(n)(0)}
}

func (l *loader) template(n *yaml.Node) mapping.Template {
	template, err := syntax.ParseTemplate(n.Value, l.locator(n))
	l.faults.Add(l.pos(n), err)
	return template
}

// node reads a value of map or set.
func (l *loader) node(n *yaml.Node) *mapping.Node {
	node := &mapping.Node{Pos: l.pos(n)}
	switch n.Kind {
	case yaml.MappingNode:
		node.Kind = mapping.Object
		for _, e := range l.entries(n, "an object") {
			if e.key != EachKey {
				node.Fields = append(node.Fields, mapping.Field{Key: e.key, Value: l.node(e.value), Pos: e.pos})
			} else {
				node.Each = l.expression(e.value, e.key)
			}
		}
	case yaml.SequenceNode:
		node.Kind = mapping.List
		for _, item := range n.Content {
			node.Fields = append(node.Fields, mapping.Field{Value: l.node(item), Pos: l.pos(item)})
		}
	default:
		template := l.template(n)
		if slices.ContainsFunc(template.Parts, func(p mapping.Part) bool { return p.Expr != nil }) {
			node.Kind, node.Text = mapping.Computed, template
		} else {
			node.Value = scalarValue(n)
		}
	}
	return node
}
