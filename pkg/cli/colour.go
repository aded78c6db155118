package cli

import (
	"bytes"
	"io"
	"os"
	"regexp"

	"github.com/tidwall/pretty"

	"github.com/evmap/evmap/pkg/engine"
)

// The escape sequences of terminals.
const (
	plainStyle = "\x1b[0m"
	nameStyle  = "\x1b[1;34m"
	errorStyle = "\x1b[1;31m"
	noteStyle  = "\x1b[33m"
	eraseLine  = "\r\x1b[K"
)

func newColourFlag() choice { return choice{"auto", []string{"auto", "always", "never"}} }

// isColoured reports whether what is written to a stream gets colour, given the value of --color.
func isColoured(when string, stream io.Writer) bool {
	return when == "always" || when == "auto" && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(stream)
}

// painter adds colour to what is written, and changes nothing else.
type painter struct {
	w     io.Writer
	paint func([]byte) []byte
}

func (p painter) Write(text []byte) (int, error) {
	_, err := p.w.Write(p.paint(text))
	return len(text), err
}

// paintGroup returns a function that styles the first group of each match of a
// pattern. A match without it only keeps its text from being searched.
func paintGroup(pattern, style string) func([]byte) []byte {
	re := regexp.MustCompile(pattern)
	return func(text []byte) []byte {
		var out []byte
		done := 0
		for _, match := range re.FindAllSubmatchIndex(text, -1) {
			if start, end := match[2], match[3]; start >= 0 {
				out = append(append(append(append(out, text[done:start]...), style...), text[start:end]...), plainStyle...)
				done = end
			}
		}
		return append(out, text[done:]...)
	}
}

// colouredOutput returns w with the names in a program's output picked out. It
// relies on each write being whole events.
func colouredOutput(w io.Writer, program *engine.Program) io.Writer {
	options := program.OutputOptions()
	switch name := program.OutputFormat().Name; {
	case options.Has("encoding"):
	case name == "json":
		style := *pretty.TerminalStyle
		style.Append = func(dst []byte, c byte) []byte { return append(dst, c) } // its own rewrites control characters
		return painter{w, func(text []byte) []byte { return pretty.Color(text, &style) }}
	case name == "xml":
		return painter{w, paintGroup(`(</?[^\s!?/>]+/?>?|/?>)`, nameStyle)}
	case name == "kv":
		return painter{w, paintGroup(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|([^\s,;|&=:"]+)[=:][^\s,;|&"']*`, nameStyle)}
	case (name == "csv" || name == "tsv") && options.Switch("header", true):
		header := paintGroup(`^([^\r\n]+)`, nameStyle)
		return painter{w, func(text []byte) []byte {
			paint := header
			header = bytes.Clone
			return paint(text)
		}}
	}
	return w
}

// colouredMessages returns w with errors, warnings and carets picked out.
func colouredMessages(w io.Writer) io.Writer {
	notes, errors := paintGroup(`(?m)^(evmap: (?:warning|note):)`, noteStyle), paintGroup(`(?m)(^evmap:|^ +\^$)`, errorStyle)
	return painter{w, func(text []byte) []byte { return errors(notes(text)) }}
}
