package json

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

type reader struct {
	format.Demand
	fields, rootFields, parentFields *wanted

	lenient    bool
	onlyFields bool   // of the top-level values are wanted
	firstKey   string // of Each, in quotes
}

func newReader(demand format.Demand, options format.Options) (format.Reader, error) {
	r := &reader{Demand: demand, lenient: options.Switch("lenient")}
	r.fields = wantedOf(demand.Fields)
	r.rootFields = wantedOf(demand.Root)
	r.parentFields = wantedOf(demand.Parent)
	r.onlyFields = demand.Each == nil && !demand.Whole && demand.Fields.Root.Slot == path.NoSlot
	if demand.Each != nil {
		r.firstKey = `"` + demand.Each[0].Name + `"`
	}
	return r, nil
}

func (r *reader) NewScanner(arena *value.Arena) format.Scanner {
	s := &scanner{reader: r, arena: arena}
	s.parser.habit = newHabit(r.fields)
	return s
}

// scanner walks the top level of the input, and the lists and objects that are
// too large to hold. It goes in steps of one member, and a step that meets the
// end of the block is taken again in the next.
//
// Between steps, the text before pos is used up, and state is the state at pos.
// A step moves the two together, and only once it has all the text that it needs.
type scanner struct {
	*reader
	state
	arena  *value.Arena
	scopes value.Arena   // for $root and $parent, which outlast an event
	peeked []value.Value // the memory of a lookahead's slots
	parser Parser
	strict Parser // for what a repairer has rewritten

	text string
	last bool
	pos  int

	held     heldDocument
	latest   item // which gave the latest event
	stepFrom int  // where the member being read begins
}

// item is the place of a member of a list.
type item struct {
	previousEnd int // of the item before it
	start, end  int
}

// errAgain says that a step went well but found no event.
var errAgain = errors.New("no event in this step")

func (s *scanner) Reset(text string, from format.State, last bool) {
	levels := s.levels[:0]
	s.state = state{}
	if from, ok := from.(*state); ok {
		s.state = *from
	}
	s.levels = append(levels, s.levels...) // a copy, since from is shared
	s.text, s.last = text, last
	s.pos = 0
	s.held = heldDocument{}
	s.latest = item{}
	s.scopes.Reset()
	s.parser.reset(text)
}

func (s *scanner) at(i int) byte { return bytescan.At(s.text, i) }

// needsMore reports whether i is the end of the block, and more input follows.
func (s *scanner) needsMore(i int) bool { return i == len(s.text) && !s.last }

