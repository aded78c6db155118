// Package linewise has what the formats share whose events are lines, or runs of
// lines: how a block is split, how parts become fields, and how escapes are undone.
package linewise

import (
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/regex"
)

// Framing says where the events of an input begin and end.
type Framing struct {
	limit     int           // the length of the longest event
	separated bool          // each block is one event, as it is between separators
	counted   bool          // a line may be a frame that begins with its length
	start     *regex.Regexp // if set, matches the lines that begin an event
}

// StartOption returns the option of the formats whose events may have several lines.
func StartOption() format.Option {
	return format.Option{
		Name: "start",
		Help: "A regular expression. An event begins at each line that matches, and takes the lines up to the next.",
	}
}

// ByLine returns the framing in which each line is an event.
func ByLine(demand format.Demand, options format.Options) Framing {
	return Framing{limit: demand.MaxEventSize, separated: options.Has("separator")}
}

// ByStart is [ByLine] for a format that takes [StartOption].
func ByStart(demand format.Demand, options format.Options) (Framing, error) {
	f := ByLine(demand, options)
	if !options.Has("start") {
		return f, nil
	}
	if f.separated {
		return f, options.Errorf("start", "start and separator both say where an event begins; give one of them")
	}
	start, err := regex.CompileGrok(options.Text("start"))
	if err != nil {
		return f, options.Errorf("start", "start: %v", err)
	}
	f.start = start.Regexp
	return f, nil
}

// OrByCount returns f with the octet-counted frames of RFC 6587 beside lines, unless an option has set the framing.
func (f Framing) OrByCount() Framing {
	f.counted = !f.SpansLines()
	return f
}

// SpansLines reports whether an option lets events have several lines.
func (f Framing) SpansLines() bool { return f.separated || f.start != nil }

// isPlain reports whether each event is a line as it stands.
func (f Framing) isPlain() bool { return !f.counted && !f.SpansLines() }

// Cut is that of a [format.Reader].
func (f Framing) Cut(text string, _ format.State) int {
	switch {
	case f.start != nil:
		return 0 // only the line after an event ends it, so every block leaves one over
	case f.counted && beginsWithFrame(text):
		return afterLastFrame(text)
	}
	return format.AfterLastLine(text)
}
