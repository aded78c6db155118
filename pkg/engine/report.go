package engine

import (
	"fmt"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Stats count what a run did.
type Stats struct {
	Written, Filtered, Rejected int64
	// Undone were converted, but a database did not commit them.
	Undone int64
	// Held were still waiting in a group when the run was cut short. They are not among the Events.
	Held int64
	// Bytes is how much text was read, after decompression.
	Bytes int64
	// FailedInputs could not be read to their end.
	FailedInputs int
	// Stopped says that Options.StopOnError ended the run.
	Stopped bool
	Changes Changes
}

// Changes counts the values that had to be altered to keep the output well-formed, by the kind of change.
type Changes = value.Changes

// Events returns the number of events that were read. A group that was written or filtered is one.
func (s Stats) Events() int64 { return s.Written + s.Filtered + s.Rejected + s.Undone }

// Complete reports whether the output is fit to publish: every input was read
// to its end, and not every event was bad.
func (s Stats) Complete() bool {
	return s.FailedInputs == 0 && !s.Stopped && (s.Rejected == 0 || s.Rejected < s.Events())
}

// Add adds the counts of other.
func (s *Stats) Add(other Stats) {
	s.Written += other.Written
	s.Filtered += other.Filtered
	s.Rejected += other.Rejected
	s.Undone += other.Undone
	s.Held += other.Held
	s.Bytes += other.Bytes
	s.FailedInputs += other.FailedInputs
	s.Stopped = s.Stopped || other.Stopped
	addChanges(&s.Changes, &other.Changes)
}

// InputError is something wrong at a place in an input.
type InputError struct {
	File    string
	Line    int64 // 0 for the input as a whole
	Message string
	Event   string // the source text of a rejected event
	Header  string // the text of the header above it, if it is a row of CSV
}

func (e *InputError) Error() string {
	if e.Line == 0 {
		return message.Printable(e.File + ": " + e.Message)
	}
	return message.Printable(fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message))
}

// Reporter is told what a run meets. Its functions are called one at a time, in
// the order of the input, and any of them may be nil.
type Reporter struct {
	// Rejected is given each bad event. An error ends the run.
	Rejected func(*InputError) error
	// SkipsEvents says that Rejected has no use for InputError.Event, so that a group need not keep it.
	SkipsEvents bool
	// Failed is given the reason why an input could not be read to its end.
	Failed func(*InputError)
	// Warn is given what is probably a mistake, though nothing failed. If it is nil, paths are not checked.
	Warn func(string)
	// Note is told what was passed over by design, such as the title above a table.
	Note func(string)
	// Format is told the format of each input that has text and is no archive, as its first events are written.
	Format func(name string)
	// Idle is called once, the first time that a stream falls silent after an
	// event. held says why output is being held back, and is empty if it is not.
	Idle func(held string)
	// Grouped is told at the end how many events went into the first group step, if there is one.
	Grouped func(events int64)
}

func (r *run) reportGrouped() {
	for _, step := range r.steps {
		if holder, holds := step.Ordered.(plan.Holder); holds && r.reporter.Grouped != nil {
			r.reporter.Grouped(holder.Released() + holder.Held())
			return
		}
	}
}
