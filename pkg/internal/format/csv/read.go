package csv

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

type headerRule uint8

const (
	alwaysHeader headerRule = iota
	noHeader
	headerIfNamed
)

type reader struct {
	format.Demand
	delimiter    string // "" to find it in the header
	decimalComma bool
	header       headerRule
	columns      []string
	skip         int
	null         string
	hasNull      bool
	ragged       bool
	ignoreExtra  bool
	trim         bool
	infer        value.Flags
	guarded      bool
}

func newReader(demand format.Demand, options format.Options, delimiter string) (format.Reader, error) {
	r := &reader{
		Demand:       demand,
		decimalComma: options.Text("decimal", "") == ",",
		columns:      options.Names("columns"),
		skip:         options.Count("skip", 0),
		null:         options.Text("null", ""),
		hasNull:      options.Has("null"),
		ragged:       options.Switch("ragged", false),
		ignoreExtra:  options.Choice("extra", "reject") == "ignore",
		trim:         options.Switch("trim", false),
		infer:        options.Infer(),
		guarded:      options.Choice("formulas", "guard") == "guard",
	}
	if !options.Switch("header", true) {
		r.header = noHeader
	} else if len(r.columns) > 0 && !options.Has("header") {
		r.header = headerIfNamed
	}
	var err error
	r.delimiter, err = delimiterOption(options, delimiter)
	return r, err
}

// Cut ends the text at the last line end that has an even number of quotes before it.
func (r *reader) Cut(text string, _ format.State) int {
	const furthest = 32 << 10 // any further, and a stray quote is the likelier cause
	last := format.AfterLastLine(text)
	quotes := strings.Count(text[:last], `"`)
	for end := last; end > 0 && last-end < furthest; {
		if quotes%2 == 0 {
			return end
		}
		start := format.AfterLastLine(strings.TrimRight(text[:end], "\r\n"))
		quotes -= strings.Count(text[start:end], `"`)
		end = start
	}
	return last
}

func (r *reader) NewScanner(arena *value.Arena) format.Scanner {
	return &scanner{reader: r, arena: arena}
}

type scanner struct {
	*reader
	arena    *value.Arena
	splitter splitter
	marked   bool // the splitter has this block
	state    *header
	note     *format.Problem // to give before the first row

	text string
	last bool
	pos  int
}

func (s *scanner) Reset(text string, state format.State, last bool) {
	s.text, s.last, s.pos, s.marked, s.note = text, last, 0, false, nil
	if s.state, _ = state.(*header); s.state != nil {
		s.use(s.state.dialect)
	}
}

// use sets the splitter to a dialect.
func (s *scanner) use(d dialect) {
	if !s.marked || d.delimiter != s.splitter.delimiter {
		s.splitter.reset(s.text, s.last, d)
	}
	s.splitter.dialect, s.marked = d, true
}

func (s *scanner) Rest() (int, format.State) {
	if s.state == nil {
		return s.pos, nil
	}
	return s.pos, s.state
}

func (s *scanner) Next(event *format.Event) error {
	if s.state == nil {
		if err := s.begin(); err != nil {
			return err
		}
	}
	for s.pos < len(s.text) {
		if c := s.text[s.pos]; c == '\n' || c == '\r' || s.state.skipping {
			s.skipLine()
			continue
		}
		start := s.pos
		end, result := s.splitter.row(start)
		if result != complete || end-start > s.MaxEventSize {
			return s.badRow(start, end, result)
		}
		s.pos = min(end+1, len(s.text))
		if !s.splitter.isBlankRow() {
			return s.fill(event, start, end)
		}
	}
	return format.ErrEndOfBlock
}

// begin finds the header, and returns nil if rows follow it at once.
func (s *scanner) begin() error {
	h, rows, err := s.findHeader()
	if h == nil {
		switch longest := max(s.MaxEventSize, format.MaxHeld); {
		case err == nil:
			s.pos = rows
			return format.ErrEndOfBlock
		case errors.Is(err, format.ErrEndOfBlock) && len(s.text) > longest:
			return lasting(format.Fail(0, "no CSV header ends within %s; is a quote left open? If not, raise --max-event-size", message.Size(longest)))
		}
		return err
	}
	s.state, s.pos = h, rows
	if s.use(h.dialect); s.note != nil {
		return s.note
	}
	return nil
}

