package yaml

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// writer has no use for the library, which allocates for every node and quotes by the rules of one version only.
type writer struct {
	shape    *format.Shape
	envelope format.Envelope
	newline  string
}

func newWriter(layout format.Layout, options format.Options) (format.Writer, error) {
	return &writer{shape: layout.Shape, envelope: options.Envelope("", ""), newline: options.Newline()}, nil
}

func (w *writer) Open(out format.Target) format.Sink { return w.envelope.Open(out) }

func (w *writer) NewEncoder(arena *value.Arena) format.Encoder {
	return &encoder{writer: w, arena: arena}
}

type encoder struct {
	*writer
	arena *value.Arena
	out   []byte
	start int // of the event in out
}

// Append begins every document with its marker, so that outputs can be joined and added to.
func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	event, _ := e.shape.Assemble(e.arena, record.Holes)
	e.out = dst
	e.start = len(dst)
	e.write("---")
	if event.Kind() == value.List {
		e.write(" " + listTag) // or it would be read back as a batch
	}
	e.value(event, 0, onNextLine)
	e.write(e.newline)
	return e.out, nil
}

// placement is where the first member of a list or an object goes.
type placement uint8

const (
	onNextLine placement = iota
	onSameLine           // as after a dash
)

// value writes v after a key, a dash or a marker. Its members are indented by depth levels.
func (e *encoder) value(v value.Value, depth int, first placement) {
	members := e.arena.Members(v)
	if len(members) == 0 {
		e.write(" ")
		e.scalar(v, max(depth, 1))
		return
	}
	for i, member := range members {
		if i == 0 && first == onSameLine {
			e.write(" ")
		} else {
			e.beginLine(depth)
		}
		if v.Kind() == value.List {
			e.write("-")
			e.value(member.Value, depth+1, onSameLine)
		} else {
			e.key(member.Key, depth)
			e.value(member.Value, depth+1, onNextLine)
		}
	}
}

func (e *encoder) key(key string, depth int) {
	// YAML looks 1024 characters ahead for the colon of a key, and an escape is six times as long as its byte.
	const longest = 1000 / 6
	isLong := len(key) > longest
	if isLong {
		e.write("? ")
	}
	e.out = appendText(e.out, key)
	if isLong {
		e.beginLine(depth)
	}
	e.write(":")
}

// scalar writes a value that has no members. If it is text of several lines, they are indented by depth levels.
func (e *encoder) scalar(v value.Value, depth int) {
	switch v.Kind() {
	case value.Number:
		if !isNumberInOldYAML(v.Raw()) {
			e.write(floatTag + " ")
		}
		e.write(v.Raw())
	case value.String:
		e.text(v, depth)
	default:
		e.out = e.arena.AppendJSON(e.out, v)
	}
}

func (e *encoder) text(v value.Value, depth int) {
	text := e.arena.Text(v)
	switch {
	case v.Has(value.Binary):
		e.write(binaryTag + " ")
		e.out = appendText(e.out, text)
	case fitsBlock(text):
		e.block(text, depth)
	default:
		e.out = appendText(e.out, text)
	}
}

func (e *encoder) block(text string, depth int) {
	text, endsLine := strings.CutSuffix(text, "\n")
	e.write("|")
	if !endsLine {
		e.write("-")
	}
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" {
			e.write(e.newline)
		} else {
			e.beginLine(depth)
			e.write(line)
		}
	}
}

func (e *encoder) beginLine(depth int) {
	e.arena.CheckText(len(e.out) - e.start) // since indenting multiplies an event by its depth
	e.write(e.newline)
	for range depth {
		e.write("  ")
	}
}

func (e *encoder) write(text string) { e.out = append(e.out, text...) }
