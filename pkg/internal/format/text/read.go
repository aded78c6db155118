package text

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/internal/text/regex"
)

type reader struct {
	format.Demand
	separated bool
	infer     value.Flags
	pattern   *regex.Regexp
	groups    []group
}

// group is a named group of the pattern.
type group struct {
	name    string
	index   int
	slot    int
	repeats bool // an earlier group has the same name
}

func newReader(demand format.Demand, options format.Options) (format.Reader, error) {
	r := &reader{Demand: demand, separated: options.Has("separator"), infer: options.Infer()}
	if !options.Has("pattern") {
		return r, nil
	}
	var err error
	r.pattern, err = regex.Compile(options.Text("pattern"))
	if err != nil {
		return nil, options.Errorf("pattern", "pattern: %v", err)
	}
	for index, name := range r.pattern.SubexpNames() {
		if name == "" {
			continue
		}
		g := group{name: name, index: index, slot: path.NoSlot, repeats: r.pattern.SubexpIndex(name) < index}
		if node := demand.Fields.Root.Child(name); node != nil {
			g.slot = node.Slot
		}
		r.groups = append(r.groups, g)
	}
	return r, nil
}

func (r *reader) Cut(text string, _ format.State) int { return format.AfterLastLine(text) }

func (r *reader) NewScanner(arena *value.Arena) format.Scanner {
	return &scanner{reader: r, arena: arena, lines: format.Lines{Limit: r.MaxEventSize, Whole: r.separated}}
}

type scanner struct {
	*reader
	arena  *value.Arena
	lines  format.Lines
	text   string
	bounds []int
}

// skipping is the only state besides nil: within a line that was too long.
type skipping struct{}

func (skipping) Equal(other format.State) bool { return other == skipping{} }

func (s *scanner) Reset(text string, state format.State, last bool) {
	s.text = text
	s.lines.Reset(text, state != nil, last)
}

func (s *scanner) Rest() (int, format.State) {
	if s.lines.Skipping {
		return s.lines.Pos, skipping{}
	}
	return s.lines.Pos, nil
}

func (s *scanner) Next(event *format.Event) error {
	start, end, err := s.lines.Next()
	if err != nil {
		return err
	}
	line := s.text[start:end]
	event.Source = line
	if s.separated && strings.IndexByte(line, '\r') >= 0 {
		line = strings.ReplaceAll(line, "\r\n", "\n")
		line = strings.ReplaceAll(line, "\r", "\n")
	}
	if s.pattern == nil {
		event.Value = value.NewString(line)
		return nil
	}
	var matched bool
	s.bounds, matched, err = s.pattern.Find(s.bounds, line)
	if err != nil {
		return format.Reject(s.text, start, end, "%v", err)
	}
	if !matched {
		return format.Reject(s.text, start, end, "%s does not match the pattern", message.Quote(line))
	}
	s.fill(event, line)
	return nil
}

// fill makes an event of the groups that the pattern has found in line.
func (s *scanner) fill(event *format.Event, line string) {
	mark := s.arena.Mark()
	for i := range s.groups {
		g := &s.groups[i]
		field := value.NewNull()
		if from, to := s.bounds[2*g.index], s.bounds[2*g.index+1]; from >= 0 {
			field = value.Infer(line[from:to], s.infer)
		}
		if g.slot != path.NoSlot && (!field.IsNull() || event.Slots[g.slot].IsNull()) {
			event.Slots[g.slot] = field
		}
		if s.Whole && g.repeats {
			s.merge(mark, g.name, field)
		} else if s.Whole {
			s.arena.Push(g.name, field)
		}
	}
	if s.Whole && len(s.groups) > 0 {
		event.Value = s.arena.Object(mark)
	} else {
		event.Value = value.NewString(line)
	}
}

// merge gives the field of an earlier group this one's value, if this one took part.
func (s *scanner) merge(mark int, name string, field value.Value) {
	if field.IsNull() {
		return
	}
	fields := s.arena.Pending(mark)
	earlier := slices.IndexFunc(fields, func(m value.Member) bool { return m.Key == name })
	fields[earlier].Value = field
}