// skipLine passes the rest of the line, and its end.
func (s *scanner) skipLine() {
	if !s.state.skipping {
		s.pos++
		return
	}
	length := strings.IndexAny(s.text[s.pos:], "\r\n")
	if length < 0 {
		s.pos = len(s.text)
		return
	}
	s.pos += length
	s.setSkipping(false)
}

func (s *scanner) setSkipping(skipping bool) {
	changed := *s.state
	changed.skipping = skipping
	s.state = &changed
}

func (s *scanner) badRow(start, end int, result outcome) error {
	switch {
	case end-start > s.MaxEventSize:
		if strings.ContainsAny(s.text[start:start+s.MaxEventSize], "\r\n") {
			return format.Fail(start, "a quote is not closed within %s; if the cell is that long, raise --max-event-size", message.Size(s.MaxEventSize))
		}
		s.pos = start + s.MaxEventSize
		s.setSkipping(true)
		return format.TooLarge(s.text, start, s.MaxEventSize)
	case result == junk:
		s.pos = end
		return format.Reject(s.text, start, end, "text follows a closing quote; a quote inside quotes must be doubled")
	case result == openQuote && s.last:
		return format.Fail(start, "a quote is not closed")
	}
	return format.ErrEndOfBlock
}

// fill makes an event of the cells that the splitter has.
func (s *scanner) fill(event *format.Event, start, end int) error {
	h, cells := s.state, s.splitter.cells
	width := len(h.names)
	if h.unnamed && (len(cells) < width || len(cells) == width && cells[width-1].start == cells[width-1].end) {
		width--
		cells = cells[:min(len(cells), width)]
	}
	if len(cells) > width && !s.ignoreExtra || len(cells) < width && !s.ragged {
		hint := "; if a title was taken for the header, pass over it with -I skip=N"
		if len(cells) < width {
			hint = "; -I ragged=true pads short rows"
		}
		return format.Reject(s.text, start, end, "the row has %s, not %d%s", message.Counted(len(cells), "cell"), width, hint)
	}
	event.Source = s.text[start:end]
	for _, p := range h.picks[s.pickPlain(event.Slots, cells):] {
		v := value.NewNull()
		if p.column < len(cells) {
			v = s.cellValue(cells[p.column])
		}
		event.Slots[p.slot] = v
	}
	if s.Whole {
		mark := s.arena.Mark()
		for i := range width {
			v := value.NewNull()
			if i < len(cells) {
				v = s.cellValue(cells[i])
			}
			s.arena.Push(h.names[i].Key, v)
		}
		event.Value = s.arena.Object(mark).With(value.Flat)
	}
	return nil
}

// pickPlain fills slots without a call as long as their cells are just text, and returns how many it filled.
func (s *scanner) pickPlain(slots []value.Value, cells []cell) int {
	if s.hasNull || s.infer != 0 {
		return 0
	}
	for n, p := range s.state.picks {
		if uint(p.column) >= uint(len(cells)) {
			return n
		}
		c := &cells[p.column]
		text := s.text[c.start:c.end]
		if c.quoting == doubled || text != "" && text[0] == '\'' {
			return n
		}
		slots[p.slot] = value.New(value.String, text, c.flags)
	}
	return len(s.state.picks)
}

func (s *scanner) cellValue(c cell) value.Value {
	text := s.unquoted(c)
	switch {
	case c.quoting != plain:
	case s.hasNull && text == s.null:
		return value.NewNull()
	case s.infer != 0:
		return value.Infer(text, s.infer)
	}
	return value.New(value.String, text, c.flags)
}

// unquoted returns a cell's text without quotes or the guard of a formula.
func (s *scanner) unquoted(c cell) string {
	text := s.splitter.cellText(c, s.arena)
	if s.guarded {
		return unguard(text)
	}
	return text
}
