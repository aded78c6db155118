package csv

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// headerRule says whether the first row names the columns.
type headerRule uint8

const (
	alwaysHeader headerRule = iota
	noHeader
	headerIfNamed // if it is mostly the names that the columns option gives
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

// scanner finds the header, and from then on reads a row at a time. While state
// is nil nothing is used up, so the header is always sought from the top of the
// input. After that, pos is at the start or end of a row unless state.skipping.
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
	s.text, s.last = text, last
	s.pos = 0
	s.marked = false
	s.note = nil
	s.state, _ = state.(*header)
	if s.state != nil {
		s.use(s.state.dialect)
	}
}

// use sets the splitter to a dialect.
func (s *scanner) use(d dialect) {
	if !s.marked || d.delimiter != s.splitter.delimiter {
		s.splitter.reset(s.text, s.last, d)
	}
	s.splitter.dialect = d
	s.marked = true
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
		if isLineEnd(s.text[s.pos]) || s.state.skipping {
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
	if longest := max(s.MaxEventSize, format.MaxHeld); errors.Is(err, format.ErrEndOfBlock) && len(s.text) > longest {
		const reason = "no CSV header ends within %s; is a quote left open? If not, raise --max-event-size"
		return lasting(format.Fail(0, reason, message.Size(longest)))
	}
	if err != nil {
		return err
	}
	s.pos = rows
	if h == nil {
		return format.ErrEndOfBlock
	}
	s.state = h
	s.use(h.dialect)
	if s.note != nil {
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
			const reason = "a quote is not closed within %s; if the cell is that long, raise --max-event-size"
			return format.Fail(start, reason, message.Size(s.MaxEventSize))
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
