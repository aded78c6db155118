package text

import (
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

const needsTemplate = "text output needs a template, or an event that is a string"

type writer struct {
	templates [][]string // the literals of each
	lone      bool       // there is no template, and the event is the text
	envelope  format.Envelope
}

func newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	w := &writer{envelope: options.Envelope("", ""), lone: layout.Shape != nil}
	templates := layout.Templates
	if w.lone {
		if layout.Shape.Object {
			return nil, mapping.Errorf(layout.Shape.Pos, needsTemplate)
		}
		templates = []format.Template{{Literals: []string{"", ""}}}
	}
	lead := ""
	if options.Has("separator") {
		lead = options.Text("separator") + options.Newline()
	}
	w.envelope.Lead = len(lead)
	for _, template := range templates {
		var literals []string
		for _, literal := range template.Literals {
			literals = append(literals, options.Lines(literal))
		}
		if last := &literals[len(literals)-1]; !strings.HasSuffix(*last, "\n") {
			*last += options.Newline()
		}
		literals[0] = lead + literals[0]
		w.templates = append(w.templates, literals)
	}
	return w, nil
}

func (w *writer) Open(out format.Target) format.Sink { return w.envelope.Open(out) }

func (w *writer) NewEncoder(arena *value.Arena) format.Encoder { return &encoder{w, arena} }

type encoder struct {
	*writer
	arena *value.Arena
}

func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	if e.lone && record.Holes[0].Kind() > value.String {
		return dst, fmt.Errorf(needsTemplate+", not %s", e.arena.Describe(record.Holes[0]))
	}
	literals := e.templates[record.Template]
	for i, hole := range record.Holes {
		dst = append(dst, literals[i]...)
		dst = e.arena.AppendText(dst, hole)
	}
	return append(dst, literals[len(record.Holes)]...), nil
}
