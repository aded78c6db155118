package format

import (
	"errors"
	"fmt"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Demand is what a mapping needs from a reader.
type Demand struct {
	// Fields are the paths to put into Event.Slots. None of them is empty.
	Fields *path.Set
	// Whole asks for Event.Value.
	Whole bool

	// Each, if set, locates the events in a document; the format must stream it.
	Each path.Pattern
	// KeepEmpty asks for one event with nothing in it where Each finds an empty list.
	KeepEmpty bool
	// Parent and Root, if set, are the paths that Event.Parent and Event.Root
	// must have. They are only given with Each.
	Parent, Root *path.Set

	// Documents, without Each, asks for whole XML documents in place of events:
	// Event.Value is a [value.Arena.Document], and no root element is a batch.
	Documents bool

	// Outside asks for the comments and instructions around an XML document's
	// root element, as members of its parent. Such an event waits for what follows it.
	Outside bool
	// Asides asks for the text between events too. See [ErrAside].
	Asides bool

	// MaxEventSize is the length in bytes past which an event is refused.
	MaxEventSize int
}

// Event is what a Scanner found. It is good until the next call of Next.
type Event struct {
	Source string        // its text, a slice of the block
	Slots  []value.Value // by the slots of Demand.Fields
	Value  value.Value   // the whole event; Missing unless it was demanded

	// InBatch says that the event is an item of a top-level array.
	InBatch bool

	// Parent and Root have at least the paths that were demanded.
	Parent, Root value.Value
	// Lasting says that Parent and Root borrow nothing from the block, so that they are the same values in the next.
	Lasting bool
}

// Reader reads one format with one set of options. It is shared by all workers.
//
// Input is parsed in blocks, several at a time. Where a block ends, and the
// State in which the next begins, are guesses. The engine checks both against
// the result of the block before, and scans again where they were wrong, so a
// Scanner only has to be right when it is started in the right State.
type Reader interface {
	// NewScanner returns a scanner whose values live in the arena.
	NewScanner(*value.Arena) Scanner
	// Cut guesses the length of the longest start of text that a scanner, begun
	// in about this state, would use up. It returns 0 if it has no guess.
	Cut(text string, state State) int
}

// State is what a scanner remembers between blocks, such as a CSV header or the
// open elements of a document. It is immutable and borrows nothing. Every input
// begins in the nil State.
type State interface {
	// Equal reports whether scanning would go on in the same way from other.
	Equal(other State) bool
}

// Scanner finds, validates and picks from the events of one block after another.
// What it finds must not depend on where the blocks end.
type Scanner interface {
	// Reset begins a block. last says that no input follows it.
	Reset(text string, state State, last bool)
	// Next fills in the next event, whose slots it is given empty. It returns
	// ErrEndOfBlock, ErrAside, a *Problem, or nil. The arena may be reset between calls.
	Next(*Event) error
	// Rest returns, after ErrEndOfBlock, the offset of the text that must be
	// scanned again with more input behind it, and the state at that place.
	// After the last block it is the state in which text after a separator begins.
	Rest() (offset int, state State)
}

// HeaderScanner is a Scanner whose events are rows, which say little without their header.
type HeaderScanner interface {
	// Header returns the text of the header once it has been read, or "". It borrows nothing.
	Header() string
}

// Foreseer is a Scanner that only knows an event to be over when it sees the next one begin.
// Without this it would leave the last event of every block over, and no two could be scanned at once.
type Foreseer interface {
	// Foresee is called after Reset with some of the text that follows the block, which may be none.
	Foresee(following string)
}

// ErrEndOfBlock says that a block holds no further whole event.
var ErrEndOfBlock = errors.New("end of block")

// ErrAside says that Event.Source is no event, but text that stands between
// events. It may be empty. A scanner only returns it if Demand.Asides is set.
var ErrAside = errors.New("text between events")

// Severity says what a Problem means for the input.
type Severity uint8

const (
	// Rejected is a bad event, after which scanning goes on.
	Rejected Severity = iota
	// Fatal ends the input.
	Fatal
	// Note tells the user of something that was skipped by design.
	Note
	// NoteIfEmpty is a Note that only matters if its input has no event at all.
	NoteIfEmpty
)

// Problem is a scanner's report about a place in a block.
type Problem struct {
	Severity Severity
	Offset   int    // in the block
	Source   string // the text of a rejected event
	Message  string
	Lasting  bool // a Fatal problem that no separator can get past, such as a bad header
	IsRead   bool // the text is well-formed, so the problem casts no doubt on its format
}

func (p *Problem) Error() string { return p.Message }

// Reject reports that text[start:end] is a bad event.
func Reject(text string, start, end int, format string, args ...any) *Problem {
	return &Problem{Severity: Rejected, Offset: start, Source: text[start:end], Message: fmt.Sprintf(format, args...)}
}

// LacksEach rejects the document at text[start:end], in which the path of each finds nothing for a reason.
func LacksEach(text string, start, end int, reason string) *Problem {
	problem := Reject(text, start, end, "each: %s", reason)
	problem.IsRead = true
	return problem
}

// Fail reports that the input cannot be read beyond offset.
func Fail(offset int, format string, args ...any) *Problem {
	return &Problem{Severity: Fatal, Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// TooLarge rejects the event at text[start:], which has more than limit bytes.
// Only its beginning is kept.
func TooLarge(text string, start, limit int) *Problem {
	const kept = 1024
	end := min(start+min(kept, limit), len(text))
	return Reject(text, start, end, "the event is larger than %s; raise --max-event-size", message.Size(limit))
}

// InvalidText is the message for input that is not in the encoding it is read with.
const InvalidText = "the text has bytes that do not fit its encoding; " +
	"name the right one with -I encoding=NAME, such as windows-1252"

// MaxSkipped is the length of the longest single token, outside any event, that
// a reader steps over, if the limit on events is not higher.
const MaxSkipped = 64 << 20

// MaxHeld is how much of a document a reader keeps while it has found no event
// in it, so that it can quote the document if there is none.
const MaxHeld = 1 << 20

// TooLate reports that a field of $root or $parent is further off than limit.
func TooLate(offset, limit int) *Problem {
	const why = "a field of $root or $parent is not found within %s of the events that need it; raise --max-event-size"
	return Fail(offset, why, message.Size(limit))
}

// CameAgain reports that a field of $root or $parent is repeated after events have been given its first value.
func CameAgain(offset int, name string) *Problem {
	const why = "%s comes again, after events have been given its first value as a field of $root or $parent"
	return Fail(offset, why, message.Quote(name))
}
