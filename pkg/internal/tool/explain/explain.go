// Package explain describes what a chain of mappings writes: where each field
// comes from, and what it is in the first event of a sample.
package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// Step is a step that changes events, or the last of a chain.
type Step struct {
	ID  string
	Pos mapping.Pos
	// Clauses are the each, where, set and drop that lead up to the rows, as they would be written.
	Clauses []string
	Rows    []Row
	// Reached says that an event of the sample got this far.
	Reached bool
	// Problem is why the first event did not get through.
	Problem *engine.InputError
}

// Row is one field of a step's result.
type Row struct {
	Field, From, Type string
	// Value is Missing if it is not known.
	Value value.Value
	// Failure is why the field rejects the first event.
	Failure string

	node   *mapping.Node // computes the field
	depth  int           // how many $each node has around it
	counts bool          // the row is a $each, of whose items only the number is shown
}

// explainer runs one step of a chain, with other results in place of its own.
type explainer struct {
	ahead   []*mapping.Mapping // the last of which ends in the step
	options engine.Options
	sample  *sample.Sample
}

// Steps explains a chain of mappings that compiles with the options. The sample may be empty.
func Steps(ctx context.Context, mappings []*mapping.Mapping, options engine.Options, from *sample.Sample) ([]Step, error) {
	// Only the first event is wanted, whether it is good or bad.
	options.StopOnError, options.Jobs, options.BlockSize = true, 1, 16<<10
	var steps []Step
	var clauses []string
	for i, m := range mappings {
		own := m.Steps
		if len(own) == 0 {
			own = make([]mapping.Step, 1)
		}
		for j, step := range own {
			clauses = append(clauses, clausesOf(step)...)
			isLast := i == len(mappings)-1 && j == len(own)-1
			if !hasResult(step) && len(step.Set)+len(step.Drop) == 0 && (!isLast || steps != nil && clauses == nil) {
				continue
			}
			upToStep := *m
			upToStep.Steps = own[:j+1]
			e := explainer{append(slices.Clip(mappings[:i]), &upToStep), options, from}
			explained := Step{ID: step.ID, Pos: step.Pos, Clauses: clauses}
			if err := e.explain(ctx, step, &explained); err != nil {
				return nil, err
			}
			if steps, clauses = append(steps, explained), nil; explained.Problem != nil {
				from = new(sample.Sample) // the event goes no further
			}
		}
	}
	return steps, nil
}

func hasResult(step mapping.Step) bool {
	return step.Map != nil || step.Template != nil || step.Choice != nil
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
	if rows := into.Rows; len(rows) == 1 && rows[0].Field == "$" && rows[0].Value.Kind() == value.Object {
		into.Rows = append(rows, rowsOfValue(new(value.Arena), rows[0].Value, nil, func([]string) string { return "" })...)
	}
	return nil
}

// explainEdits explains a step that keeps the event, whose fields only the sample knows.
func (e explainer) explainEdits(ctx context.Context, step mapping.Step, into *Step) error {
	result, err := e.probe(ctx, nil)
	if err != nil {
		return err
	}
	into.Reached, into.Problem = result.value.Kind() != value.Missing, result.problem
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
	step.Reached, step.Problem = together.value.Kind() != value.Missing, together.problem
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
		row, v := &step.Rows[i], value.Value{}
		if values != nil {
			v = values[i].Value
		} else if step.Reached {
			alone, err := e.probe(ctx, row.node)
			if err != nil {
				return err
			}
			if v = alone.value; alone.problem != nil {
				row.Failure = strings.TrimPrefix(alone.problem.Message, strings.Repeat("[*]."+probeKey, row.depth)+": ")
			}
		}
		row.set(arena, together.shape.Items[i], v)
	}
	if at := slices.IndexFunc(step.Rows, func(row Row) bool { return row.Failure != "" }); at >= 0 {
		named := *step.Problem
		named.Message, step.Problem = step.Rows[at].Field+": "+step.Rows[at].Failure, &named
	}
	return nil
}

// set takes the row's type and value from the first item of each $each around it.
func (r *Row) set(a *value.Arena, shape *format.Shape, v value.Value) {
	for range r.depth {
		shape = shape.Items[0].Fields[0]
		if items := a.Members(v); items != nil {
			v = a.Get(items[0].Value, probeKey)
		} else {
			v = value.Value{}
		}
	}
	r.Value, r.Type = v, typeOf(v)
	if shape.Type != value.AnyType {
		r.Type = shape.Type.String()
	}
}

// Shown returns the row's value, or its failure, for people to read.
func (r *Row) Shown() string {
	var a value.Arena
	switch {
	case r.Failure != "":
		return "error: " + r.Failure
	case r.Value.Kind() == value.Missing:
		return ""
	case r.counts:
		return message.Counted(len(a.Members(r.Value)), "item")
	}
	return a.Describe(r.Value)
}

func typeOf(v value.Value) string {
	switch {
	case v.IsNull():
		return ""
	case v.Kind() == value.Number && !strings.ContainsAny(v.Raw(), ".eE"):
		return "int"
	}
	return v.Kind().String()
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
	last.Output, last.Steps = nil, slices.Clone(last.Steps)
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
