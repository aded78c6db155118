package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// To look at one event, the chosen step is split in two: the keys that select events, and those that
// change them. Between the two goes a filter for the event's identity, so the real engine does the rest.

// Event is the one that is chosen, of those that the step selects.
type Event struct {
	Index  int    `json:"index"`
	Count  int    `json:"count"`
	Place  string `json:"place"`
	Output string `json:"output"`
	// Rejection is why it gives no output, if that is so.
	Rejection string `json:"rejection,omitempty"`
}

// choice is an event that a step selects.
type choice struct {
	index, count int
	identity
	event value.Value
}

type identity struct{ place, key string }

// identityNode returns the map that gives an event's identity.
func (s *Session) identityNode() *mapping.Node {
	return listOf(mapping.Placeholder("concat($file, ':', $line)", mapping.Pos{}),
		mapping.Placeholder(s.identityKey(), mapping.Pos{}))
}

func (s *Session) identityKey() string {
	hasEach := func(step mapping.Step) bool { return step.Each != nil || step.Reread }
	if slices.ContainsFunc(s.drawn.Model.Steps[1:s.step+1], hasEach) { // under which $index begins anew
		return "concat($file, ':', $line, ':', $index, ':', md5(toJSON($)))"
	}
	return "concat($file, ':', $index)"
}

func identityOf(a *value.Arena, listed value.Value) identity {
	items := a.Members(listed)
	return identity{a.Text(items[0].Value.Clone()), a.Text(items[1].Value.Clone())}
}

func listOf(items ...*mapping.Node) *mapping.Node {
	list := &mapping.Node{Kind: mapping.List}
	for _, item := range items {
		list.Fields = append(list.Fields, mapping.Field{Value: item})
	}
	return list
}

// selecting returns the steps up to where the chosen one has selected its events, and then another.
func (s *Session) selecting(then mapping.Step) []mapping.Step {
	steps := s.drawn.Model.Steps
	own := steps[s.step]
	selection := mapping.Step{
		Reread: own.Reread, Each: own.Each, KeepEmpty: own.KeepEmpty, Where: own.Where,
		Unique: own.Unique, Group: own.Group, Limit: own.Limit, Pos: own.Pos,
	}
	return slices.Concat(steps[:s.step], []mapping.Step{selection, then})
}

// changing returns the rest of the chosen step.
func (s *Session) changing() mapping.Step {
	own := s.drawn.Model.Steps[s.step]
	return mapping.Step{
		Mask: own.Mask, Set: own.Set, Drop: own.Drop,
		Map: own.Map, Template: own.Template, Choice: own.Choice, Pos: own.Pos,
	}
}

// only returns a step that takes just one event.
func (s *Session) only(event identity, step mapping.Step) mapping.Step {
	step.Where = &mapping.Expr{Text: s.identityKey() + " == " + syntax.Literal(event.key)}
	step.Limit = 1
	return step
}

// withSteps returns the mapping with other steps, and no output section.
func (s *Session) withSteps(steps []mapping.Step) *mapping.Mapping {
	m := *s.drawn.Model
	if s.loaded.program != nil {
		m.Tables = s.loaded.program.Mappings()[0].Tables
	}
	m.Input = slices.Concat(s.titles, m.Input)
	m.Steps = steps
	m.Output = nil
	m.Partial = true
	return &m
}

// probe compiles the mapping with other steps, to give JSON.
func (s *Session) probe(steps []mapping.Step) (*engine.Program, error) {
	return engine.Compile([]*mapping.Mapping{s.withSteps(steps)}, s.readingOptions())
}

// visit gives each result of some steps to a function, until that returns false.
func (s *Session) visit(
	ctx context.Context, from *sample.Sample, steps []mapping.Step, f func(value.Value) bool,
) error {
	program, err := s.probe(steps)
	if err != nil {
		return err
	}
	_, err = from.Events(ctx, program, f)
	return err
}

// choose returns the event that has the chosen number, or else the last.
func (s *Session) choose(ctx context.Context, from *sample.Sample) (choice, error) {
	key := fmt.Sprint(s.step, " ", s.event, " ", keyOf(s.titles), s.drawn.TextAhead(s.step))
	return s.caches.choice.get(ctx, key, func() (choice, error) {
		var c choice
		var listed []byte
		err := s.visit(ctx, from, s.selecting(mapping.Step{Map: s.identityNode()}), func(v value.Value) bool {
			if c.count <= max(s.event, 0) {
				c.index = c.count
				listed = append(listed[:0], v.Raw()...)
			}
			c.count++
			return true
		})
		if err != nil || c.count == 0 {
			return c, err
		}
		c.identity = identityOf(new(value.Arena), value.FromJSON(string(listed)))
		whole := mapping.Step{Map: mapping.Placeholder("$", mapping.Pos{})}
		err = s.visit(ctx, from, s.selecting(s.only(c.identity, whole)), func(v value.Value) bool {
			c.event = v.Clone()
			return false
		})
		return c, err
	})
}

