package json

import (
	"bytes"

	"github.com/tidwall/pretty"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

type writer struct {
	programs [][]program // by template, one for each of its values
	only     *program    // if set, all that is written of each event, its end included
	envelope format.Envelope
	lead     string // before each event
	end      string // after each event
	newline  string
	omitNull bool
	indent   *pretty.Options
}

func newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	w := &writer{newline: options.Newline(), omitNull: options.Switch("omit-null")}
	array := options.Switch("array")
	w.end = w.newline
	w.envelope = options.Envelope("", "")
	if array {
		w.lead = "," + w.newline
		w.end = ""
		w.envelope = options.Envelope("["+w.newline, "]"+w.newline)
		w.envelope.Lead = len(w.lead)
		w.envelope.LastEnd = w.newline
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
		var p program
		p.addShape(layout.Shape)
		w.programs = append(w.programs, []program{p})
	}
	var faults mapping.Diagnostics
	for _, template := range layout.Templates {
		values, err := compileTemplate(template, options)
		faults.Add(template.Pos, err)
		w.programs = append(w.programs, values)
	}
	if len(w.programs) == 1 && len(w.programs[0]) == 1 && !array && !w.rewrites() {
		w.only = new(w.programs[0][0])
		w.only.addText(w.end)
	}
	return w, faults.Err()
}

func (w *writer) rewrites() bool { return w.omitNull || w.indent != nil }

func (w *writer) Open(out format.Target) format.Sink { return w.envelope.Open(out) }

func (w *writer) NewEncoder(arena *value.Arena) format.Encoder { return &encoder{w, arena} }

type encoder struct {
	*writer
	arena *value.Arena
}

func (*encoder) Leeway() format.Leeway { return format.CopiesJSON }

func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	if e.only != nil {
		return e.run(dst, e.only, record.Holes), nil
	}
	programs, values := e.programs[record.Template], record.Holes
	for i := range programs {
		p := &programs[i]
		dst = append(dst, e.lead...)
		start := len(dst)
		dst = e.run(dst, p, values)
		if e.rewrites() {
			dst = e.rewrite(dst, start)
		}
		dst = append(dst, e.end...)
		values = values[len(p.leads):]
	}
	return dst, nil
}

// run appends a program, with the first of values in its holes.
func (e *encoder) run(dst []byte, p *program, values []value.Value) []byte {
	for hole := 0; hole < len(p.leads); hole++ {
		var count int
		dst, count = e.arena.AppendUsual(dst, p.leads[hole:], values)
		hole += count
		if hole < len(p.leads) {
			dst = e.appendValue(p.leads[hole].AppendTo(dst), &values[hole], p.inString[hole])
		}
	}
	return p.last.AppendTo(dst)
}

func (e *encoder) appendValue(dst []byte, v *value.Value, inString bool) []byte {
	switch {
	case v.Kind() == value.Number, inString && v.Has(value.JSONSafe|value.Escaped):
		return e.arena.Input.Append(dst, v.Raw())
	case inString:
		return value.AppendJSONEscaped(dst, e.arena.Text(*v))
	}
	return e.arena.AppendJSON(dst, *v)
}

// rewrite takes the nulls out of the value at dst[start:] and indents it, as far as either is wanted.
func (e *encoder) rewrite(dst []byte, start int) []byte {
	if e.omitNull && bytes.Contains(dst[start:], []byte("null")) {
		written := append(e.arena.Buffer(), dst[start:]...)
		event := value.FromJSON(e.arena.Keep(written))
		dst = e.arena.AppendJSON(dst[:start], withoutNulls(e.arena, event))
	}
	if e.indent != nil {
		e.checkIndented(value.View(dst[start:]))
		indented := bytes.TrimSuffix(pretty.PrettyOptions(dst[start:], e.indent), []byte("\n"))
		if e.newline != "\n" {
			indented = bytes.ReplaceAll(indented, []byte("\n"), []byte(e.newline))
		}
		dst = append(dst[:start], indented...)
	}
	return dst
}

// checkIndented makes sure that JSON will not be too long once it is indented, which multiplies it by its depth.
func (e *encoder) checkIndented(text string) {
	const short = 4 << 10
	if len(text) < short {
		return
	}
	length, depth := len(text), 0
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case isOpener(c):
			depth++
		case c == ']' || c == '}':
			depth--
			length += 2 * depth * len(e.indent.Indent)
		case c == ',':
			length += depth * len(e.indent.Indent)
		}
	}
	e.arena.CheckText(length)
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

func appendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	dst = value.AppendJSONEscaped(dst, text)
	return append(dst, '"')
}
