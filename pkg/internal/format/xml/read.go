package xml

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

type reader struct {
	format.Demand
	infer         value.Flags
	lists         []string
	encodingGiven bool
	byNamespace   bool // a step of Each is
}

func newReader(demand format.Demand, options format.Options) (format.Reader, error) {
	byNamespace := slices.ContainsFunc(demand.Each, func(step path.Step) bool { return step.Match == path.ByNamespace })
	return &reader{demand, options.Infer(), options.Names("lists"), options.Has("encoding"), byNamespace}, nil
}

func (r *reader) NewScanner(arena *value.Arena) format.Scanner {
	s := &scanner{reader: r, arena: arena}
	s.parser.infer, s.parser.lists = r.infer, r.lists
	return s
}

// scanner walks the top level of the input and the elements around the events.
// It goes in steps of one tag, text or event, and a step that meets the end of
// the block is taken again in the next.
type scanner struct {
	*reader
	state
	arena  *value.Arena
	scopes value.Arena // for the open elements, which outlast an event
	parser Parser
	habit  habit

	text string
	last bool
	pos  int

	// heldFrom is the start of a document that has given no event yet, or -1.
	// While it is small, it is scanned again in the next block, so that it can be quoted.
	heldFrom int
	ended    bool // a document has ended in this block

	rootName string
	inRoot   *path.Set
}

// errAgain says that a step went well but found no event.
var errAgain = errors.New("no event in this step")

func (s *scanner) Reset(text string, from format.State, last bool) {
	levels := s.levels[:0]
	s.state = state{}
	if from, ok := from.(*state); ok {
		s.state = *from
	}
	s.levels = append(levels, s.levels...)
	s.text, s.last, s.pos, s.heldFrom, s.ended = text, last, 0, -1, false
	s.scopes.Reset()
	s.parser.reset(text)
}

func (s *scanner) Next(event *format.Event) error {
	for {
		if err := s.step(event); err != errAgain { //nolint:errorlint // never wrapped, and checked for every event
			return err
		}
	}
}

func (s *scanner) step(event *format.Event) error {
	p := &s.parser
	p.arena = s.arena
	s.pos = p.space(s.pos)
	i, inside := s.pos, len(s.levels) > 0
	const byteOrderMark = "\ufeff" // left between files by cat
	end := failed
	switch c, next := bytescan.At(s.text, i), bytescan.At(s.text, i+1); {
	case i == len(s.text) && !inside:
		return format.ErrEndOfBlock
	case c == '<' && next == '/' && inside:
		if end = p.endTag(i, s.top().element.Node().Name); end != failed {
			return s.closeLevel(i, end, event)
		}
	case c == '<' && next != '!' && next != '?':
		if inside && (s.top().watches[0].active || s.top().watches[1].active) {
			return s.watchedChild(i, event)
		}
		return s.child(i, event)
	case inside:
		_, end = p.run(i, false)
	case c == '<':
		if end = p.prolog(i); end != failed && s.changesEncoding(s.text[i:end]) {
			return format.Fail(i, "this document is in another encoding than the first; give each as an input of its own")
		}
	case strings.HasPrefix(s.text[i:], byteOrderMark):
		end = i + len(byteOrderMark)
	case strings.HasPrefix(byteOrderMark, s.text[i:]):
		p.fail(len(s.text), "")
	default:
		p.fail(i, "text outside any element")
	}
	if end == failed {
		return s.broken()
	}
	s.pos = end
	return errAgain
}

// changesEncoding reports whether markup is a declaration that the input's first has overruled.
func (s *scanner) changesEncoding(markup string) bool {
	if s.encodingGiven || !strings.HasPrefix(markup, "<?xml ") {
		return false
	}
	declared := fileio.DeclaredEncoding(markup)
	if s.encoding == "" {
		s.encoding = strings.Clone(declared)
	}
	// Under UTF-8, the bytes of another encoding are rejected where they stand.
	return declared != s.encoding && !strings.HasPrefix(s.encoding, "utf")
}

func (s *scanner) top() *level { return &s.levels[len(s.levels)-1] }

func (s *scanner) topNode() *value.Node {
	if len(s.levels) == 0 {
		return nil
	}
	return s.top().element.Node()
}

// read parses the element at i, and returns it if any of it is wanted.
func (s *scanner) read(i int, want *path.Node, whole bool, arena *value.Arena) (value.Value, int) {
	p := &s.parser
	p.arena, p.depth, p.entity = arena, len(s.levels), ""
	mark := arena.Mark()
	end := p.element(i, want, whole, s.topNode())
	var element value.Value
	if pushed := arena.Pending(mark); end != failed && len(pushed) > 0 {
		element = pushed[0].Value
	}
	arena.Discard(mark)
	return element, end
}

// startTag parses only the start tag at i.
func (s *scanner) startTag(i int, arena *value.Arena) (node *value.Node, end int, empty bool) {
	p := &s.parser
	p.arena = arena
	stop := nameEnd(s.text, i+1)
	if stop == i+1 {
		return nil, p.fail(stop, "expected a name after <"), false
	}
	mark := arena.Mark()
	end, empty = p.attributes(stop)
	node = arena.NewNode()
	node.Name, node.Parent, node.Attrs = s.text[i+1:stop], s.topNode(), arena.Take(mark)
	return node, end, empty
}

