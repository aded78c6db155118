package json

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

type reader struct {
	format.Demand
	lenient    bool
	onlyFields bool   // of the top-level values are wanted
	firstKey   string // of Each, in quotes
}

func newReader(demand format.Demand, options format.Options) (format.Reader, error) {
	r := &reader{Demand: demand, lenient: options.Switch("lenient", false)}
	r.onlyFields = demand.Each == nil && !demand.Whole && demand.Fields.Root.Slot == path.NoSlot
	if demand.Each != nil {
		r.firstKey = `"` + demand.Each[0].Name + `"`
	}
	return r, nil
}

func (r *reader) NewScanner(arena *value.Arena) format.Scanner {
	return &scanner{reader: r, arena: arena}
}

// scanner walks the top level of the input, and the lists and objects that are
// too large to hold. It goes in steps of one member, and a step that meets the
// end of the block is taken again in the next.
type scanner struct {
	*reader
	state
	arena  *value.Arena
	scopes value.Arena // for $root and $parent, which outlast an event
	parser Parser
	strict Parser // for what a repairer has rewritten

	from *state // the state that the block began in
	text string
	last bool
	pos  int

	held     heldDocument
	gap      [3]int // the latest item of a list: the end of the one before, its start and its end
	stepFrom int    // where the member being read begins
}

// errAgain says that a step went well but found no event.
var errAgain = errors.New("no event in this step")

func (s *scanner) Reset(text string, from format.State, last bool) {
	levels := s.levels[:0]
	s.state = state{}
	if s.from, _ = from.(*state); s.from != nil {
		s.state = *s.from
	}
	s.levels = append(levels, s.levels...)
	s.text, s.last, s.pos, s.held, s.gap = text, last, 0, heldDocument{}, [3]int{}
	s.scopes.Reset()
	s.parser.reset(text)
}

func (s *scanner) Next(event *format.Event) error {
	if s.nextLine(event) {
		return nil
	}
	for {
		var err error
		switch {
		case s.resyncing:
			err = s.resync()
		case len(s.levels) == 0:
			err = s.topLevel(event)
		default:
			err = s.member(event)
		}
		if err != errAgain { //nolint:errorlint // never wrapped, and checked for every event
			return err
		}
	}
}

// nextLine is a short cut for the usual event: a valid object at the start of
// the next line, of which only fields are wanted.
func (s *scanner) nextLine(event *format.Event) bool {
	p, start := &s.parser, s.pos+1
	if !s.onlyFields || len(s.levels) > 0 || s.resyncing || bytescan.At(s.text, start) != '{' || s.text[s.pos] != '\n' {
		return false
	}
	p.begin(event.Slots)
	end := p.object(start, &s.Fields.Root, &p.habit)
	if end == failed || end-start > s.MaxEventSize {
		return false
	}
	s.pos, event.Source, event.Value, event.InBatch = end, s.text[start:end], value.Value{}, false
	return true
}

func (s *scanner) topLevel(event *format.Event) error {
	s.pos = s.parser.space(s.pos)
	i := s.space(s.pos)
	s.stepFrom = i
	const byteOrderMark = "\ufeff" // left between files by cat
	switch c := bytescan.At(s.text, i); {
	case i == len(s.text):
		if len(s.text)-s.pos > format.MaxSkipped {
			return format.Fail(s.pos, "a comment does not end")
		}
		return format.ErrEndOfBlock
	case c == '{':
	case c == '[':
		return s.openBatch(i)
	case s.lenient && (c == '}' || c == ']'):
		s.pos = i + 1
		return errAgain
	case strings.HasPrefix(s.text[i:], byteOrderMark):
		s.pos = i + len(byteOrderMark)
		return errAgain
	}
	return s.document(i, event)
}

// openBatch enters a top-level array, unless the bracket only begins a line
// such as "[INFO] started".
func (s *scanner) openBatch(i int) error {
	first := s.space(i + 1)
	if c := bytescan.At(s.text, first); c != '{' && c != '[' && c != ']' && c != '"' && (first < len(s.text) || !s.last) {
		_, end := s.parser.pick(first, nil, nil, false)
		if end != failed {
			if end = s.space(end); bytescan.At(s.text, end) != ',' && bytescan.At(s.text, end) != ']' {
				end = s.parser.fail(end, `"," or "]"`)
			}
		}
		if end == failed && (s.parser.faultAt < len(s.text) || !s.last) {
			return s.broken()
		}
	}
	s.push(level{closer: ']', batch: true}, i)
	return errAgain
}

// document reads a top-level value or an item of a batch.
func (s *scanner) document(i int, event *format.Event) error {
	if s.Each == nil {
		return s.event(i, event)
	}
	return s.openDocument(i)
}

func (s *scanner) event(start int, event *format.Event) error {
	whole, end := s.read(start, &s.Fields.Root, event.Slots, s.Whole, s.arena)
	if s.reach(end)-start > s.MaxEventSize {
		return s.tooLarge(start)
	}
	if end == failed {
		return s.broken()
	}
	s.gap = [3]int{s.pos, start, end}
	s.advance(end)
	event.Source, event.Value, event.InBatch = s.text[start:end], whole, len(s.levels) == 1 && s.levels[0].batch
	if s.Each != nil {
		s.fillScopes(event)
	}
	return nil
}