func (s *scanner) Next(event *format.Event) error {
	if s.nextLine(event) {
		return nil
	}
	for {
		var err error
		switch {
		case s.isSkimming():
			err = s.skimOn()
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
	if !s.onlyFields || len(s.levels) > 0 || s.isSkimming() {
		return false
	}
	start := s.pos + 1
	if s.at(start) != '{' || s.text[s.pos] != '\n' {
		return false
	}
	s.parser.begin(event.Slots)
	end := s.parser.event(start)
	if end == failed || end-start > s.MaxEventSize {
		return false
	}
	s.pos = end
	event.Source = s.text[start:end]
	event.Value = value.Value{}
	event.InBatch = false
	return true
}

func (s *scanner) topLevel(event *format.Event) error {
	s.pos = s.parser.space(s.pos)
	i := s.space(s.pos)
	s.stepFrom = i
	const byteOrderMark = "\ufeff" // left between files by cat
	switch c := s.at(i); {
	case i == len(s.text):
		if len(s.text)-s.pos > format.MaxSkipped {
			return format.Fail(s.pos, "a comment does not end")
		}
		return format.ErrEndOfBlock
	case c == '{':
	case c == '[':
		return s.openBatch(i)
	case c == recordSeparator || s.lenient && (isCloser(c) || c == ','):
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
	if !s.beginsList(i) {
		return s.broken()
	}
	s.push(level{closer: ']', batch: true}, i)
	return errAgain
}

// beginsList reports whether what follows the bracket at i makes that a list. If
// not, or not yet, the fault is in s.parser.
func (s *scanner) beginsList(i int) bool {
	first := s.space(i + 1)
	if c := s.at(first); isOpener(c) || c == ']' || c == '"' || strings.ContainsAny(s.text[i:first], "\r\n") {
		return true
	}
	end := s.firstItem(first)
	if end != failed {
		end = s.space(end)
		switch s.at(end) {
		case ',':
			return true
		case ']':
			return s.standsAlone(end + 1)
		}
		s.parser.fail(end, commaOr(']'))
	}
	return s.last && s.parser.faultAt == len(s.text) // a list that the input breaks off
}

// firstItem returns the end of the number or word at i, of which lenient reading also takes Python's.
func (s *scanner) firstItem(i int) int {
	_, end := s.parser.pick(i, nil, nil, false)
	if end != failed || !s.lenient || s.cutOff() {
		return end
	}
	r := repairer{text: s.text}
	end = r.value(i, 0)
	switch {
	case end == failed && s.needsMore(r.faultAt):
		return s.parser.fail(r.faultAt, r.expected)
	case !beginsPythonList(s.text[i:]):
		return failed
	}
	return end
}

// standsAlone reports whether what ends at i is a value at the top level, and not the start of a line of text such as
// 404 not found. If not, or not yet, the fault is in s.parser.
func (s *scanner) standsAlone(i int) bool {
	for isBlank(s.at(i)) {
		i++
	}
	c := s.at(i)
	switch {
	case i == len(s.text) && s.last, beginsRecord(c), s.lenient && strings.IndexByte(",]}#/", c) >= 0:
		return true
	case isOpener(c) || c == '"' || c == '-' || c-'0' <= 9:
		return true
	case c == 't' || c == 'f' || c == 'n':
		return s.parser.validate(i, nil) != failed
	}
	s.parser.fail(i, "the end of the line")
	return false
}

// document reads a top-level value or an item of a batch.
func (s *scanner) document(i int, event *format.Event) error {
	if s.Each == nil {
		return s.event(i, event)
	}
	return s.openDocument(i)
}

func (s *scanner) event(start int, event *format.Event) error {
	whole, end := s.read(start, s.fields, event.Slots, s.Whole, s.arena)
	if s.reach(end)-start > s.MaxEventSize {
		return s.tooLarge(start)
	}
	if end == failed {
		return s.brokenEvent(start)
	}
	if s.text[start] != '{' && len(s.levels) == 0 && !s.standsAlone(end) {
		return s.broken()
	}
	s.latest = item{previousEnd: s.pos, start: start, end: end}
	s.advance(end)
	event.Source = s.text[start:end]
	event.Value = whole
	s.arena.Outline = &s.parser.outline
	event.InBatch = len(s.levels) == 1 && s.levels[0].batch
	if s.Each != nil {
		s.fillScopes(event)
	}
	return nil
}

// read is Parser.pick, with a second try at lenient text. On failure the fault is in s.parser.
func (s *scanner) read(i int, want *wanted, slots []value.Value, whole bool, arena *value.Arena) (value.Value, int) {
	v, end := s.parser.pick(i, want, slots, whole)
	if c := s.at(i); end != failed && !isOpener(c) && c != '"' {
		end = s.endOfWord(end)
	}
	if end != failed || !s.mayRepair(i) {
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

// endOfWord returns end if a number or a word is over there, which only what follows can show.
func (s *scanner) endOfWord(end int) int {
	next := s.at(end)
	goesOn := next > ' ' && strings.IndexByte(`,]}{["`, next) < 0
	if goesOn || next == recordSeparator || s.needsMore(end) { // a sequence ends a whole word with white space
		return s.parser.fail(end, "the end of the value")
	}
	return end
}

// mayRepair reports whether the value at i, on which the parser has failed, gets a second try.
func (s *scanner) mayRepair(i int) bool {
	if !s.lenient || s.cutOff() {
		return false
	}
	return i > s.stepFrom || len(s.levels) > 0 || isOpener(s.at(i)) // a bare word is no document
}

// space skips white space, and comments if they are allowed.
func (s *scanner) space(i int) int {
	if s.lenient {
		r := repairer{text: s.text}
		return r.space(i)
	}
	return s.parser.space(i)
}
