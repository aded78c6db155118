package xml

import (
	"cmp"
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// event reads the event at start, at which Each has made the given progress.
func (s *scanner) event(start int, progress path.Progress, event *format.Event) error {
	event.Parent = value.Value{}
	event.Root = s.root
	event.Lasting = false
	if len(s.levels) > 0 {
		event.Parent = s.top().element
		event.Lasting = s.top().detached
	}
	if !s.takesHabits() {
		return s.parsedEvent(start, progress, event)
	}
	if end, fits := s.habit.replay(&s.parser, start, s.topNode()); fits && end-start <= s.MaxEventSize {
		event.Source = s.text[start:end]
		event.Value = *s.habit.root
		s.habit.fill(s.arena, &s.Fields.Root, event.Slots)
		return s.passEvent(start, event.Value.Node().Name, progress, event)
	}
	return s.parsedEvent(start, progress, event)
}

// takesHabits reports whether the next event can be read by habit, which has
// no document around it, knows no DTD, and does not know how deep it is.
func (s *scanner) takesHabits() bool {
	return !s.needsDocument() && s.parser.dtd == nil && len(s.levels) < format.MaxDepth/2
}

// needsDocument reports whether the next event is a root element whose document is wanted too.
func (s *scanner) needsDocument() bool {
	return len(s.levels) == 0 && (s.Documents || s.Outside || s.Root != nil || s.Parent != nil)
}

func (s *scanner) parsedEvent(start int, progress path.Progress, event *format.Event) error {
	p := &s.parser
	element, end, excess := s.readEvent(start)
	if s.reach(end)-start > s.MaxEventSize {
		return s.tooLarge(start)
	}
	if end == failed {
		return s.broken()
	}
	if excess != nil {
		event.Source = s.text[start:end]
		name := s.text[start+1 : nameEnd(s.text, start+1)]
		return cmp.Or(s.passEvent(start, name, progress, event), error(format.Reject(s.text, start, end, "%v", excess)))
	}
	node := element.Node()
	var problem error
	if p.room < end-start {
		problem = format.Reject(s.text, start, end,
			"with its entities expanded, the event is larger than %s; raise --max-event-size",
			message.Size(s.MaxEventSize))
	} else if p.flaw != "" {
		problem = format.Reject(s.text, start, end, "%s", p.flaw)
	}
	event.Source = node.Source
	event.Value = element
	if s.needsDocument() && !s.giveDocument(end, event) {
		return s.broken()
	}
	s.Fields.Root.Fill(s.arena, event.Value, event.Slots)
	if problem == nil && p.needs == 0 && s.takesHabits() {
		s.habit.learn(element, event.Slots)
	}
	return cmp.Or(s.passEvent(start, node.Name, progress, event), problem)
}

// readEvent parses the event at start. If that passes a limit of the arena, it only finds where the event ends.
func (s *scanner) readEvent(start int) (element value.Value, end int, excess *value.LimitError) {
	// A large event is scanned again and again while it is gathered, and needs no tree until it is whole.
	const gathered = 2 << 20
	if start < format.MaxHeld && len(s.text)-start > gathered {
		_, end = s.read(start, nil, false, s.arena)
		if end == failed || end-start > s.MaxEventSize {
			return element, end, nil
		}
	}
	excess = s.arena.Within(func() {
		element, end = s.read(start, &s.Fields.Root, s.Whole || s.needsDocument(), s.arena)
	})
	if excess != nil {
		_, end = s.read(start, nil, false, s.arena)
	}
	return element, end, excess
}

// giveDocument puts an event that is a root element in its document. It reports false if that has not ended yet.
func (s *scanner) giveDocument(end int, event *format.Event) bool {
	if s.Outside && !s.withOutside(event.Value, end) {
		return false
	}
	if s.Each != nil {
		// A node of the event's arena would look the same as the last event's.
		document := s.scopes.NewNode()
		*document = *s.arena.Document(event.Value).Node()
		event.Value.Node().Parent = document
		event.Root = document.Element()
		event.Parent = event.Root
	} else if s.Documents {
		event.Value = s.arena.Document(event.Value)
	}
	return true
}

// passEvent moves on from the event at start: past it, or into it if there may be more inside.
func (s *scanner) passEvent(start int, name string, progress path.Progress, event *format.Event) error {
	holder := len(s.levels) - 1
	if s.Each.Continues(progress) && s.mayNest(event.Source[1+len(name):]) {
		if err := s.open(start, level{progress: progress}, event); !errors.Is(err, errAgain) {
			return err
		}
	} else {
		s.pos = start + len(event.Source)
	}
	s.noteEvent(holder)
	s.eventTag = name
	return nil
}

// tooLarge rejects the event at start, and goes on through it as through any
// element that has no events.
func (s *scanner) tooLarge(start int) error {
	holder := len(s.levels) - 1
	if err := s.enter(start, level{}); err != nil {
		return err
	}
	if s.text[s.pos-2] == '/' {
		s.levels = s.levels[:holder+1]
	}
	s.noteEvent(holder)
	return format.TooLarge(s.text, start, s.MaxEventSize)
}

// mayNest reports whether there may be further events inside an event, given its text after its name.
func (s *scanner) mayNest(inner string) bool {
	closing := strings.LastIndexByte(inner, '<')
	if closing < 0 {
		return false
	}
	last := s.Each[len(s.Each)-1]
	return last.Match == path.Any || strings.Contains(inner[:closing], last.Name)
}

// noteEvent records that the level at index holder, or -1 for none, has an event.
func (s *scanner) noteEvent(holder int) {
	s.heldFrom = -1
	if holder >= 0 {
		s.levels[holder].found = true
	}
	if len(s.levels) > 0 {
		s.reached = true
		s.found = true
	}
}
