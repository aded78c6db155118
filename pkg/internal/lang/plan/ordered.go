package plan

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow/gather"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
)

// Ordered is a step that remembers something from one event to the next, and so
// has to see the events of a run once each, in the order of the input.
//
// A plan splits there. Workers evaluate all before the step, a key included, and
// all that follows it. The step itself runs in one goroutine at a time, and
// should do as little as it can. One that is an io.Closer is closed when the run ends.
type Ordered interface {
	// Push takes the next event, which it may emit. To keep any of it past the call
	// it has to make a copy. An error ends the run.
	Push(event *Event, out Emitter) error
	// Flush is called after the last event, and again while it reports more. Each
	// call should emit no more than a block's worth, which goes to one worker.
	Flush(out Emitter) (more bool, err error)
}

// Emitter takes what an ordered step makes of its events.
type Emitter interface {
	// Emit passes an event on: the one being pushed, or one whose values the step will not change.
	Emit(*Event)
	// EmitGroup passes on the event that [Origins.EventOf] makes of a group, whose text will not change.
	EmitGroup(group *gather.Group, index int64)
	// Filter reports that an event was left out as the mapping asked.
	Filter()
	// Reject reports that the events of a group have failed. Its text will not change.
	Reject(group *gather.Group, reason string)
	// End says that the step wants no further event. Nothing that comes after its latest counts.
	End()
}

// Resources are what the ordered steps of a run have to work with.
type Resources struct {
	MaxEventSize int
	// Memory is how much a step may hold before it takes a temporary file.
	Memory int
	// Jobs is how many goroutines it may use, while all workers wait for it.
	Jobs    int
	Origins *Origins
}

// Event is an event at an ordered step, with all that the steps after it can know.
type Event struct {
	Value   value.Value
	Slots   []value.Value
	InBatch bool
	Index   int64 // its $index
	Draws   expr.Draws
	Origin
	// Group has a Count if the event stands for several. Origin is then that of the first.
	Group gather.Group

	// Key is what the step goes by.
	Key string
	// Records is all that a group is given: what a [Recorder] has made of one or more events.
	Records string
}

// Origin is the place that an event came from.
type Origin struct {
	File   string
	Sheet  string // if the file is a workbook
	Line   int64
	Source string // its text, which begins on that line
	Header string // of the table that it is a row of; it borrows nothing
	Unread bool   // the reader could make no event of the text
}

// numberer is the step that gives a later mapping of a chain its $index.
type numberer struct{ next int64 }

func (n *numberer) Push(event *Event, out Emitter) error {
	event.Index = n.next
	event.Draws = expr.Draws{Event: n.next}
	n.next++
	out.Emit(event)
	return nil
}

func (*numberer) Flush(Emitter) (bool, error) { return false, nil }

// addOrdered adds an ordered step after all others, and returns its index.
func (b *builder) addOrdered(newStep func(Resources) Ordered) int {
	b.ordered = append(b.ordered, newStep)
	b.evaluator.resumes = append(b.evaluator.resumes, nil)
	return len(b.ordered) - 1
}

// number adds the step that gives a later mapping its $index.
func (b *builder) number() {
	f := b.Frame
	step := b.addOrdered(func(Resources) Ordered { return new(numberer) })
	b.stages = append(b.stages, func(next func()) func() {
		b.evaluator.resumes[step] = func(event *Event) {
			f.Event = event.Value
			f.Root = event.Value
			f.Ancestors = f.Ancestors[len(f.Ancestors):]
			next()
		}
		return func() { b.out.Hold(step, b.evaluator.held()) }
	})
}

// Own moves an event into an arena, so that it outlives the evaluation that
// made it. What is a part of the event's Source stays so.
func (e *Event) Own(a *value.Arena) {
	e.Value = e.copyOf(a, e.Value)
	e.Key = e.copyText(a, e.Key)
	e.Slots = a.CopyValues(e.Slots)
	for i, slot := range e.Slots {
		e.Slots[i] = e.copyOf(a, slot)
	}
}

func (e *Event) copyOf(a *value.Arena, v value.Value) value.Value {
	if _, isXML := value.ElementOf(v); isXML || v.Kind() > value.Object {
		d := value.Decoder{Arena: a, Rest: a.Keep(value.Encode(a.Buffer(), v))}
		return d.Value()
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
