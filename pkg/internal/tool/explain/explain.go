// Package explain describes what a chain of mappings writes: where each field
// comes from, and what it is in the first event of a sample.
package explain

import (
	"context"
	"slices"

	"github.com/evmap/evmap/pkg/engine"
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

// Steps explains a chain of mappings that compiles with the options. The sample may be empty.
func Steps(
	ctx context.Context, mappings []*mapping.Mapping, options engine.Options, from *sample.Sample,
) ([]Step, error) {
	// Only the first event is wanted, whether it is good or bad.
	options.StopOnError = true
	options.Jobs = 1
	options.BlockSize = 16 << 10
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
			hasMoreToSay := steps == nil || clauses != nil
			if shown := changesEvent(step) || isLast && hasMoreToSay; !shown {
				continue
			}
			upToStep := *m
			upToStep.Steps = own[:j+1]
			e := explainer{append(slices.Clip(mappings[:i]), &upToStep), options, from}
			explained := Step{ID: step.ID, Pos: step.Pos, Clauses: clauses}
			if err := e.explain(ctx, step, &explained); err != nil {
				return nil, err
			}
			steps = append(steps, explained)
			clauses = nil
			if explained.Problem != nil {
				from = new(sample.Sample) // the event goes no further
			}
		}
	}
	return steps, nil
}

func changesEvent(step mapping.Step) bool {
	return hasResult(step) || len(step.Mask) > 0 || len(step.Set) > 0 || len(step.Drop) > 0
}

func hasResult(step mapping.Step) bool {
	return step.Map != nil || step.Template != nil || step.Choice != nil
}
