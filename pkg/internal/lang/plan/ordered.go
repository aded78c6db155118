package plan

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Ordered is a step that remembers something from one event to the next, and so
// has to see the events of a run once each, in the order of the input.
//
// A plan splits there. Workers evaluate all before the step, a key included, and
// all that follows it. The step itself runs in one goroutine at a time, and
// should do as little as it can.
type Ordered interface {
	// Push takes the next event, which it may emit. To keep any of it past the call
	// it has to make a copy. An error ends the run.
	Push(event Event, out Emitter) error
	// Flush is called after the last event, and again while it reports more. Each
	// call should emit no more than a block's worth, which goes to one worker.
	Flush(out Emitter) (more bool, err error)
}

// Emitter takes what an ordered step makes of its events.
type Emitter interface {
	// Emit passes an event on: the one being pushed, or one whose memory the step will not change.
	Emit(Event)
	// Filter reports that an event was left out as the mapping asked.
	Filter()
}

// Event is an event at an ordered step, with all that the steps after it can know.
type Event struct {
	Value   value.Value
	InBatch bool
	Index   int64 // its $index
	Origin
}

// Origin is the place that an event came from.
type Origin struct {
	File   string
	Line   int64
	Source string // its text, which begins on that line
	Header string // of the table that it is a row of; it borrows nothing
	Unread bool   // the reader could make no event of the text
}

// numberer is the step that gives a later mapping of a chain its $index.
type numberer struct{ next int64 }

func newNumberer() Ordered { return new(numberer) }

func (n *numberer) Push(event Event, out Emitter) error {
	event.Index = n.next
	n.next++
	out.Emit(event)
	return nil
}

func (*numberer) Flush(Emitter) (bool, error) { return false, nil }

// split puts an ordered step ahead of the stage at an index, which must be after all earlier splits.
func (b *builder) split(at int, newStep func() Ordered) {
	f, e := b.Frame, b.evaluator
	step := len(b.ordered)
	b.ordered = append(b.ordered, newStep)
	e.resumes = append(e.resumes, nil)
	b.stages = slices.Insert(b.stages, at, func(next func()) func() {
		e.resumes[step] = next
		return func() { b.out.Hold(step, Event{Value: f.Event, InBatch: f.InBatch, Index: f.Index}) }
	})
}

// Own moves an event's value into an arena, so that it outlives the evaluation
// that made it. What is a part of the event's Source stays so.
func (e *Event) Own(a *value.Arena) { e.Value = e.copyOf(a, e.Value) }

func (e *Event) copyOf(a *value.Arena, v value.Value) value.Value {
	if v.Node() != nil {
		if element, ok := value.ElementOf(v); ok {
			return cloneInScope(v, element.Node().Parent)
		}
	}
	if v.Kind() <= value.String || v.Raw() != "" { // a list or object with text was read as JSON
		return value.New(v.Kind(), e.copyText(a, v.Raw()), v.Flags())
	}
	mark := a.Mark()
	for _, member := range v.Node().Members {
		a.Push(e.copyText(a, member.Key), e.copyOf(a, member.Value))
	}
	if v.Kind() == value.List {
		return a.List(mark).With(v.Flags())
	}
	return a.Object(mark).With(v.Flags())
}

func (e *Event) copyText(a *value.Arena, text string) string {
	if _, inside := value.Offset(e.Source, text); inside || text == "" {
		return text
	}
	return a.Keep(append(a.Buffer(), text...))
}

// cloneInScope clones the data of an element, with the start tags of its ancestors for their namespaces.
func cloneInScope(v value.Value, parent *value.Node) value.Value {
	clone := v.Clone()
	inner := clone.Node()
	for ; parent != nil; parent = parent.Parent {
		tag := value.Node{Name: parent.Name, Attrs: parent.Attrs}
		inner.Parent = tag.Element().Clone().Node()
		inner = inner.Parent
	}
	return clone
}
