// Package format holds the contracts between the engine and the formats in the
// folders below it. A format knows paths, slots and values, and nothing of
// expressions, files or other formats.
package format

import (
	"io"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/colour"
)

// MaxDepth is how deeply an input may nest.
const MaxDepth = 1000

// Format is one row of the table of formats. It declares all that the rest of
// evmap may know of the format. A function that is nil is an ability that it lacks.
type Format struct {
	Name       string
	Extensions []string // those that tell the format, with the dot
	Extension  string   // the one that output files get
	// Binary says that the format is no text, and so has no character encoding and no place on a terminal.
	Binary bool

	ReadOptions []Option // besides the CommonReadOptions
	// ImpliedBy names the read options that mean this format, unless the format setting names another.
	ImpliedBy []string
	// Detect says how sure it is that an input is in this format.
	Detect func(Head) Evidence
	// Advise says what would have an input read in this format, if none has evidence and it may be in this one.
	Advise func(Head) string
	// Log says that the format is one of log lines, and is offered for such a line that no format takes.
	Log bool
	// NewReader is for a format of text, and OpenBatches for a typed one. A format has at most one of the two.
	NewReader   func(Demand, Options) (Reader, error)
	OpenBatches func(file *io.SectionReader, demand Demand, options Options) (Batches, error)
	// Streams reports whether the reader can find the events that a pattern locates.
	Streams func(each path.Pattern) bool
	// Nesting returns what is still open at the end of text that was cut off.
	Nesting func(text string) Nesting
	// OnlyText says that the format has no way to say that a value is a number or a bool.
	OnlyText bool
	// HasHeaderRow says that events are rows of flat columns, which the first row names unless header is false.
	HasHeaderRow bool
	// HasElements says that events are elements with attributes and text, in which a list is a name that repeats.
	HasElements bool

	WriteOptions []Option // besides the CommonWriteOptions
	NewWriter    func(Layout, Options) (Writer, error)
	// Extras returns what the writer needs of each event under some options, as an [Asker] does. It is asked
	// whatever the output is, so that a fault in such an option is found without a destination too.
	Extras func(Options) []Extra
	// Typed says that the writer wants the types of the input's columns in its Layout.
	Typed bool
	// TakesTemplates says that the writer takes a Layout of templates.
	TakesTemplates bool
	// ClaimsTemplate reports whether a template that names no format is meant to have this one, even if it is faulty.
	ClaimsTemplate func(Template) bool
	// ReadTemplate returns the first of the values that a template has written, and the text of the others.
	// They are the events of the next mapping of a chain, or of another format.
	ReadTemplate func(text string) (first value.Value, rest string)
	// FillAround returns the text of before or after, with each value escaped for where it stands.
	FillAround func(*value.Arena, Template, []value.Value) (string, error)
	// KeepsAsides says that the encoder is an [AsideEncoder].
	KeepsAsides bool
	// AsideRole tells which events an aside belongs with.
	AsideRole func(text string) AsideRole
	// Appending says how output is added to a file that has some already.
	Appending func(Layout, Options) Appending
	// NewPainter returns what colours one output, of which it is given whole events. It may return nil.
	NewPainter func(Options) colour.Painter
}

// CanRead reports whether the format can be that of an input.
func (f Format) CanRead() bool { return f.NewReader != nil || f.OpenBatches != nil }

// CanWrite reports whether the format can be that of an output.
func (f Format) CanWrite() bool { return f.NewWriter != nil }