// read is Parser.pick, with a second try at lenient text. On failure the fault is in s.parser.
func (s *scanner) read(i int, want *path.Node, slots []value.Value, whole bool, arena *value.Arena) (value.Value, int) {
	v, end := s.parser.pick(i, want, slots, whole)
	c := bytescan.At(s.text, i)
	composite := c == '{' || c == '['
	if end != failed && !composite && c != '"' {
		// Only what follows shows that a number or a word is over.
		if next := bytescan.At(s.text, end); end == len(s.text) && !s.last || next > ' ' && strings.IndexByte(`,]}{["`, next) < 0 {
			end = s.parser.fail(end, "the end of the value")
		}
	}
	inDocument := i > s.stepFrom || len(s.levels) > 0 && !s.top().batch // a bare word is no document
	if end != failed || !s.lenient || s.cutOff() || !composite && !inDocument {
		return v, end
	}
	r := repairer{text: s.text, out: arena.Buffer()}
	end = r.value(i, 0)
	s.strict.reset(arena.Keep(r.out))
	if end == failed {
		return v, s.parser.fail(r.faultAt, r.expected)
	}
	if v, at := s.strict.pick(0, want, slots, whole); at != failed {
		return v, end
	}
	return v, s.parser.fail(end-1, "valid escapes in the value that ends here")
}

// space skips white space, and comments if they are allowed.
func (s *scanner) space(i int) int {
	if s.lenient {
		return (&repairer{text: s.text}).space(i)
	}
	return s.parser.space(i)
}

// cutOff reports whether the latest failure was only the end of the block.
func (s *scanner) cutOff() bool { return s.parser.faultAt == len(s.text) && !s.last }

// reach returns how far the parser surely got, given what it returned.
func (s *scanner) reach(end int) int {
	switch {
	case end != failed:
		return end
	case s.cutOff():
		return len(s.text) - (utf8.UTFMax - 1) // the block may end in the start of a character that turns out to be the fault
	}
	return s.parser.faultAt
}

func (s *scanner) tooLarge(start int) error {
	s.found, s.held = s.Each != nil, heldDocument{}
	switch c := s.text[start]; {
	case len(s.levels) == 0:
		s.pos, s.resyncing = start, true
	case c == '{' || c == '[':
		s.push(skipped(c), start)
	default:
		return format.Fail(start, "%s", format.TooLarge(s.text, start, s.MaxEventSize))
	}
	return format.TooLarge(s.text, start, s.MaxEventSize)
}

// broken handles a failure of the parser in the current step.
func (s *scanner) broken() error {
	held := s.held.active && s.parser.faultAt-s.held.start <= format.MaxHeld
	if s.cutOff() {
		if s.parser.faultAt-s.pos > max(s.MaxEventSize, format.MaxSkipped)+format.MaxHeld {
			return format.Fail(s.pos, "a value is larger than %s; raise --max-event-size", message.Size(max(s.MaxEventSize, format.MaxSkipped)))
		}
		if held {
			s.rewind()
		}
		return format.ErrEndOfBlock
	}
	if len(s.levels) == 0 {
		return s.brokenValue(s.stepFrom)
	}
	fatal := format.Fail(s.parser.faultAt, "%s", s.parser.syntaxError())
	from := s.stepFrom
	switch {
	case s.levels[0].batch:
		return fatal
	case held:
		from = s.held.start
	case from > s.pos && (s.text[from-1] == '\n' || s.text[from-1] == '\r'):
		return fatal // items begin in column 1, where they would pass for documents
	}
	resume := s.nextOpener(from)
	switch {
	case resume < 0 && !s.last && len(s.text)-from <= s.MaxEventSize:
		if held {
			s.rewind()
		}
		return format.ErrEndOfBlock
	case resume < 0 || resume-from > s.MaxEventSize:
		return fatal
	}
	s.state, s.held = state{levels: s.levels[:0]}, heldDocument{}
	return s.brokenValue(from)
}

// brokenValue rejects the text from start up to the next line that can begin a value.
func (s *scanner) brokenValue(start int) error {
	from := start
	if s.parser.expected == tooDeep {
		from = s.parser.faultAt // or each of its lines would be followed that deep again
	}
	end := s.nextOpener(from)
	resumes := end >= 0
	if !resumes {
		end = len(s.text)
	}
	if !resumes && !s.last && end-start <= s.MaxEventSize {
		s.pos = start
		return format.ErrEndOfBlock
	}
	problem := format.Reject(s.text, start, end, "%s", s.parser.syntaxError())
	problem.Source = strings.TrimRight(problem.Source, " \t\r\n")
	if end-start > s.MaxEventSize {
		problem.Source = format.TooLarge(s.text, start, s.MaxEventSize).Source
	}
	s.pos, s.resyncing = from, true
	return problem
}

// nextOpener returns the offset of the first { or [ in column 1 after i, or -1.
func (s *scanner) nextOpener(i int) int {
	for i = s.parser.marks.Next(i); i < len(s.text); i = s.parser.marks.Next(i + 1) {
		if c, next := s.text[i], bytescan.At(s.text, i+1); (c == '\n' || c == '\r') && (next == '{' || next == '[') {
			return i + 1
		}
	}
	return -1
}

func (s *scanner) resync() error {
	if next := s.nextOpener(s.pos); next >= 0 {
		s.pos, s.resyncing = next, false
		return errAgain
	}
	s.pos = max(s.pos, len(s.text)-1) // the last byte may be the line end before an opener
	return format.ErrEndOfBlock
}
