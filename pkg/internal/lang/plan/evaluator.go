package plan

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow/gather"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
)

// Output takes what becomes of events.
type Output interface {
	// Write takes an output event. An error rejects it.
	Write(*format.Record) error
	// Reject reports that the event at Evaluator.Source failed.
	Reject(error)
	// Filter reports that an event was left out as the mapping asked.
	Filter()
	// Hold takes an event that has come to an ordered step. It is for the Output to
	// set its Origin, to give it to the step, and to resume what the step emits.
	Hold(step int, event Event)
	// Collect is Hold for a group, which is to be given the member's record.
	Collect(step int, member Member)
}

// Evaluator runs a plan in one goroutine.
type Evaluator struct {
	// Frame is for the caller to set File, Line, Index and Block in.
	Frame *expr.Frame
	// Source is the text of the event, or of the match of each, that is being evaluated.
	Source string
	// Group is what that event is the result of, if it stands for several.
	Group *gather.Group

	out     Output
	first   func()         // the first stage
	resumes []func(*Event) // the stage that follows each ordered step
	// countMatches is set if the first stage numbers the matches of each. It does only that.
	countMatches func()
	streamed     bool
	usesRoot     bool
}

// Run evaluates one event, up to the first ordered step. The arena must have been reset since the last.
func (e *Evaluator) Run(event *format.Event) { e.evaluate(event, e.first) }

// Guard calls a loop over events under the arena's limits, which costs less than doing so for each of them.
// If an event passes one, Guard tells reject and calls the loop again, to go on with the next.
func (e *Evaluator) Guard(loop func(), reject func(error)) {
	for {
		excess := e.Frame.Arena.Within(loop)
		if excess == nil {
			return
		}
		e.Frame.Unwind(nil)
		reject(excess)
		e.endEvent()
	}
}

// Count advances Frame.Index as Run would, and does nothing else.
func (e *Evaluator) Count(event *format.Event) {
	if e.countMatches == nil {
		e.Frame.Index++
		return
	}
	e.evaluate(event, e.countMatches)
}

func (e *Evaluator) evaluate(event *format.Event, stage func()) {
	f := e.Frame
	f.Generation++
	f.Draws = expr.Draws{Event: f.Index}
	f.Slots = event.Slots
	f.Event = event.Value
	f.InBatch = event.InBatch
	e.Source = event.Source
	if e.streamed {
		f.Enter(event)
	}
	stage()
	e.endEvent()
}

func (e *Evaluator) endEvent() {
	if e.countMatches == nil {
		e.Frame.Index++
	}
}

// withRoot returns a stage that first makes the event $root, if that is used and the reader does not give it.
func (e *Evaluator) withRoot(stage func()) func() {
	if !e.usesRoot || stage == nil {
		return stage
	}
	f := e.Frame
	return func() {
		f.Event = f.Arena.Open(f.Event)
		f.Root = documentOf(f.Arena, f.Event)
		stage()
	}
}

// apart runs a stage for one of the events that another is divided into, so that a limit rejects only that one.
func (e *Evaluator) apart(stage func()) {
	f := e.Frame
	spent, ancestors := f.Arena.Spent, f.Ancestors
	excess := f.Arena.Within(stage)
	f.Arena.Spent = spent
	if excess != nil {
		f.Unwind(ancestors)
		e.out.Reject(excess)
	}
}

// Resume evaluates an event that an ordered step has emitted, up to the next
// such step. It can be called from within Hold. If the arena has been reset
// since the last event, the caller has to change Frame.Generation.
func (e *Evaluator) Resume(step int, event *Event) {
	f := e.Frame
	outer, input := e.position(), f.Arena.Input
	f.InBatch = event.InBatch
	f.Index = event.Index
	f.Draws = event.Draws
	f.File = event.File
	f.Sheet = event.Sheet
	e.Source = event.Source
	e.Group = nil
	if event.Group.Count > 0 {
		e.Group = &event.Group
		f.Arena.Input = event.Group.Around
	}
	spent := f.Arena.Spent
	f.Arena.Spent = value.Spent{} // as it is where the event has waited for its turn
	e.apart(func() { e.resumes[step](event) })
	f.Arena.Spent = spent
	f.Arena.Input = input
	e.moveTo(&outer)
}

// held returns the event in the frame as an ordered step is given it.
func (e *Evaluator) held() Event {
	f := e.Frame
	event := Event{Value: f.Event, InBatch: f.InBatch, Index: f.Index, Draws: f.Draws}
	if e.Group != nil {
		event.Group = *e.Group
	}
	return event
}

// position is what expressions know of where an event stands.
type position struct {
	root, group value.Value
	ancestors   []value.Value
	carried     []value.Value
	inBatch     bool
	index       int64
	draws       expr.Draws
	file, sheet string
	source      string
	members     *gather.Group
}

func (e *Evaluator) position() position {
	f := e.Frame
	return position{
		f.Root, f.Group, f.Ancestors, f.Carried, f.InBatch, f.Index, f.Draws, f.File, f.Sheet, e.Source, e.Group,
	}
}

func (e *Evaluator) moveTo(p *position) {
	f := e.Frame
	f.Root = p.root
	f.Group = p.group
	f.Ancestors = p.ancestors
	f.Carried = p.carried
	f.InBatch = p.inBatch
	f.Index = p.index
	f.Draws = p.draws
	f.File = p.file
	f.Sheet = p.sheet
	e.Source = p.source
	e.Group = p.members
}

// documentOf returns what $root is for an event that was not found by each.
func documentOf(a *value.Arena, event value.Value) value.Value {
	if event.IsRoot() {
		return a.Document(event)
	}
	return event
}

// sourceOf returns the text of a match, if it is still a slice of the input. The
// row of a typed input has no text of its own, though its cells may.
func sourceOf(match value.Value, outer string) string {
	text := match.Raw()
	if match.Kind() == value.Element {
		text = match.Node().Source
	}
	if text == "" || match.Kind() <= value.String {
		return outer
	}
	if _, inside := value.Offset(outer, text); inside || outer == "" {
		return text
	}
	return outer
}
