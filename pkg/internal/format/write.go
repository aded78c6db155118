package format

import (
	"io"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Layout is what all output events have in common. A writer compiles it to
// constant bytes and holes, and is given only the holes' values for each event.
// Either Shape or Templates is set.
type Layout struct {
	Shape     *Shape
	Templates []Template // more than one if the mapping chooses among them
}

// Template is literal output text with a hole between each two of its Literals.
type Template struct {
	Literals []string
	Pos      mapping.Pos
}

// Record is one output event.
type Record struct {
	Template int           // which of the Layout's templates
	Holes    []value.Value // settled, and in order
}

// Writer writes one format with one layout. It is shared by all workers.
type Writer interface {
	// NewEncoder returns an encoder for one worker.
	NewEncoder(*value.Arena) Encoder
	// Open begins an output.
	Open(io.Writer) Sink
}

// Encoder turns records into the bytes that its writer's Sink takes.
type Encoder interface {
	// Append adds a record to a block of output; an empty dst is a new block. What
	// it adds is valid UTF-8. An error rejects the event, and what was added is dropped.
	Append(dst []byte, record *Record) ([]byte, error)
}

// Sink takes blocks of encoded records in order. What it writes must not depend
// on how the records are divided into blocks.
type Sink interface {
	// Write takes one or more whole records, and must not keep the slice.
	Write(block []byte) error
	// Close ends the output. complete is false if the run failed, so that a sink
	// with a transaction does not commit it.
	Close(complete bool) error
	// HoldsBack says why nothing is written before Close, and what to do about
	// it. It returns "" if records are written as they come.
	HoldsBack() string
}

// Fault returns an error about an offset in sample, which is the template with
// its holes filled. It quotes the text that leads up to the place.
func (t Template) Fault(sample string, offset int, reason string) error {
	if offset <= len(t.Literals[0]) {
		return mapping.Errorf(t.Pos.Within(t.Literals[0], offset), "%s", reason)
	}
	const quoted = 24
	before := strings.ToValidUTF8(sample[max(0, offset-quoted):offset], "")
	return mapping.Errorf(t.Pos, "%s, on its line %d after %s", reason, 1+CountLines(sample[:offset]), message.Quote(before))
}
