package kv

import (
	"errors"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

type writer struct {
	shape     *format.Shape
	keys      []bytescan.Literal // by hole, each with its sign, if the mapping fixes them
	assign    byte
	delimiter bytescan.Literal
	newline   string
	typed     bool
	omitNull  bool
	quoted    [256]bool // the bytes that a bare value cannot have
	envelope  format.Envelope
}

func newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	options = options.WithDefaults(declareWriteOptions())
	delimiter := options.Lines(options.Character("delimiter"))
	w := &writer{
		shape:     layout.Shape,
		typed:     options.Choice("style") == "typed",
		omitNull:  options.Switch("omit-null"),
		assign:    options.Text("assign")[0],
		delimiter: bytescan.NewLiteral(delimiter),
		newline:   options.Newline(),
		envelope:  options.Envelope("", ""),
	}
	if w.typed && !options.Has("assign") {
		w.assign = ':'
	}
	mark := delimiter
	if trimmed := strings.TrimRight(mark, " \r\n"); trimmed != "" {
		mark = trimmed
	}
	if err := checkDelimiter(mark, options); err != nil {
		return nil, err
	}
	for c := range byte(' ') {
		w.quoted[c] = true
	}
	for _, c := range []byte{'"', '\\', '=', 0x7f, mark[0]} {
		w.quoted[c] = true
	}
	// A blank and a sign could pass for a second pair, and make a reader take the wrong delimiter.
	w.quoted[w.assign] = true

	if w.shape.Object {
		names, err := w.shape.Columns()
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			w.keys = append(w.keys, bytescan.NewLiteral(string(w.appendKey(nil, name))))
		}
	}
	return w, nil
}

func (w *writer) Open(out format.Target) format.Sink { return w.envelope.Open(out) }

func (w *writer) NewEncoder(arena *value.Arena) format.Encoder {
	return &encoder{writer: w, arena: arena}
}

type encoder struct {
	*writer
	arena *value.Arena
	pairs []value.Member
	lone  bool // the event has one pair, so no delimiter shows that a blank is none
}

func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	if !e.fitsKeys(record.Holes) {
		return e.appendFlattened(dst, record.Holes)
	}
	e.lone = len(record.Holes) == 1
	for i, hole := range record.Holes {
		if i > 0 {
			dst = e.delimiter.AppendTo(dst)
		}
		dst = e.keys[i].AppendTo(dst)
		dst = e.appendValue(dst, hole)
	}
	return append(dst, e.newline...), nil
}

// fitsKeys reports whether each hole makes exactly one pair, with the key that the mapping fixes.
func (w *writer) fitsKeys(holes []value.Value) bool {
	for i := range holes {
		if hole := &holes[i]; hole.Kind() == value.Object || w.omitNull && hole.IsNull() {
			return false
		}
	}
	return len(w.keys) > 0
}

// appendFlattened appends an event whose keys depend on its values.
func (e *encoder) appendFlattened(dst []byte, holes []value.Value) ([]byte, error) {
	event, _ := e.shape.Assemble(e.arena, holes)
	var err error
	e.pairs, err = format.Flatten(e.arena, e.pairs[:0], event)
	if err != nil {
		return dst, err
	}
	if e.omitNull {
		e.pairs = slices.DeleteFunc(e.pairs, func(pair value.Member) bool { return pair.Value.IsNull() })
	}
	if len(e.pairs) == 0 {
		return dst, errors.New("an event without fields cannot be written as key-value pairs")
	}
	e.lone = len(e.pairs) == 1
	for i := range e.pairs {
		pair := &e.pairs[i]
		if i > 0 {
			dst = e.delimiter.AppendTo(dst)
		}
		dst = e.appendKey(dst, pair.Key)
		dst = e.appendValue(dst, pair.Value)
	}
	return append(dst, e.newline...), nil
}

func (w *writer) appendKey(dst []byte, key string) []byte {
	isName := key != "" && nameEnd(key, 0) == len(key) && !strings.HasPrefix(key, "\ufeff")
	beginsTime := isName && w.assign == ':' && isDigit(key[0])
	if isName && !beginsTime {
		dst = append(dst, key...)
	} else {
		dst = appendQuoted(dst, key)
	}
	return append(dst, w.assign)
}

func (e *encoder) appendValue(dst []byte, v value.Value) []byte {
	switch {
	case v.IsNull():
		return append(dst, "null"...)
	case v.Kind() >= value.String && e.typed:
		return appendSingleQuoted(dst, e.arena.Text(v))
	case v.Kind() >= value.String:
		text := e.arena.Text(v)
		if e.needsQuotes(text) || e.lone && strings.Contains(text, " ") {
			return appendQuoted(dst, text)
		}
		return e.arena.Input.Append(dst, text)
	}
	dst = e.arena.Input.Append(dst, v.Raw())
	switch {
	case e.typed && v.Has(value.Float):
		return append(dst, 'f')
	case e.typed && v.Has(value.Long):
		return append(dst, 'L')
	}
	return dst
}

func (w *writer) needsQuotes(text string) bool {
	if text == "" || text == "null" {
		return true
	}
	first, last := text[0], text[len(text)-1]
	endsLikeDelimiter := last == ' ' || last == ',' || last == ';' || last == '|' || last == '&'
	continuesLink := first == '/' && w.assign == ':' && strings.HasPrefix(text, "//")
	if first == '\'' || first == ' ' || endsLikeDelimiter || continuesLink {
		return true
	}
	for i := range len(text) {
		if w.quoted[text[i]] {
			return true
		}
	}
	return false
}

func appendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	dst = value.AppendJSONEscaped(dst, text)
	return append(dst, '"')
}

func appendSingleQuoted(dst []byte, text string) []byte {
	dst = append(dst, '\'')
	for {
		i := strings.IndexAny(text, `'"`)
		if i < 0 {
			dst = value.AppendJSONEscaped(dst, text)
			return append(dst, '\'')
		}
		dst = value.AppendJSONEscaped(dst, text[:i])
		if text[i] == '\'' {
			dst = append(dst, '\\')
		}
		dst = append(dst, text[i])
		text = text[i+1:]
	}
}
