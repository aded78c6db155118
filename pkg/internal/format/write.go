package format

import (
	"io"
	"strings"
)

// Writer writes one format with one layout. It is shared by all workers.
type Writer interface {
	Encoders
	// Open begins an output.
	Open(Target) Sink
}

// FileWriter is a Writer that encodes records in another way for a [Target] that is a whole file.
type FileWriter interface {
	// ForFile returns the writer for such a target, and always the same one.
	ForFile() Writer
}

// ForFile returns the writer to use in place of w for a whole file.
func ForFile(w Writer) Writer {
	if special, ok := w.(FileWriter); ok {
		return special.ForFile()
	}
	return w
}

// Target is where a sink's bytes go.
type Target struct {
	io.Writer
	// WholeFile says that the output is all of one file. It is false for
	// standard output, a pipe, and a file that is added to.
	WholeFile bool
	// Continues says that the output is added to a file which has some already.
	Continues bool
	// Note tells the user something. A run never leaves it nil.
	Note func(string)
	// Jobs is how many goroutines the sink may keep busy. With 0 or 1 it starts none.
	Jobs int
}

// SchemaOption is the write option that gives the schema of an output. The writer always gets its text.
const SchemaOption = "schema"

// NamesFile reports whether the value of an option is the name of a file.
func NamesFile(key, text string) bool {
	text = strings.TrimSpace(text)
	if text == "" {
		return false
	}
	isJSON := strings.ContainsAny(text[:1], `{["`)
	return key == ValidateOption || key == SchemaOption && !isJSON
}

// Encoder turns records into the bytes that its writer's Sink takes.
type Encoder interface {
	// Append adds a record to a block of output; an empty dst is a new block. What
	// it adds is valid UTF-8, unless the format is binary. An error rejects the
	// event, and what was added is dropped.
	Append(dst []byte, record *Record) ([]byte, error)
}

// Leeway is a set of the ways in which an encoder writes the same bytes for values that are quicker to make.
type Leeway uint8

// The ways.
const (
	// CopiesJSON takes a list or object that is JSON text for one that has been built.
	CopiesJSON Leeway = 1 << iota
	// CastsNumbers takes any number in a hole of ints or doubles, and rejects one that the cast would.
	CastsNumbers
)

// LeewayOf returns what all of the encoders allow. One that allows anything has the method Leeway.
func LeewayOf(encoders []Encoder) Leeway {
	common := ^Leeway(0)
	for _, e := range encoders {
		lenient, ok := e.(interface{ Leeway() Leeway })
		if !ok {
			return 0
		}
		common &= lenient.Leeway()
	}
	return common
}

// AsideEncoder is an Encoder that keeps the text between events. See [ErrAside].
type AsideEncoder interface {
	// AppendAside adds such text to a block of output.
	AppendAside(dst []byte, text string) []byte
}

// AsideRole is what an aside says of those that follow it, for dividing them among several outputs.
type AsideRole uint8

// The roles.
const (
	// Continues is an aside that belongs with what is before it.
	Continues AsideRole = iota
	// BeginsDocument is followed by what all events of a document have before them.
	BeginsDocument
	// BeginsEvent is followed by one of a document's several events.
	BeginsEvent
	// EndsEvents is the first of what all events of a document have after them.
	EndsEvents
)

// Sink takes blocks of encoded records in order. What it writes must not depend
// on how the records are divided into blocks, and two blocks joined are a block.
type Sink interface {
	// Write takes one or more whole records or asides, and must not keep the slice.
	Write(block []byte) error
	// Close ends the output. complete is false if the run failed, so that a sink
	// with a transaction does not commit it.
	Close(complete bool) error
	// HoldsBack says why nothing is written before Close, and what to do about
	// it. It returns "" if records are written as they come.
	HoldsBack() string
}
