package yaml

import (
	"errors"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

type reader struct{ format.Demand }

func newReader(demand format.Demand, _ format.Options) (format.Reader, error) {
	return &reader{demand}, nil
}

func (r *reader) NewScanner(arena *value.Arena) format.Scanner {
	return &scanner{reader: r, builder: builder{arena: arena, limit: r.MaxEventSize}}
}

// scanner parses one piece at a time, and gives out its events before it takes the next.
type scanner struct {
	*reader
	splitter splitter
	builder  builder

	piece  piece
	events []*yaml.Node // those of the piece that are still to come
	batch  *yaml.Node   // the list that they are items of, if any
	places locator      // in the piece
}

func (s *scanner) Reset(text string, from format.State, last bool) {
	s.splitter = splitter{limit: s.MaxEventSize, text: text, last: last}
	s.splitter.state, _ = from.(state)
	s.events = nil
}

func (s *scanner) Foresee(following string) { s.splitter.following = following }

func (s *scanner) Rest() (int, format.State) {
	if s.splitter.last || s.splitter.state == (state{}) {
		return s.splitter.pos, nil
	}
	return s.splitter.pos, s.splitter.state
}

func (s *scanner) Next(event *format.Event) error {
	for len(s.events) == 0 {
		if err := s.parseNext(); err != nil {
			return err
		}
	}
	node := s.events[0]
	s.events = s.events[1:]
	before := s.places
	source := s.sourceOf(node)
	v, fault := s.builder.build(node)
	if fault != nil {
		return s.reject(source, before, fault)
	}
	event.Source = source
	event.InBatch = s.batch != nil
	if s.Whole {
		event.Value = v
	}
	s.Fields.Root.Fill(s.builder.arena, v, event.Slots)
	return nil
}

// parseNext finds the events of the next piece.
func (s *scanner) parseNext() (err error) {
	s.piece, err = s.splitter.nextPiece()
	if err != nil {
		return err
	}
	text := s.splitter.text[s.piece.start:s.piece.end]
	prefix := prefixFor(text, s.splitter.tags)
	s.places = locator{text: text, line: 1 + strings.Count(prefix, "\n"), column: 1}
	names := scope{earlier: s.splitter.anchors}
	var top *yaml.Node
	fault := &fault{message: format.InvalidText}
	if utf8.ValidString(text) {
		top, fault = parse(prefix+text, &names)
	}
	if err := s.endPiece(names); err != nil {
		return err
	}
	if fault != nil {
		return s.reject(trimEnd(text), s.places, fault)
	}
	s.batch = nil
	switch {
	case isBatch(top):
		s.batch = top
		s.events = top.Content
	case top != nil:
		s.events = []*yaml.Node{top}
	}
	return nil
}

// prefixFor returns what the library has to read before a piece of a document that has these %TAG lines.
func prefixFor(text, tags string) string {
	if tags == "" || lineAt(text, 0, true).role(0) == documentStart {
		return tags
	}
	return tags + "---\n"
}

// endPiece keeps what the next items need of a piece, or else forgets its document.
func (s *scanner) endPiece(names scope) error {
	at := &s.splitter.state
	switch {
	case s.piece.closes:
		*at = state{}
	case names.own != nil:
		at.anchors = at.anchors.with(names.own)
		at.anchored += s.piece.end - s.piece.start
	}
	if at.anchored > s.MaxEventSize {
		const why = "the items that have anchors are larger than %s together; raise --max-event-size"
		return format.Fail(s.piece.start, why, message.Size(s.MaxEventSize))
	}
	return nil
}

// isBatch reports whether the top node of a piece is a list of events. One with the
// tag !!seq, or with an application's own, is an event itself.
func isBatch(top *yaml.Node) bool {
	return top != nil && top.Kind == yaml.SequenceNode && tagOf(top) != listTag && !hasOwnTag(top)
}

// sourceOf returns the text of the event that has just been taken.
func (s *scanner) sourceOf(node *yaml.Node) string {
	text := s.places.text
	if s.batch == nil || s.piece.isItem {
		return trimEnd(text)
	}
	start := s.places.find(node.Line, node.Column)
	end, flowMark := len(text), "]"
	if len(s.events) > 0 {
		ahead := s.places
		end, flowMark = ahead.find(s.events[0].Line, s.events[0].Column), ","
	}
	source := trimEnd(text[start:end])
	if s.batch.Style&yaml.FlowStyle != 0 {
		return trimEnd(strings.TrimSuffix(source, flowMark))
	}
	return trimEnd(strings.TrimSuffix(source, "\n-"))
}

func trimEnd(text string) string { return strings.TrimRight(text, " \t\r\n") }

// reject reports a bad event at the line of its fault, which is not before from.
func (s *scanner) reject(source string, from locator, at *fault) error {
	offset := min(from.find(at.line, at.column), len(trimEnd(from.text)))
	return &format.Problem{Offset: s.piece.start + offset, Source: source, Message: at.message}
}

// fault is why a piece or an event is bad, and where.
type fault struct {
	message      string
	line, column int
}

func faultOf(err error) *fault {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &fault{message: "invalid YAML: " + message.Printable(err.Error())}
	}
	reason := message.Printable(failure.Message)
	if strings.HasPrefix(reason, "unknown anchor") { // whose name may be a password that lacks its quotes
		reason = "an alias has an unknown anchor; text that begins with * needs quotes"
	}
	return &fault{"invalid YAML: " + reason, failure.Mark.Line, failure.Mark.Column}
}
