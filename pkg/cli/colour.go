package cli

import (
	"io"
	"os"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/text/colour"
)

// isColoured reports whether what is written to a stream gets colour, given the value of --color.
func isColoured(when string, stream io.Writer) bool {
	if when != "auto" {
		return when == "always"
	}
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(stream)
}

// paintingWriter adds colour to what is written, and changes nothing else.
type paintingWriter struct {
	w     io.Writer
	paint colour.Painter
}

func (p paintingWriter) Write(text []byte) (int, error) {
	_, err := p.w.Write(p.paint(text))
	return len(text), err
}

// colouredOutput returns w with the names in a program's output picked out. It
// relies on each write being whole events.
func colouredOutput(w io.Writer, program *engine.Program) io.Writer {
	options := program.OutputOptions().Options
	newPainter := outputFormatOf(program).NewPainter
	if newPainter == nil || options.Has("encoding") {
		return w
	}
	if paint := newPainter(options); paint != nil {
		return paintingWriter{w, paint}
	}
	return w
}

// colouredMessages returns w with errors, warnings and carets picked out.
func colouredMessages(w io.Writer) io.Writer {
	notes := colour.Group(`(?m)^(evmap: (?:warning|note):)`, colour.Note)
	errors := colour.Group(`(?m)(^evmap:|^ +\^$)`, colour.Error)
	return paintingWriter{w, func(text []byte) []byte { return errors(notes(text)) }}
}
