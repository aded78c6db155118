package explain

import (
	"context"
	"slices"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// explainer runs one step of a chain, with other results in place of its own.
type explainer struct {
	ahead   []*mapping.Mapping // the last of which ends in the step
	options engine.Options
	sample  *sample.Sample
}

func (e explainer) explain(ctx context.Context, step mapping.Step, into *Step) error {
	switch {
	case step.Map != nil:
		into.Rows = rowsOfNode(step.Map, "")
	case step.Template != nil:
		into.Rows = rowsOfTemplate(*step.Template)
	case step.Choice != nil:
		key := &mapping.Node{Kind: mapping.Computed, Text: step.Choice.Key}
		chosen, err := e.probe(ctx, key)
		if err != nil {
			return err
		}
		into.Rows = rowsOfChoice(step.Choice, key, chosen.value)
	default:
		return e.explainEdits(ctx, step, into)
	}
	if err := e.fill(ctx, into); err != nil {
		return err
	}
	if len(into.Rows) != 1 {
		return nil
	}
	// The fields of a computed object are only known from the sample.
	if only := into.Rows[0]; only.Field == "$" && only.Value.Kind() == value.Object {
		noSource := func([]string) string { return "" }
		into.Rows = append(into.Rows, rowsOfValue(new(value.Arena), only.Value, nil, noSource)...)
	}
	return nil
}

// explainEdits explains a step that keeps the event, whose fields only the sample knows.
func (e explainer) explainEdits(ctx context.Context, step mapping.Step, into *Step) error {
	result, err := e.probe(ctx, nil)
	if err != nil {
		return err
	}
	into.Reached = result.value.Kind() != value.Missing
	into.Problem = result.problem
	into.Rows = rowsOfEdits(step, result.value)
	return nil
}

// fill gives rows their types and values. If one rejects the event, each is tried alone.
func (e explainer) fill(ctx context.Context, step *Step) error {
	all := &mapping.Node{Kind: mapping.List}
	for _, row := range step.Rows {
		all.Fields = append(all.Fields, mapping.Field{Value: row.node})
	}
	together, err := e.probe(ctx, all)
	if err != nil {
		return err
	}
	step.Reached = together.value.Kind() != value.Missing
	step.Problem = together.problem
	if together.problem != nil {
		bare, err := e.probe(ctx, &mapping.Node{Value: value.NewNull()})
		if err != nil {
			return err
		}
		step.Reached = bare.problem == nil
	}
	arena := new(value.Arena)
	values := arena.Members(together.value)
	for i := range step.Rows {
		row := &step.Rows[i]
		var v value.Value
		if values != nil {
			v = values[i].Value
		} else if step.Reached {
			alone, err := e.probe(ctx, row.node)
			if err != nil {
				return err
			}
			v = alone.value
			if alone.problem != nil {
				row.fail(alone.problem.Message)
			}
		}
		row.set(arena, together.shape.Items[i], v)
	}
	if at := slices.IndexFunc(step.Rows, func(row Row) bool { return row.Failure != "" }); at >= 0 {
		named := *step.Problem
		named.Message = step.Rows[at].Field + ": " + step.Rows[at].Failure
		step.Problem = &named
	}
	return nil
}

// result is what a step gives for the first event.
type result struct {
	shape   *format.Shape
	value   value.Value
	problem *engine.InputError
}

// probe runs the step with a node, or none, in place of its map or template.
func (e explainer) probe(ctx context.Context, node *mapping.Node) (result, error) {
	last := *e.ahead[len(e.ahead)-1]
	last.Output = nil
	last.Partial = true
	last.Steps = slices.Clone(last.Steps)
	step := &last.Steps[len(last.Steps)-1]
	step.Map, step.Template, step.Choice = node, nil, nil
	program, err := engine.Compile(append(slices.Clone(e.ahead[:len(e.ahead)-1]), &last), e.options)
	if err != nil {
		return result{}, err
	}
	r := result{shape: program.Layout().Shape}
	outcome, err := e.sample.Events(ctx, program, func(v value.Value) bool {
		r.value = v.Clone()
		return false
	})
	r.problem = outcome.Problem()
	return r, err
}
