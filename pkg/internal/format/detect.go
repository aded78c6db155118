package format

import (
	"iter"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
)

// Head is the beginning of an input whose format is to be told.
type Head struct {
	// Raw is all that has been read, and Text the same from its first word on.
	Raw, Text string
	// Line is the first line of Text. Until its end has come, only a Signature counts.
	Line string
	// Ended says that no more will be looked at.
	Ended bool

	Options Options
	// Wanted are the paths that the mapping reads.
	Wanted *path.Set
}

// LineGoesOn reports whether more of the first line is still to come.
func (h Head) LineGoesOn() bool { return len(h.Line) == len(h.Text) && !h.Ended }

// WholeLines returns the lines of Text that are not empty, and whose ends have come.
func (h Head) WholeLines() iter.Seq[string] {
	text := h.Text
	if !h.Ended {
		text = text[:AfterLastLine(text)]
	}
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

// Evidence is how sure a format is of a Head. The format with the strongest
// reads the input, and a tie is refused.
type Evidence uint8

// The strengths of evidence, from the weakest.
const (
	NoEvidence Evidence = iota
	// NotYet asks for more of the input, unless another format has evidence.
	NotYet
	// Possible says that the input can be read so, as much other text can.
	Possible
	// Likely says that the first line has a syntax that is the format's own.
	Likely
	// Pending asks for more of the input, unless another format has stronger evidence.
	Pending
	// Stated says that the input or an option says so.
	Stated
	// Signature says that the first bytes leave no doubt, whatever follows.
	Signature
)

// If returns the evidence if a condition holds, and none otherwise.
func (e Evidence) If(condition bool) Evidence {
	if condition {
		return e
	}
	return NoEvidence
}
