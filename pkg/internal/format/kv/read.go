package kv

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
)

type reader struct {
	format.Demand
	rules   rules
	framing linewise.Framing
	keys    *path.Set // the wanted paths, each as one dotted key
	slots   [][]int   // by slot of keys: those of Demand.Fields
}

func newReader(demand format.Demand, options format.Options) (format.Reader, error) {
	rules, err := newRules(options)
	if err != nil {
		return nil, err
	}
	framing, err := linewise.ByStart(demand, options)
	if err != nil {
		return nil, err
	}
	rules.hasTraces = options.Has("start")
	r := &reader{Demand: demand, rules: rules, framing: framing, keys: path.NewSet()}
	for slot, node := range demand.Fields.Paths {
		key := r.keys.Add([]string{node.Dotted()}, 0)
		if key == len(r.slots) {
			r.slots = append(r.slots, nil)
		}
		r.slots[key] = append(r.slots[key], slot)
	}
	return r, nil
}

// Cut ends the text after the last line that does not go on in the next.
func (r *reader) Cut(text string, at format.State) int {
	end := r.framing.Cut(text, at)
	for end > 0 && endsInComma(text[:end]) {
		end = format.AfterLastLine(strings.TrimRight(text[:end], " \t\r\n"))
	}
	return end
}

func endsInComma(line string) bool { return strings.HasSuffix(strings.TrimRight(line, " \t\r\n"), ",") }

// state is where a block begins. Once a part of the spelling is known, it stays.
type state struct {
	spelling
	excess linewise.Excess
}

func (s state) Equal(other format.State) bool { return other == s }

func (r *reader) NewScanner(arena *value.Arena) format.Scanner {
	s := &scanner{
		reader: r,
		parser: parser{arena: arena, rules: r.rules},
		lines:  linewise.Splitter{Framing: r.framing},
	}
	if !r.Whole {
		s.parser.only = &r.keys.Root
	}
	return s
}

type scanner struct {
	*reader
	parser parser
	lines  linewise.Splitter
	habit  habit
	quick  bool // the habit can serve this block
	text   string
	last   bool
}

func (s *scanner) Reset(text string, from format.State, last bool) {
	at, ok := from.(state)
	if !ok {
		at.spelling = s.rules.given
	}
	s.text, s.last = text, last
	s.parser.spelling = at.spelling
	s.lines.Reset(text, at.excess, last)
	s.quick = s.suitsHabit(at.spelling)
	if s.quick {
		s.habit.reset(text, at.delimiter, s.parser.doubtsEveryValue())
	}
}

// suitsHabit reports whether only fields are wanted, of lines of key=value, under the options that the habit knows.
func (r *reader) suitsHabit(s spelling) bool {
	usualValues := r.rules.infer == 0 && !r.rules.noEscapes
	return s.assign == '=' && s.delimiter != 0 && !r.Whole && !r.framing.SpansLines() && usualValues
}

func (s *scanner) Rest() (int, format.State) {
	return s.lines.Pos, state{s.parser.spelling, s.lines.Excess}
}

func (s *scanner) Next(event *format.Event) error {
	start, end, err := s.lines.Next()
	if err != nil {
		return err
	}
	p := &s.parser
	if p.assign == 0 || p.delimiter == 0 {
		p.learn(s.text[start:end])
	}
	if p.delimiter == ',' && !s.rules.hasTraces && endsInComma(s.text[start:end]) {
		end, err = s.continued(start, end)
		if err != nil {
			return err
		}
	}
	event.Source = s.text[start:end]
	if s.quick && s.pickQuickly(start, end, event.Slots) {
		return nil
	}
	return s.parse(event, start, end)
}

// parse fills in the event at text[start:end] by the general parser.
func (s *scanner) parse(event *format.Event, start, end int) error {
	p := &s.parser
	mark := p.arena.Mark()
	text := event.Source
	if p.hasTraces {
		text = s.lines.Content(p.arena, text)
	}
	if err := linewise.Build(p.arena, func() error { return p.pairs(text) }); err != nil {
		return format.Reject(s.text, start, end, "%v", err)
	}
	linewise.MergeRepeats(p.arena, mark, p.merged)
	for _, pair := range p.arena.Pending(mark) {
		if key := s.keys.Root.Child(pair.Key); key != nil {
			for _, slot := range s.slots[key.Slot] {
				event.Slots[slot] = pair.Value
			}
		}
	}
	if s.Whole {
		event.Value = p.arena.Object(mark).With(value.Flat)
	} else {
		p.arena.Discard(mark)
	}
	return nil
}

// continued returns the end of an event whose first line ends in a comma. A
// line that begins with the event's own first key is the next event.
func (s *scanner) continued(start, end int) (int, error) {
	firstKey := func(line string) string {
		key, _, _ := strings.Cut(line, string(s.parser.assign))
		return strings.TrimSpace(key)
	}
	key := firstKey(s.text[start:end])
	for endsInComma(s.text[start:end]) {
		pos := s.lines.Pos
		from, to, err := s.lines.Next()
		cutOff := errors.Is(err, format.ErrEndOfBlock)
		switch {
		case cutOff && !s.last && s.lines.Pos-start <= s.MaxEventSize:
			s.lines.Pos = start
			return 0, err
		case err != nil || from-start > s.MaxEventSize || firstKey(s.text[from:to]) == key:
			s.lines.Pos = pos // the line is not a part of this event
			s.lines.Excess = linewise.Excess{}
			return end, nil
		case to-start > s.MaxEventSize:
			return 0, format.TooLarge(s.text, start, s.MaxEventSize)
		}
		end = to
	}
	return end, nil
}
