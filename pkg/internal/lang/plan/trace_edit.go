package plan

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// masked returns the event without the fields that a mask hides. It tries the mask on their names.
func (t *tracer) masked(names []mapping.Expr) *format.Column {
	if t.event == nil {
		return nil
	}
	f := t.scratch.Frame
	mask := t.scratch.Mask(names)
	rest := *t.event
	rest.Fields = slices.DeleteFunc(slices.Clone(rest.Fields), func(field format.Column) bool {
		f.Event = f.Arena.ObjectOf([]value.Member{{Key: field.Name, Value: value.NewBool(true)}})
		return f.Arena.Members(mask())[0].Value.Kind() != value.Bool
	})
	return &rest
}

// edited returns the event after a step's set and drop.
func (t *tracer) edited(step *mapping.Step) *format.Column {
	event := t.event
	for _, assignment := range step.Set {
		event = replace(event, stepsOf(assignment.Path), t.assigned(assignment.Value))
	}
	picksSome := func(s syntax.Step) bool { return s.Kind != syntax.KeyStep && s.Kind != syntax.ItemsStep }
	for _, path := range step.Drop {
		if steps := stepsOf(path); !slices.ContainsFunc(steps, picksSome) { // or else the others keep their type
			event = replace(event, steps, nil)
		}
	}
	return event
}

// assigned returns the column that a set copies, or else one of the scalar type that it computes.
func (t *tracer) assigned(n *mapping.Node) *format.Column {
	if copied := t.node(n); copied != nil {
		return copied
	}
	e, _ := t.scratch.Node(n, "")
	switch e.Type {
	case value.BoolType, value.IntType, value.Int32Type, value.FloatType, value.DoubleType,
		value.NumberType, value.StringType, value.TimeType:
		return &format.Column{Type: e.Type}
	}
	return nil
}

func stepsOf(path mapping.Expr) []syntax.Step {
	n, err := syntax.Parse(path)
	if err != nil {
		return nil
	}
	return n.Steps
}

// replace returns a holder with another column at the end of some steps.
func replace(holder *format.Column, steps []syntax.Step, column *format.Column) *format.Column {
	if len(steps) == 0 {
		return column
	}
	if holder == nil {
		return nil
	}
	isList := holder.Type == value.ListType
	switch step, rest := steps[0], steps[1:]; {
	case step.Kind == syntax.KeyStep && isList:
		return listOf(replace(holder.Item, steps, column))
	case step.Kind == syntax.KeyStep && holder.Fields != nil:
		return withField(holder, step.Key, replace(holder.Field(step.Key), rest, column))
	case step.Kind == syntax.ItemsStep && isList:
		return listOf(replace(holder.Item, rest, column))
	case step.Kind != syntax.DeepStep && isList: // only some items change
		return listOf(replace(holder.Item, rest, nil))
	}
	return nil
}

func withField(object *format.Column, name string, field *format.Column) *format.Column {
	hasName := func(c format.Column) bool { return c.Name == name }
	changed := *object
	changed.Fields = slices.DeleteFunc(slices.Clone(object.Fields), hasName)
	if field != nil {
		changed.Fields = append(changed.Fields, named(name, field))
	}
	return &changed
}