// child takes the step at a start tag.
func (s *scanner) child(i int, event *format.Event) error {
	if s.Each == nil {
		switch {
		case len(s.levels) > 0 && !s.top().batch:
			return s.skip(i, event)
		case len(s.levels) == 0 && !s.Documents:
			if batch, known := s.isBatch(i); !known {
				return s.broken()
			} else if batch {
				return s.open(i, level{batch: true}, event)
			}
		}
		return s.event(i, 0, event)
	}
	progress, err := s.progressAt(i)
	switch {
	case err != nil:
		return err
	case s.Each.Complete(progress):
		return s.event(i, progress, event)
	case progress != 0 || len(s.levels) == 0:
		return s.open(i, level{progress: progress}, event)
	}
	return s.skip(i, event)
}

// isBatch reports whether the element at i is <root> or <events>, with <event>
// as its first child or with nothing in it.
func (s *scanner) isBatch(i int) (batch, known bool) {
	if rest := s.text[i:]; !strings.HasPrefix(rest, "<root") && !strings.HasPrefix(rest, "<events") {
		return false, true
	}
	node, end, empty := s.startTag(i, s.arena)
	if end == failed || node.Name != "root" && node.Name != "events" || empty {
		return empty && len(node.Attrs) == 0 && (node.Name == "root" || node.Name == "events"), end != failed
	}
	text, end := s.parser.run(end, true)
	if end == failed {
		return false, false
	}
	stop := nameEnd(s.text, end+1)
	if stop == len(s.text) {
		s.parser.fail(stop, "")
		return false, false
	}
	return format.IsBlank(text) && (s.text[end+1:stop] == "event" || s.text[end+1] == '/' && len(node.Attrs) == 0), true
}

func (s *scanner) event(start int, progress path.Progress, event *format.Event) error {
	holder, scoped := len(s.levels)-1, s.Root != nil || s.Parent != nil
	whole := s.Whole || s.Documents || holder < 0 && scoped
	event.Parent, event.Root = value.Value{}, s.root
	if holder >= 0 {
		event.Parent = s.top().element
	}
	// A habit has no document around it, and does not know how deep it is.
	habitual := !s.Documents && (holder >= 0 || !scoped) && holder < format.MaxDepth/2
	if end, fits := s.habit.replay(&s.parser, start); habitual && fits && end-start <= s.MaxEventSize {
		event.Source, event.Value = s.text[start:end], *s.habit.root
		event.Value.Node().Parent = s.topNode()
		s.habit.fill(s.arena, &s.Fields.Root, event.Slots)
		return s.passEvent(start, event.Value.Node().Name, progress, event)
	}

	element, end := s.read(start, &s.Fields.Root, whole, s.arena)
	if s.reach(end)-start > s.MaxEventSize {
		return s.tooLarge(start)
	}
	if end == failed {
		return s.broken()
	}
	node := element.Node()
	var problem error
	if s.parser.entity != "" {
		problem = format.Reject(s.text, start, end, "%s", s.parser.entityMessage())
	}
	if holder < 0 && (s.Documents || scoped) {
		event.Root = s.arena.Document(element)
		if event.Parent = event.Root; s.Documents {
			element = event.Root
		}
	}
	event.Source, event.Value = node.Source, element
	if s.Fields.Root.Fill(s.arena, element, event.Slots); habitual && problem == nil {
		s.habit.learn(element, event.Slots)
	}
	return cmp.Or(s.passEvent(start, node.Name, progress, event), problem)
}

// passEvent moves on from the event at start: past it, or into it if there may be more inside.
func (s *scanner) passEvent(start int, name string, progress path.Progress, event *format.Event) error {
	holder := len(s.levels) - 1
	if !s.Each.Continues(progress) || !s.mayNest(event.Source[1+len(name):]) {
		s.pos = start + len(event.Source)
	} else if err := s.open(start, level{progress: progress}, event); err != errAgain { //nolint:errorlint // never wrapped
		return err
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
	last := s.Each[len(s.Each)-1]
	return closing >= 0 && (last.Match == path.Any || strings.Contains(inner[:closing], last.Name))
}

// noteEvent records that the level at index holder, or -1 for none, has an event.
func (s *scanner) noteEvent(holder int) {
	s.heldFrom = -1
	if holder >= 0 {
		s.levels[holder].found = true
	}
	if len(s.levels) > 0 {
		s.reached, s.found = true, true
	}
}

// cutOff reports whether the latest failure was only the end of the block.
func (s *scanner) cutOff() bool { return s.parser.faultAt == len(s.text) && !s.last }

// reach returns how far the parser got, given what it returned.
func (s *scanner) reach(end int) int {
	if end == failed {
		return s.parser.faultAt
	}
	return end
}

// broken handles a failure of the parser in the current step.
func (s *scanner) broken() error {
	if !s.cutOff() {
		reason := s.parser.syntaxError().Message
		if s.parser.faultAt == len(s.text) && len(s.levels) > 0 {
			reason += fmt.Sprintf(": %s is not closed", message.Quote("<"+s.levels[0].element.Node().Name+">"))
		}
		return format.Fail(s.parser.faultAt, "%s", reason)
	}
	if longest := max(s.MaxEventSize, format.MaxSkipped); len(s.text)-s.pos > longest+format.MaxHeld {
		return format.Fail(s.pos, "a tag or text is larger than %s; raise --max-event-size", message.Size(longest))
	}
	if s.heldFrom >= 0 && len(s.text)-s.heldFrom <= format.MaxHeld {
		s.pos, s.levels = s.heldFrom, s.levels[:0]
		s.root, s.reached = value.Value{}, false
	}
	return format.ErrEndOfBlock
}
