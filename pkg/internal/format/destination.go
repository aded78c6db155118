package format

import (
	"context"
	"io"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Destination is where the events of one run go: a file, a stream or a table.
//
// A run calls Open, writes to the sink and closes it. It then calls Commit if
// all went well, and Discard if not. If Open fails, nothing more is called.
type Destination interface {
	// Check returns the reasons why the destination could never take this
	// output. It changes nothing, and connects to nothing.
	Check(Output) error
	// Open begins the output, and fails for whatever Check does. ctx is the
	// run's, and lasts until Commit or Discard has returned.
	Open(ctx context.Context, output Output) (Encoders, Sink, error)
	// Commit publishes all that was written.
	Commit() error
	// Discard undoes what can be undone. A destination that publishes events as
	// they come keeps them, and finishes what it has begun.
	Discard() error
}

// Encoders makes an encoder for each worker. It must be comparable, as a
// pointer is, since a worker keeps its encoder while it is given the same.
type Encoders interface {
	// NewEncoder returns an encoder for records whose values live in the arena.
	NewEncoder(*value.Arena) Encoder
}

// Output is what a program writes, as its destinations are told.
type Output struct {
	Layout  Layout
	Options Options

	// Format is the one that the program names, and Writer returns its writer,
	// character encoding included. A table has no use for either.
	Format Format
	Writer func() (Writer, error)
	// WriterFor is Writer for another layout.
	WriterFor func(Layout) (Writer, error)

	// The rest is only set for Open.

	// Columns returns the columns that all inputs agree on, or nil if one of them
	// is not typed. It may have to open the inputs, and can only be called during Open.
	Columns func() []Column
	// Note tells the user something. It can be called during any call that the run makes.
	Note func(string)
	// Abort ends the run with an error. It can be called from any goroutine.
	Abort func(error)
	// Jobs is the most workers that the run has.
	Jobs int
}

// TargetFor returns the target that is w, for the run whose context is ctx.
func (o Output) TargetFor(ctx context.Context, w io.Writer) Target {
	if o.Format.Binary {
		w = interruptibleWriter{w, ctx.Err}
	}
	return Target{Writer: w, Note: o.Note, Jobs: o.Jobs}
}

// interruptibleWriter fails once a run is interrupted. Most of a binary file may be written after the last event.
type interruptibleWriter struct {
	w           io.Writer
	interrupted func() error
}

func (w interruptibleWriter) Write(p []byte) (int, error) {
	if err := w.interrupted(); err != nil {
		return 0, err
	}
	return w.w.Write(p)
}

// TypedLayout returns the layout with the types of the input's columns. It can only be called during Open.
func (o Output) TypedLayout() Layout { return o.Layout.WithColumns(o.Columns()) }
