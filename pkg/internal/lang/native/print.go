package native

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/mapping"
)

// Print returns a mapping as a YAML file that [Parse] reads back.
func Print(m *mapping.Mapping) (string, error) {
	var b builder
	input := settingEntries(m.Input)
	input = append(input, optional("namespaces", settingEntries(m.Namespaces))...)
	file := File{Sections: [][]*Entry{
		optional("input", input),
		optional("tables", b.tables(m.Tables)),
		b.steps(m.Steps),
		optional("output", settingEntries(m.Output)),
	}}
	text, err := file.Text()
	b.faults.Add(mapping.Pos{}, err)
	if err := b.faults.Err(); err != nil {
		return "", err
	}
	return cmp.Or(text, "{}\n"), nil
}

// builder turns a mapping into entries, and notes what YAML cannot say.
type builder struct {
	arena  value.Arena
	faults mapping.Diagnostics
}

// optional returns the entry of an object, or none if the object is empty.
func optional(key string, members []*Entry) []*Entry {
	if len(members) == 0 {
		return nil
	}
	return []*Entry{{Key: key, Members: members}}
}

func objectEntry(key string, members []*Entry) *Entry {
	if len(members) == 0 {
		return &Entry{Key: key, Value: Bare("{}")}
	}
	return &Entry{Key: key, Members: members}
}

func listEntry(key string, items []*Entry) *Entry {
	if len(items) == 0 {
		return &Entry{Key: key, Value: Bare("[]")}
	}
	return &Entry{Key: key, Members: items, IsList: true}
}

func settingEntries(settings mapping.Settings) []*Entry {
	var entries []*Entry
	for i, s := range settings {
		if _, repeated := settings[i+1:].Get(s.Key); repeated {
			continue
		}
		e := &Entry{Key: s.Key, Value: String(s.Value)}
		if s.Value == "true" || s.Value == "false" || value.IsNumber(s.Value) {
			e.Value = Bare(s.Value)
		}
		entries = append(entries, e)
	}
	return entries
}

func (b *builder) tables(tables []mapping.Table) []*Entry {
	var entries []*Entry
	for _, table := range tables {
		entries = append(entries, b.tableEntry(table))
	}
	return entries
}

// steps returns the keys of an only step, or else a list of steps.
func (b *builder) steps(steps []mapping.Step) []*Entry {
	var items []*Entry
	for _, step := range steps {
		for _, part := range untangle(step) {
			items = append(items, objectEntry("", b.step(part)))
		}
	}
	switch len(items) {
	case 0:
		return nil
	case 1:
		return items[0].Members
	}
	return []*Entry{listEntry("steps", items)}
}

func (b *builder) step(step mapping.Step) []*Entry {
	var entries []*Entry
	put := func(key string, v Scalar) { entries = append(entries, &Entry{Key: key, Value: v}) }
	if step.ID != "" {
		put("id", String(step.ID))
	}
	if step.Reread {
		put("reread", Bare("true"))
	}
	if step.Each != nil {
		put("each", String(step.Each.Text))
	}
	if step.KeepEmpty {
		put("keep-empty", Bare("true"))
	}
	if step.Where != nil {
		put("where", String(step.Where.Text))
	}
	return slices.Concat(entries, selection(step), list("mask", step.Mask), b.set(step.Set), list("drop", step.Drop),
		b.result(step))
}

func (b *builder) set(assignments []mapping.Assignment) []*Entry {
	var entries []*Entry
	for _, assignment := range assignments {
		entries = append(entries, b.node(assignment.Path.Text, assignment.Value))
	}
	return optional("set", entries)
}

func list(key string, paths []mapping.Expr) []*Entry {
	if len(paths) == 0 {
		return nil
	}
	var items []*yaml.Node
	for _, path := range paths {
		items = append(items, stringNode(path.Text))
	}
	return []*Entry{{Key: key, Value: flowList(items)}}
}

// result returns a step's map or template. A block shows a template's quotes and lines as they are.
func (b *builder) result(step mapping.Step) []*Entry {
	switch {
	case step.Map != nil:
		return []*Entry{b.node("map", step.Map)}
	case step.Template != nil:
		return []*Entry{{Key: "template", Value: Block(Spell(step.Template.Parts...))}}
	case step.Choice != nil:
		b.faults.Addf(step.Choice.Key.Pos,
			"YAML cannot say a registry path with placeholders, which picks a template for each event")
	}
	return nil
}

func (b *builder) node(key string, n *mapping.Node) *Entry {
	switch {
	case n.Kind == mapping.Computed:
		return &Entry{Key: key, Value: String(Spell(n.Text.Parts...))}
	case n.Kind == mapping.Constant && n.Value.Kind() == value.String:
		literal := mapping.Part{Literal: b.arena.Text(n.Value)}
		return &Entry{Key: key, Value: String(Spell(literal))}
	case n.Kind == mapping.Constant:
		return b.constant(key, n.Value)
	case n.Kind == mapping.List:
		return listEntry(key, b.fields(n))
	}
	return objectEntry(key, b.fields(n))
}

func (b *builder) fields(n *mapping.Node) []*Entry {
	var entries []*Entry
	if n.Each != nil {
		entries = append(entries, &Entry{Key: EachKey, Value: String(n.Each.Text)})
	}
	if n.If != nil {
		entries = append(entries, &Entry{Key: IfKey, Value: String(n.If.Text)})
	}
	if n.Then != nil {
		entries = append(entries, b.node(ThenKey, n.Then))
	}
	for _, field := range n.Fields {
		if IsReserved(field.Key) {
			b.faults.Addf(field.Pos, "YAML cannot say a field called %s", field.Key)
		}
		entries = append(entries, b.node(field.Key, field.Value))
	}
	return entries
}

// constant returns a value in which braces are just text.
func (b *builder) constant(key string, v value.Value) *Entry {
	switch v.Kind() {
	case value.String:
		return &Entry{Key: key, Value: String(b.arena.Text(v))}
	case value.Object:
		return b.constantObject(key, b.arena.Members(v))
	case value.List:
		return &Entry{Key: key, Value: flowList(b.flow(v).Content)}
	}
	return &Entry{Key: key, Value: Bare(b.json(v))}
}

func (b *builder) constantObject(key string, members []value.Member) *Entry {
	var entries []*Entry
	for _, member := range members {
		entries = append(entries, b.constant(member.Key, member.Value))
	}
	return objectEntry(key, entries)
}

// flow returns a constant for a list that is written on one line.
func (b *builder) flow(v value.Value) *yaml.Node {
	n := new(yaml.Node)
	switch v.Kind() {
	case value.String:
		return stringNode(b.arena.Text(v))
	case value.Object:
		n.Kind = yaml.MappingNode
	case value.List:
		n.Kind = yaml.SequenceNode
	default:
		return bareNode(b.json(v))
	}
	for _, member := range b.arena.Members(v) {
		if v.Kind() == value.Object {
			n.Content = append(n.Content, stringNode(member.Key))
		}
		n.Content = append(n.Content, b.flow(member.Value))
	}
	return n
}

func (b *builder) json(v value.Value) string { return string(b.arena.AppendJSON(nil, v)) }
