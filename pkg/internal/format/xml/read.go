package xml

import (
	"errors"
	"slices"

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
	lenient       bool
	encodingGiven bool
	byNamespace   bool // a step of Each is
}

func newReader(demand format.Demand, options format.Options) (format.Reader, error) {
	return &reader{
		Demand:        demand,
		infer:         options.Infer(),
		lists:         options.Names("lists"),
		lenient:       options.Switch("lenient"),
		encodingGiven: options.Has("encoding"),
		byNamespace:   slices.ContainsFunc(demand.Each, func(s path.Step) bool { return s.Match == path.ByNamespace }),
	}, nil
}

func (r *reader) NewScanner(arena *value.Arena) format.Scanner {
	s := &scanner{reader: r, arena: arena}
	s.parser = Parser{tokenizer: tokenizer{infer: r.infer, lenient: r.lenient}, lists: r.lists}
	return s
}

// scanner walks the top level of the input and the elements around the events.
// It goes in steps of one tag, text or event. pos only moves when a step is
// whole, so one that meets the end of the block is taken again in the next.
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
	heldFrom   int
	prologFrom int  // where this block's part of the prolog begins
	announced  bool // an aside has said that the next event of a batch begins
	ended      bool // a document has ended in this block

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
	s.text = text
	s.last = last
	s.pos = 0
	s.heldFrom = -1
	s.prologFrom = 0
	s.announced = false
	s.ended = false
	s.scopes.Reset()
	s.parser.reset(text)
	s.parser.dtd = s.dtd
}

func (s *scanner) Next(event *format.Event) error {
	for {
		s.parser.arena = s.arena
		var err error
		if len(s.levels) == 0 {
			err = s.stepOutside(event)
		} else {
			err = s.stepInside(event)
		}
		if err != errAgain { //nolint:errorlint // never wrapped, and checked for every event
			return err
		}
	}
}

// stepInside takes a step within an open element.
func (s *scanner) stepInside(event *format.Event) error {
	p, top := &s.parser, s.top()
	i := p.space(s.pos)
	if i > s.pos && top.batch && s.Asides {
		return s.pass(i, event)
	}
	s.pos = i
	switch {
	case !p.atTag(i):
		return s.gap(i, event)
	case bytescan.At(s.text, i+1) == '/':
		end := p.endTag(i, top.element.Node().Name)
		if end == failed {
			return s.broken()
		}
		return s.closeLevel(i, end, event)
	case top.watches[0].active || top.watches[1].active:
		return s.watchedChild(i, event)
	}
	return s.child(i, event)
}

// gap takes the step at text or a remark between the children of an open element.
func (s *scanner) gap(i int, event *format.Event) error {
	p, top := &s.parser, s.top()
	p.forget(s.MaxEventSize)
	isRemark := p.atRemark(i)
	var end int
	if isRemark {
		end = p.remark(i, false)
	} else {
		end = p.run(i, false)
	}
	if end == i {
		if top.mayHoldEvents() {
			return format.Fail(i, "an entity with markup stands between the events; give an each that it is inside of")
		}
		_, end, _ = cutReference(s.text, i)
	}
	switch {
	case end == failed:
		return s.broken()
	case !top.batch:
		s.pos = end
		return errAgain
	case isRemark || p.needs&value.Mended == 0 && p.flaw == "":
		return s.pass(end, event)
	}
	s.pos = end
	text := value.NewString(p.decodedRun(i, end))
	return s.aside(s.arena.Keep(appendValue(s.arena.Buffer(), s.arena, text, inContent)), event)
}

// pass moves on to end, and gives what it has passed as an aside.
func (s *scanner) pass(end int, event *format.Event) error {
	text := s.text[s.pos:end]
	s.pos = end
	return s.aside(text, event)
}

func (s *scanner) aside(text string, event *format.Event) error {
	if !s.Asides {
		return errAgain
	}
	event.Source = text
	return format.ErrAside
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
	p.arena = arena
	p.depth = len(s.levels)
	p.nodes = 0
	p.forget(s.MaxEventSize)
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
	p.forget(s.MaxEventSize)
	stop := nameEnd(s.text, i+1)
	if stop == i+1 {
		return nil, p.fail(stop, "expected a name after <"), false
	}
	node = arena.NewNode()
	node.Name = s.text[i+1 : stop]
	node.Parent = s.topNode()
	mark := arena.Mark()
	end, empty = p.attributes(stop)
	if p.dtd != nil {
		p.applyDTD(node.Name, mark)
	}
	node.SetAttrs(arena.Take(mark))
	return node, end, empty
}

// child takes the step at a start tag.
func (s *scanner) child(i int, event *format.Event) error {
	if s.Each == nil {
		return s.childWithoutEach(i, event)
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

func (s *scanner) childWithoutEach(i int, event *format.Event) error {
	switch {
	case len(s.levels) == 0 && !s.Documents:
		batch, known := s.isBatch(i)
		if !known {
			return s.broken()
		}
		if batch {
			return s.openBatch(i, event)
		}
	case len(s.levels) == 0:
	case !s.top().batch:
		return s.skip(i, event)
	case s.Asides:
		s.announced = !s.announced
		if s.announced {
			return s.aside(eventBegins, event)
		}
	}
	return s.event(i, 0, event)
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
			reason += ": " + message.Quote("<"+s.levels[0].element.Node().Name+">") + " is not closed"
		}
		return format.Fail(s.parser.faultAt, "%s", reason)
	}
	if longest := max(s.MaxEventSize, format.MaxSkipped); len(s.text)-s.pos > longest+format.MaxHeld {
		return format.Fail(s.pos, "a tag or text is larger than %s; raise --max-event-size", message.Size(longest))
	}
	if s.heldFrom >= 0 && len(s.text)-s.heldFrom <= format.MaxHeld {
		s.pos = s.heldFrom
		s.levels = s.levels[:0]
		s.stage = inProlog
		s.root = value.Value{}
		s.reached = false
	}
	return format.ErrEndOfBlock
}
