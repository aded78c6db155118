package plan

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// tracer follows the columns of a typed input through the steps of a mapping. It has a column where
// a frame has a value, and nil for what is unknown. A column is shared, and so is never changed.
type tracer struct {
	event, root, group *format.Column
	ancestors          []*format.Column
	results            map[string]*format.Column // by the id of their step
	scratch            *expr.Compiler            // whose faults do not count
}

// trace is [format.Layout.Trace].
func (p *Plan) trace(event *format.Column) *format.Column {
	for i, m := range p.mappings {
		if i > 0 {
			event = event.Each()
		}
		t := tracer{event: event, root: event, results: map[string]*format.Column{}}
		t.scratch = &expr.Compiler{
			Frame:     &expr.Frame{Arena: new(value.Arena)},
			World:     p.input.World,
			Functions: p.functions,
			Tables:    p.tables[i],
		}
		for j := range m.Steps {
			t.step(&m.Steps[j])
		}
		event = t.event
	}
	return event
}

func (t *tracer) step(step *mapping.Step) {
	if step.Each != nil {
		t.enter(*step.Each)
	}
	if step.Group != nil {
		t.group = listOf(t.event)
	}
	if len(step.Mask) > 0 {
		t.event = t.masked(step.Mask)
	}
	t.event = t.edited(step)
	switch {
	case step.Map != nil:
		t.event = t.node(step.Map)
	case step.HasTemplate():
		t.event = nil
	}
	if step.ID != "" {
		t.results[step.ID] = t.event
	}
}

// enter makes the matches of an each the event.
func (t *tracer) enter(each mapping.Expr) {
	found := t.follow(each)
	if found.holders == nil {
		found.holders = []*format.Column{t.event}
	}
	t.event = found.column.Each()
	t.ancestors = slices.Concat(t.ancestors, found.holders)
	if found.column == nil { // and then so is the number of holders
		t.ancestors = nil
	}
}

// node returns what the mapping builds, as far as that is copied. It works on a copy of the tracer.
func (t tracer) node(n *mapping.Node) *format.Column {
	switch {
	case n.Kind == mapping.Computed:
		return t.copied(n.Text)
	case n.Kind != mapping.Object:
		return nil
	case n.Each != nil:
		t.enter(*n.Each)
		return listOf(t.object(n))
	}
	return t.object(n)
}

func (t *tracer) object(n *mapping.Node) *format.Column {
	if n.Then != nil {
		return t.node(n.Then)
	}
	object := &format.Column{Type: value.ObjectType}
	for _, field := range n.Fields {
		if column := t.node(field.Value); column != nil {
			object.Fields = append(object.Fields, named(field.Key, column))
		}
	}
	if object.Fields == nil {
		return nil
	}
	return object
}

// copied returns what a text gives if it is one path and nothing more.
func (t *tracer) copied(text mapping.Template) *format.Column {
	if len(text.Parts) != 1 || text.Parts[0].Expr == nil {
		return nil
	}
	found := t.follow(*text.Parts[0].Expr)
	if found.isMany {
		return listOf(found.column)
	}
	return found.column
}

// trail is where a path leads.
type trail struct {
	column  *format.Column
	holders []*format.Column // of each name on the way
	isMany  bool             // it has passed through a list
}

func (t *tracer) follow(source mapping.Expr) trail {
	n, err := syntax.Parse(source)
	if err != nil || n.Kind != syntax.PathNode || n.Args != nil {
		return trail{}
	}
	found := trail{column: t.variable(n)}
	for _, step := range n.Steps {
		found.take(step)
	}
	return found
}

func (t *tracer) variable(n *syntax.Node) *format.Column {
	switch n.Name {
	case syntax.Here, syntax.Event:
		return t.event
	case "root":
		return t.root
	case "group":
		return t.group
	case "parent":
		if n.Up >= len(t.ancestors) {
			return nil
		}
		return t.ancestors[len(t.ancestors)-1-n.Up]
	}
	return t.results[n.Name]
}

func (t *trail) take(step syntax.Step) {
	each := t.column.Each()
	isList := each != t.column
	switch step.Kind {
	case syntax.KeyStep:
		t.holders = append(t.holders, each)
		t.column = each.Field(step.Key)
		t.isMany = t.isMany || isList
	case syntax.ValuesStep:
		t.holders = append(t.holders, each)
		t.column = each.Field("") // any field of a map, and none of a record
		t.isMany = true
	case syntax.IndexStep:
		t.column = each
		t.isMany = t.isMany && isList
	case syntax.ItemsStep, syntax.FilterStep:
		t.column = each
		t.isMany = true
	default:
		t.column = nil
	}
}

func listOf(item *format.Column) *format.Column {
	if item == nil {
		return nil
	}
	return &format.Column{Type: value.ListType, Item: item}
}

func named(name string, column *format.Column) format.Column {
	field := *column
	field.Name = name
	return field
}
