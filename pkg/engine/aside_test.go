package engine_test

import (
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// remarked is a format in which each digit is an event, and each letter stands between events.
func remarked() format.Format {
	return format.Format{
		Name:        "remarked",
		KeepsAsides: true,
		NewReader: func(demand format.Demand, _ format.Options) (format.Reader, error) {
			return &remarkScanner{asides: demand.Asides}, nil
		},
		NewWriter: func(format.Layout, format.Options) (format.Writer, error) { return new(remarkWriter), nil },
	}
}

type remarkScanner struct {
	asides bool
	text   string
	pos    int
}

func (s *remarkScanner) NewScanner(*value.Arena) format.Scanner    { return new(*s) }
func (s *remarkScanner) Cut(text string, _ format.State) int       { return len(text) - 1 }
func (s *remarkScanner) Reset(text string, _ format.State, _ bool) { s.text, s.pos = text, 0 }
func (s *remarkScanner) Rest() (int, format.State)                 { return s.pos, nil }

func (s *remarkScanner) Next(event *format.Event) error {
	for s.pos < len(s.text) {
		event.Source = s.text[s.pos : s.pos+1]
		s.pos++
		if value.IsNumber(event.Source) {
			event.Value = value.NewNumber(event.Source)
			return nil
		}
		if s.asides {
			return format.ErrAside
		}
	}
	return format.ErrEndOfBlock
}

type remarkWriter struct{ envelope format.Envelope }

func (w *remarkWriter) Open(target format.Target) format.Sink      { return w.envelope.Open(target) }
func (w *remarkWriter) NewEncoder(*value.Arena) format.Encoder     { return w }
func (w *remarkWriter) AppendAside(dst []byte, text string) []byte { return append(dst, text...) }

func (w *remarkWriter) Append(dst []byte, record *format.Record) ([]byte, error) {
	return append(dst, record.Holes[0].Raw()...), nil
}

func TestAsidesStayWhereEventsArePassedOn(t *testing.T) {
	const input = "a1bc23d4e"
	cases := []struct{ mapping, format, want string }{
		{"{}", "remarked", input},
		{"where: $index != 1", "remarked", "a1bc3d4e"},
		{"where: $ != 1\n---\nwhere: $index != 1", "remarked", "abc2d4e"},
		{"map: '{{ $ }}'", "remarked", "1234"},
		{"each: '[$]'", "remarked", "1234"},
		{"{}", "json", "1234"},
	}
	for _, c := range cases {
		for _, blockSize := range []int{0, 3} {
			options := engine.Options{DefaultFormat: c.format, Jobs: 3, BlockSize: blockSize}
			program, err := engine.CompileWith(parse(t, strings.Split(c.mapping, chainMark)...), options, remarked())
			if err != nil {
				t.Fatal(err)
			}
			source := text(input)
			source.Format = "remarked"
			o := run(t, program, source)
			if strings.ReplaceAll(o.Output, "\n", "") != c.want || o.Stats.Events() != 4 {
				t.Errorf("%q to %s in blocks of %d: got %+v, want %s", c.mapping, c.format, blockSize, o, c.want)
			}
		}
	}
}