// showEvent gives the picture the values of the chosen event, and returns its output.
func (s *Session) showEvent(ctx context.Context, from *sample.Sample) (Event, error) {
	c, err := s.choose(ctx, from)
	if err != nil || c.count == 0 {
		return Event{}, err
	}
	s.event = c.index
	s.picture.ShowEvent(c.event)
	if err := s.showValues(ctx, from, c.identity); err != nil {
		return Event{}, err
	}
	event := Event{Index: c.index, Count: c.count, Place: c.place}
	program, err := s.eventProgram(c.identity)
	if err != nil {
		return event, err
	}
	out := limitedText{limit: longestOutput}
	event.Rejection, err = runOne(ctx, from, program, &out)
	event.Output = out.decoded(program)
	return event, err
}

// showValues computes the targets. One that fails is left out of the next try, so that the others get their values.
func (s *Session) showValues(ctx context.Context, from *sample.Sample, event identity) error {
	const mostTries = 10
	step := s.only(event, s.changing())
	step.Template, step.Choice = nil, nil
	for range mostTries {
		step.Map = s.picture.Probe()
		program, err := s.probe(s.selecting(step))
		if err != nil {
			return err
		}
		out := limitedText{limit: sampleSize}
		rejection, err := runOne(ctx, from, program, &out)
		if line := out.wholeLines(); line != "" {
			s.picture.ShowResult(value.FromJSON(line[:len(line)-1]))
		}
		if err != nil || !s.picture.ShowFailure(rejection) {
			return err
		}
	}
	return nil
}

// eventProgram returns what writes one event for people to read: indented, and after the last step in the real format.
func (s *Session) eventProgram(event identity) (*engine.Program, error) {
	m := s.withSteps(s.selecting(s.only(event, s.changing())))
	options := s.readingOptions()
	written := formatOf(s.loaded.program)
	if s.isAtLastStep() && !written.Binary {
		m.Output = s.drawn.Model.Output
		options.Output = s.config.Options.Output
	}
	_, canIndent := format.FindOption(written.WriteOptions, "indent")
	if isJSON := !s.isAtLastStep() || written.Binary; canIndent || isJSON {
		m.Output = slices.Concat(mapping.Settings{{Key: "indent", Value: "2"}}, m.Output)
	}
	return engine.Compile([]*mapping.Mapping{m}, options)
}

func (s *Session) isAtLastStep() bool { return s.step == len(s.drawn.Model.Steps)-1 }

// runOne runs a program that ends at one event, and returns why that was rejected. Those before it may have been too.
func runOne(ctx context.Context, from *sample.Sample, program *engine.Program, out io.Writer) (string, error) {
	rejection := ""
	stats, err := from.Report(ctx, program, out, engine.Reporter{
		SkipsEvents: true,
		Rejected: func(e *engine.InputError) error {
			rejection = e.Message
			return nil
		},
	})
	if stats.Written > 0 {
		return "", err
	}
	return rejection, err
}

// chooseRejected chooses the event behind one of the preview's rejections, and the field that it failed in.
func (s *Session) chooseRejected(ctx context.Context, index int, outcome *Outcome) error {
	from, err := s.sample(ctx)
	if err != nil || s.loaded.program == nil || s.preview == nil || index < 0 || index >= len(s.preview.Rejections) {
		return errors.New("that event is not among the rejected any more")
	}
	rejections := s.preview.Rejections
	wanted := rejections[index]
	// Several may share a line, as in a document that has only one.
	earlier := 0
	for _, r := range rejections[:index] {
		if r.Place == wanted.Place && r.step == wanted.step {
			earlier++
		}
	}
	s.step = wanted.step
	failing, err := s.failingAt(ctx, from, wanted.Place)
	if len(failing) > 0 {
		s.event = failing[min(earlier, len(failing)-1)]
	}
	if drawn, _ := s.draw(ctx); drawn.Blamed(wanted.Message) != nil {
		outcome.Chosen = drawn.Blamed(wanted.Message).ID
	}
	return err
}

// failingAt returns the numbers of the events at a place that the chosen step selects and then
// cannot change. If there are none, it returns all that it selects there.
func (s *Session) failingAt(ctx context.Context, from *sample.Sample, place string) ([]int, error) {
	var arena value.Arena
	passed := map[string]bool{}
	attempt := s.changing()
	attempt.Template, attempt.Choice = nil, nil
	drawn, _ := s.draw(ctx)
	attempt.Map = s.identityNode()
	attempt.Map.Fields = append(attempt.Map.Fields, mapping.Field{Value: drawn.Probe()})
	err := s.visit(ctx, from, s.selecting(attempt), func(v value.Value) bool {
		arena.Reset()
		passed[identityOf(&arena, v).key] = true
		return true
	})
	if err != nil {
		return nil, err
	}
	var all, failing []int
	number := 0
	err = s.visit(ctx, from, s.selecting(mapping.Step{Map: s.identityNode()}), func(v value.Value) bool {
		arena.Reset()
		event := identityOf(&arena, v)
		if event.place == place {
			all = append(all, number)
		}
		if event.place == place && !passed[event.key] {
			failing = append(failing, number)
		}
		number++
		return true
	})
	if failing == nil {
		return all, err
	}
	return failing, err
}
