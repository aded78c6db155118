package json

import (
	"bytes"
	"errors"
	"strings"

	"github.com/tidwall/pretty"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

// program is an event's constant text, with a hole between each two literals.
type program struct {
	literals []string
	inString []bool // by hole: inside quotes, not a value of its own
}

type writer struct {
	programs []program
	envelope format.Envelope
	lead     string // before each event
	end      string // after each event
	newline  string
	omitNull bool
	indent   *pretty.Options
}

func newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	w := &writer{newline: options.Newline(), omitNull: options.Switch("omit-null", false)}
	array := options.Switch("array", false)
	w.end, w.envelope = w.newline, options.Envelope("", "")
	if array {
		w.lead, w.end = ","+w.newline, ""
		w.envelope = options.Envelope("["+w.newline, "]"+w.newline)
		w.envelope.Lead, w.envelope.LastEnd = len(w.lead), w.newline
	}
	indent, err := options.Indent()
	if err != nil {
		return nil, err
	}
	if indent != "" {
		w.indent = &pretty.Options{Indent: indent, Width: -1}
		if array {
			w.indent.Prefix = indent
		}
	}

	if layout.Shape != nil {
		p := program{literals: []string{""}}
		p.addShape(layout.Shape)
		w.programs = append(w.programs, p)
	}
	var faults mapping.Diagnostics
	for _, template := range layout.Templates {
		p, err := compileTemplate(template, options)
		faults.Add(template.Pos, err)
		w.programs = append(w.programs, p)
	}
	return w, faults.Err()
}

func (p *program) addText(text string) { p.literals[len(p.literals)-1] += text }

func (p *program) addShape(shape *format.Shape) {
	if !shape.Object {
		p.literals, p.inString = append(p.literals, ""), append(p.inString, false)
		return
	}
	p.addText("{")
	for i, field := range shape.Fields {
		if i > 0 {
			p.addText(",")
		}
		p.addText(`"` + string(value.AppendJSONEscaped(nil, field.Key)) + `":`)
		p.addShape(field)
	}
	p.addText("}")
}

// compileTemplate finds which holes stand inside strings, and checks that the
// template is JSON whatever fills them.
func compileTemplate(template format.Template, options format.Options) (program, error) {
	var p program
	var sample strings.Builder
	inString := false
	for n, literal := range template.Literals {
		if n > 0 {
			p.inString = append(p.inString, inString)
			if inString {
				sample.WriteString("z") // completes no escape
			} else {
				sample.WriteString("null")
			}
		}
		for i := 0; i < len(literal); i++ {
			switch literal[i] {
			case '"':
				inString = !inString
			case '\\':
				i++
			}
		}
		sample.WriteString(literal)
		if n == len(template.Literals)-1 {
			literal = strings.TrimSuffix(strings.TrimSuffix(literal, "\n"), "\r")
		}
		p.literals = append(p.literals, options.Lines(literal))
	}
	_, err := new(Parser).Parse(sample.String())
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		return p, template.Fault(sample.String(), syntax.Offset, "the template is not JSON: "+strings.TrimPrefix(syntax.Message, "invalid JSON: "))
	}
	return p, nil
}

func (w *writer) Open(out format.Target) format.Sink { return w.envelope.Open(out) }

func (w *writer) NewEncoder(arena *value.Arena) format.Encoder { return &encoder{w, arena} }

type encoder struct {
	*writer
	arena *value.Arena
}

func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	if e.lead != "" {
		dst = append(dst, e.lead...)
	}
	start := len(dst)
	p := &e.programs[record.Template]
	for i := range record.Holes {
		dst = append(dst, p.literals[i]...)
		switch hole := &record.Holes[i]; {
		case p.inString[i] && hole.Has(value.JSONSafe|value.Escaped), hole.Kind() == value.Number:
			dst = append(dst, hole.Raw()...)
		case p.inString[i]:
			dst = value.AppendJSONEscaped(dst, e.arena.Text(*hole))
		case hole.Has(value.JSONSafe):
			dst = append(append(append(dst, '"'), hole.Raw()...), '"')
		default:
			dst = e.arena.AppendJSON(dst, *hole)
		}
	}
	dst = append(dst, p.literals[len(record.Holes)]...)
	if e.omitNull && bytes.Contains(dst[start:], []byte("null")) {
		event := value.FromJSON(e.arena.Keep(append(e.arena.Buffer(), dst[start:]...)))
		dst = e.arena.AppendJSON(dst[:start], withoutNulls(e.arena, event))
	}
	if e.indent != nil {
		indented := bytes.TrimSuffix(pretty.PrettyOptions(dst[start:], e.indent), []byte("\n"))
		if e.newline != "\n" {
			indented = bytes.ReplaceAll(indented, []byte("\n"), []byte(e.newline))
		}
		dst = append(dst[:start], indented...)
	}
	return append(dst, e.end...), nil
}

// withoutNulls removes the null fields of every object in v. A null in a list
// stays, since it holds a place.
func withoutNulls(a *value.Arena, v value.Value) value.Value {
	if v.Kind() != value.List && v.Kind() != value.Object {
		return v
	}
	mark := a.Mark()
	for _, m := range a.Members(v) {
		if v.Kind() == value.List || !m.Value.IsNull() {
			a.Push(m.Key, withoutNulls(a, m.Value))
		}
	}
	if v.Kind() == value.List {
		return a.List(mark)
	}
	return a.Object(mark)
}
